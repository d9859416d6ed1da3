#!/bin/bash
# Graph files of 1.0 still load, build and draw.
. "$GOBO_SOURCE/tests/support/common.sh"
graphs=$GOBO_SOURCE/tests/sdk/abi/1.0/graphs

# Blue, with half of red added: 0.5 is 188 in sRGB.
pixel=$("$gobo" render --graph "$graphs/blend.json" --size 4x4 --validate -o - | od -An -tu1 -N3 | xargs)
[ "$pixel" = "188 0 255" ] || fail "blend.json gives $pixel"

# The graph for pictures shows the one that it is given.
"$gobo" render --graph "$graphs/blend.json" --size 4x4 -o blend.png
pixel=$("$gobo" render --graph "$graphs/image.json" --input source=blend.png --validate -o - | od -An -tu1 -N3 | xargs)
[ "$pixel" = "188 0 255" ] || fail "image.json gives $pixel"

for graph in "$graphs"/*.json; do
    [ "$graph" != "$graphs/image.json" ] || continue # it needs the input that it got above
    "$gobo" render --graph "$graph" --size 32x18 --warmup 0 --validate -o - >picture.raw ||
        fail "$graph is refused"
    if grep -q object_renderer "$graph"; then
        (($(od -An -v -tx4 -w4 picture.raw | sort -u | wc -l) > 20)) || fail "$graph draws no scene"
    fi
done
