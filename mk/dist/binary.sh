#!/bin/sh
# Usage: binary.sh OUTPUT.tar.gz PROGRAM FILE...
# Packs the files in a directory named as the tarball is.
set -eu
. mk/dist/common.sh

output=$1
shift
install -D -t "$stage/$(basename "$output" .tar.gz)" -m 755 "$1"
shift
install -t "$stage/$(basename "$output" .tar.gz)" -m 644 "$@"
tarball "$output"
