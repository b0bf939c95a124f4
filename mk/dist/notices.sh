#!/bin/sh
# Usage: notices.sh BEARSSL_DIR JSMN_DIR MUSL_DIR ROOTS_DIR CC
# Prints the licences of what `un` links, in their authors' words. MUSL_DIR is empty for the
# system's musl.
set -eu

bearssl=$1 jsmn=$2 musl=$3 roots=$4 cc=$5

heading() {
    rule=$(printf '%080d' 0 | tr 0 =)
    printf '\n%s\n' "$rule"
    printf '%s\n' "$@" "$rule" ''
}

# Usage: quote LINES FILE...
# From the first FILE that exists. Only Debian keeps the last two sections' texts in known places;
# elsewhere their headings, which name the licences, stand alone.
quote() {
    lines=$1
    shift
    for file; do
        if [ -f "$file" ]; then
            sed -n "$lines" "$file"
            return
        fi
    done
}

echo "The program un and the library libun.a contain the following work of others."
echo "These notices cover that work only."

heading "BearSSL, in un and libun.a, with its headers"
cat "$bearssl/LICENSE.txt"

heading "jsmn, in un and libun.a"
sed -n '/\*\//q; s/^ \* \{0,1\}//p' "$jsmn/jsmn.h"

heading "musl, in un"
if [ -n "$musl" ]; then
    cat "$musl/COPYRIGHT"
else
    cat /usr/share/doc/musl/copyright
fi

heading "Mozilla's root certificates, in un and libun.a" \
    "Under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/" \
    "The source tarball of un has them, in deps/mozilla."
# shellcheck disable=SC2016 # sed's last line
quote '/^Files: mozilla\/certdata.txt/,${s/^ \.$//;p;}' \
    "$roots/copyright" /usr/share/doc/ca-certificates/copyright

heading "libgcc, in un" \
    "Under the GNU General Public License 3 or later, with the GCC Runtime Library Exception."
quote '/^GCC RUNTIME LIBRARY EXCEPTION/,/^requirements of the license of GCC/p' \
    "/usr/share/doc/gcc-$($cc -dumpversion)-base/copyright"
