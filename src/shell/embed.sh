#!/bin/sh
# Usage: embed.sh DIRECTORY/supervisor.inc
# Writes supervisor.py, a NUL and stub.py, minified and compressed, as the C that start.c includes.
set -eu
export LC_ALL=C

here=$(dirname "$0")
plain=$1.py

minify() {
    awk -f "$here/minify.awk" "$here/$1" "$here/$1"
}

mkdir -p "$(dirname "$1")"
{
    minify supervisor.py
    printf '\0'
    minify stub.py
} >"$plain"
gzip -9nf "$plain"
{
    echo "#define SUPERVISOR_SIZE \"$(($(wc -c <"$plain.gz")))\""
    echo 'static const uint8_t supervisor[] = {'
    od -An -v -tu1 "$plain.gz" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
} >"$1"
rm "$plain.gz"
