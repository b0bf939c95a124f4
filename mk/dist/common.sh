# shellcheck shell=sh
# For the scripts that make packages: nothing of the machine, the user or the hour may get in.

export LC_ALL=C TZ=UTC
umask 022
unset TAR_OPTIONS GZIP

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM

# Usage: release commit-time|maintainer|files
# A source tarball has no history, and keeps these in deps/release.
release() {
    if [ -d deps/release ]; then
        cat "deps/release/$1"
    elif [ ! -e .git ]; then
        echo "Packages are made from a git checkout, or from the source tarball." >&2
        return 1
    else
        case $1 in
        commit-time) git log -1 --no-show-signature --format=%ct ;;
        maintainer) git log -1 --no-show-signature --format='%an <%ae>' ;;
        files) git -c core.quotePath=false ls-files ;;
        esac
    fi
}

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(release commit-time)}
export SOURCE_DATE_EPOCH

# Usage: pack DIRECTORY NAME...
# Writes a tar archive to the file $stage/packed.
pack() {
    tar --create --file="$stage/packed" --format=ustar --sort=name --hard-dereference \
        --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
        --mode=a-s,u+rw,go=rX --directory "$@"
}

# Usage: tarball OUTPUT/NAME.tar.gz
# Packs $stage/NAME.
tarball() {
    pack "$stage" "$(basename "$1" .tar.gz)"
    gzip -9n <"$stage/packed" >"$1"
}
