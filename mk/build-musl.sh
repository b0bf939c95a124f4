#!/bin/sh
# Usage: build-musl.sh SOURCE PREFIX CC CFLAGS
# Builds the C library of the static `un` into PREFIX, for size. It has no allocator and no
# mathematics, so a call that needs either fails to link.
set -eu

source=$1 cc=$3 cflags=$4
rm -rf "$2"
mkdir -p "$2"
cp -R "$source" "$2/work"
cd "$2/work"

./configure --prefix=.. --disable-shared --disable-optimize --disable-wrapper \
    CC="$cc" CFLAGS="$cflags -w" AR=ar RANLIB=ranlib >log || { tail -n 1 log >&2; exit 1; }

for unused in aio complex crypt fenv ipc ldso legacy malloc math mq passwd prng regex search; do
    rm -r "src/$unused"
done
# printf refuses floating point.
sed -i 's/l = fmt_fp(.*/goto inval;/' src/stdio/vfprintf.c
# IPv6 addresses keep the name server's order; the port tries them all.
sed -i 's/if (cnt<2 || family==AF_INET) return cnt;/return cnt;/' src/network/lookup_name.c
# getopt prints nothing; the CLI has messages of its own.
sed -i '/^void __getopt_msg(/{n;s/{/{ return;/}' src/misc/getopt.c

# A long list calls this for every row.
echo 'obj/src/string/strlen.o: CFLAGS += -O2' >>config.mak

MAKEFLAGS='' make -s -j"$(nproc)" install
cd ..
rm -rf work
