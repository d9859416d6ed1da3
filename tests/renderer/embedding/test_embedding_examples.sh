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

# The engine's camera is 2 above a floor of unit squares, and looks along it through 90 degrees.
# So the centre of row y sees the distance 2 * 16 / (y - 15.5), and column x is (x - 31.5) / 16 of
# that to the right. From the camera's x = 1, this shader paints both, in 16ths.
cat >place.glsl <<'GLSL'
uniform sampler2D depth;
void main()
{
    vec3 at = gobo_world_position(result_uv(gobo_pixel()), depth_load(gobo_pixel()).x);
    result_store(gobo_pixel(), vec4(gobo_from_srgb(vec3(at.x, at.y, -at.z) / 16.0), 1.0));
}
GLSL
in_engine() {
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation quietly by_cmake/in_engine "$@"
    [ ! -s log ] || fail "in_engine printed: $(cat log)"
}
in_engine place.glsl
# The distance is 7.11 and x is 4.78.
[ "$(pixel in_engine.png 64 32 40 20)" = "76 0 113 255" ] || fail "the depth or camera is wrong"
in_engine
read -r near _ < <(pixel in_engine.png 64 32 35 29)
read -r far _ < <(pixel in_engine.png 64 32 35 18)
((near < 8 || near > 247)) || fail "the floor in focus is blurred, to $near"
((far > 40 && far < 240)) || fail "the distant floor is not blurred, but $far"

read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs gobo)
read -ra cflags <<<"${CFLAGS:-}"
quietly cc "${cflags[@]}" "$examples/turntable.c" "${flags[@]}" -lm -o turntable
LD_LIBRARY_PATH=$PWD/prefix/lib quietly ./turntable 2
read -r red green _ < <(pixel turntable01.png 320 180 150 70)
((red > 60 && red > 2 * green)) || fail "the gem is not red, but $red, $green"
! cmp -s turntable00.png turntable01.png || fail "the gem does not turn"
