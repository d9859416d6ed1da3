#!/bin/bash
# The embedding examples build against an install, with CMake and with pkg-config, and draw.
. "$GOBO_SOURCE/tests/support/common.sh"

quietly cmake --install "$GOBO_BUILD" --prefix "$PWD/prefix"
examples=$PWD/prefix/share/gobo/embedding

# pixel PICTURE WIDTH HEIGHT X Y
pixel() {
    "$gobo" render --graph image --input image="$1" --size "$2x$3" -o - |
        od -An -tu1 -j $((($5 * $2 + $4) * 4)) -N4 | xargs
}

quietly cmake -S "$examples" -B by_cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
quietly cmake --build by_cmake
quietly by_cmake/own_device
[ ! -s log ] || fail "own_device printed: $(cat log)"
# 0.5 is 188 in sRGB.
[ "$(pixel own_device.png 64 32 5 7)" = "255 188 0 255" ] || fail "the first stripe is not orange"
[ "$(pixel own_device.png 64 32 5 8)" = "0 0 0 255" ] || fail "the second stripe is not black"

read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs gobo)
read -ra cflags <<<"${CFLAGS:-}"
quietly cc "${cflags[@]}" "$examples/turntable.c" "${flags[@]}" -lm -o turntable
LD_LIBRARY_PATH=$PWD/prefix/lib quietly ./turntable 2
read -r red green _ < <(pixel turntable01.png 320 180 150 70)
((red > 60 && red > 2 * green)) || fail "the gem is not red, but $red, $green"
! cmp -s turntable00.png turntable01.png || fail "the gem does not turn"
