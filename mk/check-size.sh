#!/bin/sh
# Usage: check-size.sh PROGRAM LIMIT
# Prints the size of PROGRAM, and fails if that is over LIMIT bytes or if PROGRAM.map, its link
# map, names an allocator.
set -eu

program=$1 limit=$2
bytes=$(wc -c <"$program")
echo "$program: $bytes bytes, of at most $limit"

if [ "$bytes" -gt "$limit" ]; then
    echo "$program is $((bytes - limit)) bytes too large" >&2
    exit 1
fi

allocators='(__libc_|__simple_)?(malloc|calloc|realloc|free)(_impl)?|aligned_alloc|posix_memalign'
if grep -Ew "$allocators" "$program.map" >&2; then
    echo "$program links an allocator; the top of $program.map says what asked for it" >&2
    exit 1
fi
echo "$program: no allocator"
