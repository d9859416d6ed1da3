#!/bin/bash
# The bundled plugins, built from a newer SDK with longer structs, draw the same demo on this host.
. "$GOBO_SOURCE/tests/support/common.sh"
newer=$GOBO_BUILD/tests/sdk/abi/newer
(($(cat "$newer"/gobo/*.h "$newer"/gobo/ext/*.h | grep -c from_the_future) > 20)) ||
    fail "the structs have not grown"

draw=(render --size 48x27 --warmup 1 --set shadows.size=256 -o -)
"$gobo" "${draw[@]}" >today.raw

mkdir plugins
for folder in "$GOBO_SOURCE"/plugins/*/*/; do
    name=$(basename "$folder")
    [ -e "$folder/CMakeLists.txt" ] ||
        quietly cc -std=c11 -shared -fPIC -fvisibility=hidden -DCGLM_ALL_UNALIGNED -I "$newer" \
            -I "$GOBO_BUILD/plugins/$name.shaders" "$folder"*.c -lm -o "plugins/$name.so"
done
quietly "$gobo" list object_renderer --plugins plugins
says log "$PWD/plugins/object_renderer.so"
diff <("$gobo" list --json | grep -v '"file"') <("$gobo" list --json --plugins plugins | grep -v '"file"')
"$gobo" "${draw[@]}" --plugins plugins --validate >newer.raw

# Two compilations of a plugin can round differently.
[ "$(wc -c <newer.raw)" = $((48 * 27 * 4)) ] || fail "the picture has the wrong size"
paste <(od -An -v -tu1 -w1 today.raw) <(od -An -v -tu1 -w1 newer.raw) |
    awk '$1 - $2 > 1 || $2 - $1 > 1 {wrong++} END {exit wrong > 0}' || fail "the pictures differ"
