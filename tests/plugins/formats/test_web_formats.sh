#!/bin/bash
# Effect files from the command line: told apart by content, chained, and swapped when saved.
. "$GOBO_SOURCE/tests/support/common.sh"

# pixel OPTION...: the last frame's only pixel.
pixel() {
    "$gobo" render --size 1x1 -q -o - "$@" | tail -c 4 | od -An -tu1 | xargs
}

mkdir tabs
echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(.2, .4, .6, 0); }' >tabs/Image.glsl
printf '\xef\xbb\xbf/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/\r\n%s\r\n' \
    'void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra; }' >swap.FS
echo 'vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }' >fade.glsl
found=$(pixel --graph image --add tabs --add swap.FS --add fade.glsl --set fade.progress=0.333333)
[ "$found" = "102 68 34 255" ] || fail "a chain of three formats gave $found"

cat >count.fs <<'END'
/*{"INPUTS": [{"NAME": "by", "TYPE": "float"}],
   "PASSES": [{"TARGET": "total", "PERSISTENT": true, "FLOAT": true}, {}]}*/
#include "green.glsl"
void main() {
    float sum = IMG_THIS_PIXEL(total).r;
    gl_FragColor = PASSINDEX == 0 ? vec4(sum + by) : vec4(sum / 255.0, GREEN, 0.0, 1.0);
}
END
echo '#define GREEN 0.2' >green.glsl
found=$(pixel --graph image --add count.fs --set count.by=2 --frames 8:9)
[ "$found" = "20 51 0 255" ] || fail "frame 9 of a counter, rendered from frame 8, gave $found"

last_is() {
    [ "$(tail -c 4 watched.raw | od -An -tu1 | xargs)" = "$1" ]
}
"$gobo" render --size 1x1 --graph image --add count.fs --set count.by=2 --watch -o - \
    >watched.raw 2>watch.log &
watcher=$!
trap 'kill $watcher' EXIT
await $watcher last_is "2 51 0 255"
echo '#define GREEN 0.4' >green.glsl
await $watcher last_is "4 102 0 255"
