#!/bin/bash
# Saving any file that an effect has read swaps it: a referenced preset, an include, a picture.
. "$GOBO_SOURCE/tests/support/common.sh"
export XDG_CACHE_HOME=$PWD/cache

shows() {
    [ "$(tail -c 4 out.raw | od -An -tu1 | xargs)" = "$1 $2 $3 255" ]
}

# write_picture FILE R,G,B
write_picture() {
    echo '{"gobo": 1, "textures": {"flat": {"clear": ['"$2"', 1]}}, "tasks": [], "output": "flat"}' >flat.json
    quietly "$gobo" render --graph flat.json --size 1x1 -o "$1"
}

mkdir -p base/shaders
echo '#reference "base/base.slangp"' >top.slangp
write_base() {
    printf 'shaders = 1\nshader0 = shaders/pass.slang\ntextures = LUT\nLUT = lut.png\nRED = %s\n' "$1" >base/base.slangp
}
cat >base/shaders/pass.slang <<'END'
#version 450
#include "green.inc"
#pragma parameter RED "Red" 0 0 1 1
layout(set = 0, binding = 0) uniform Block { mat4 MVP; float RED; } global;
#pragma stage vertex
layout(location = 0) in vec4 Position;
void main() { gl_Position = global.MVP * Position; }
#pragma stage fragment
layout(location = 0) out vec4 color;
layout(set = 0, binding = 2) uniform sampler2D LUT;
void main() { color = vec4(global.RED, GREEN, texture(LUT, vec2(0.5)).b, 1); }
END
echo '#define GREEN 0' >base/shaders/green.inc
write_base 0
write_picture base/lut.png 0,0,0
write_picture in.png 1,1,1

"$gobo" render --input in.png --add top.slangp --watch --validate -o - >out.raw 2>watch.log &
host=$!
trap 'kill $host 2>/dev/null || true' EXIT
await $host shows 0 0 0
write_base 1
await $host shows 255 0 0
echo '#define GREEN 1' >base/shaders/green.inc
await $host shows 255 255 0
write_picture base/lut.png 0,0,1
await $host shows 255 255 255

# A file that only the refused version asked for mends it by appearing.
echo '#include "later.inc"' >base/shaders/green.inc
await $host grep -q "refused.*later.inc" watch.log
echo '#define GREEN 0' >base/shaders/later.inc
await $host shows 255 0 255
