#!/bin/sh
# Usage: fetch-source.sh PACKAGE UPSTREAM_VERSION DIRECTORY
# Unpacks Debian's source package as DIRECTORY/PACKAGE. It needs no root: apt works on private
# lists, made from the machine's own sources, and accepts only what Debian has signed.
set -eu

package=$1 wanted=$2
deps=$(cd "$3" && pwd)
state=$deps/apt

fail() {
    override=$(echo "$package" | tr '[:lower:]' '[:upper:]')_DIR
    echo "$1 Set $override to your own copy of $package $wanted instead." >&2
    exit 1
}

private_apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# Debian's archive is the component `main` of a suite that is named after this release.
debian_sources() {
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E " ($codename|(old)*stable)(-security|-updates)? main\$" | sort -u |
        sed "s|^|deb-src [signed-by=$keyring] |"
}

command -v apt-get >/dev/null || fail "Fetching $package needs Debian's apt."
echo "Fetching the source of $package $wanted"

if [ ! -e "$state/updated" ]; then
    mkdir -p "$state/lists/partial" "$state/cache"
    debian_sources >"$state/sources.list"
    # Another vendor's repository may look like Debian's, and fails here without harm.
    private_apt update || true
    touch "$state/updated"
fi

rm -rf "$state/download" "${deps:?}/$package"
mkdir "$state/download"
cd "$state/download"
if ! private_apt source --download-only --only-source "$package" >/dev/null; then
    rm "$state/updated"
    fail "apt could not fetch the source of $package."
fi

found=$(sed -n 's/^Version: \([0-9]*:\)\{0,1\}\([0-9.]*\).*/\2/p' ./*.dsc | head -n 1)
[ "$found" = "$wanted" ] || fail "This system's $package is version $found, which is not supported."
# apt has checked the files against the signed index.
dpkg-source -q --no-check --no-copy --extract ./*.dsc "$deps/$package" >/dev/null
