#!/bin/sh
# Usage: embed.sh DIRECTORY/supervisor.inc
# Writes supervisor.py, a NUL and stub.py, compressed, as the C that start.c includes.
set -eu

here=$(dirname "$0")
packed=$1.gz

# Leaves out docstrings, comment lines and empty lines, and indents by one space for four.
strip() {
    sed -e '/^ *""".*"""$/d' -e '/^ *"""/,/"""$/d' -e '/^ *#/d' -e '/^$/d' \
        -e ':more' -e 's/^\(@*\)    /\1@/' -e 't more' \
        -e ':back' -e 's/^\( *\)@/\1 /' -e 't back' "$here/$1"
}

mkdir -p "$(dirname "$1")"
{
    strip supervisor.py
    printf '\0'
    strip stub.py
} | gzip -9n >"$packed"
{
    echo "#define SUPERVISOR_SIZE \"$(($(wc -c <"$packed")))\""
    echo 'static const uint8_t supervisor[] = {'
    od -An -v -tu1 "$packed" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
} >"$1"
rm "$packed"
