#!/bin/sh
# Usage: deb.sh OUTPUT.deb INSTALLED VERSION ARCHITECTURE
# Packs the tree that `make install PREFIX=/usr DESTDIR=INSTALLED` made.
set -eu
. mk/dist/common.sh

output=$1 installed=$2 version=$3 architecture=$4
maintainer=$(release maintainer)
root=$stage/root
cp -R "$installed" "$root"

gzip -9n "$root/usr/share/man/man1/un.1"
mv "$root/usr/share/doc/un/NOTICES" "$root/usr/share/doc/un/copyright"
strip --strip-debug --enable-deterministic-archives "$root"/usr/lib/*/libun.a
kibibytes=$(find "$root" -type f -printf '%s\n' |
    awk '{ n += int(($1 + 1023) / 1024) } END { print n }')

mkdir "$root/DEBIAN"
(cd "$root" && find usr -type f | sort | xargs md5sum >DEBIAN/md5sums)
cat >"$root/DEBIAN/control" <<END
Package: un
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $kibibytes
Suggests: libc6-dev, pkgconf
Section: devel
Priority: optional
Description: client for the unsandbox.com code-execution service
 A static program that runs code, sessions and services on unsandbox.com,
 and the C library that it is built on. Neither uses a heap.
END

chmod -R a-s,u+w,go=rX "$root"
find "$root" -exec touch --date="@$SOURCE_DATE_EPOCH" {} +
dpkg-deb --root-owner-group -Zxz --build "$root" "$output" >/dev/null
