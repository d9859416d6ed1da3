#!/bin/bash
# CPack's tarball and .deb hold the same tree, which works wherever it is unpacked.
. "$GOBO_SOURCE/tests/support/common.sh"

quietly cpack --config "$GOBO_BUILD/CPackConfig.cmake" -B packages
mkdir tarball
tar -xf packages/gobo-*.tar.gz -C tarball --strip-components 1
builds_a_new_plugin "$PWD/tarball"

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "skipped the .deb: dpkg-dev is not installed"
    exit 0
fi
dpkg-deb --field packages/gobo_*.deb Depends >log
says log libvulkan1
says log libjansson4
dpkg-deb --extract packages/gobo_*.deb deb
diff -r tarball deb/usr
