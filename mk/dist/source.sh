#!/bin/sh
# Usage: source.sh OUTPUT.tar.gz ROOTS_DIR NAME=DIRECTORY...
# Packs the tracked files, and under deps/ all that the build would otherwise fetch.
set -eu
. mk/dist/common.sh

output=$1 roots=$2
shift 2
top=$stage/$(basename "$output" .tar.gz)
mkdir -p "$top/deps/release" "$top/deps/mozilla"

for fact in commit-time maintainer files; do
    release $fact >"$top/deps/release/$fact"
done
xargs --arg-file="$top/deps/release/files" --delimiter='\n' cp --parents --target-directory="$top"

for dependency; do
    name=${dependency%%=*}
    cp -RL "${dependency#*=}" "$top/deps/$name"
    # What only Debian's packaging or git needs.
    rm -rf "$top/deps/$name/debian" "$top/deps/$name/.pc" "$top/deps/$name/.git"
    # Tells the Makefile that it is there.
    : >"$top/deps/$name.mk"
done

cp -L "$roots"/*.crt "$top/deps/mozilla"
if [ -f "$roots/copyright" ]; then
    cp "$roots/copyright" "$top/deps/mozilla"
else
    cp /usr/share/doc/ca-certificates/copyright "$top/deps/mozilla"
fi
tarball "$output"
