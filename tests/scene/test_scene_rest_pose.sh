#!/bin/bash
# A still shows a file at rest, unless it is given a time or a clip. The clip here holds the triangle
# at x = 9, out of a fixed view; the default view frames whichever pose is shown.
set -eu
cat >moved.gltf <<END
{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "animations": [{"samplers": [{"input": 1, "output": 2}],
                 "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
               {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
               {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3", "count": 2}],
 "bufferViews": [{"buffer": 0, "byteLength": 68}],
 "buffers": [{"byteLength": 68, "uri": "data:application/octet-stream;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAAAAAAAAAAgD8AABBBAAAAAAAAAAAAABBBAAAAAAAAAAA="}]}
END

# expect ALPHA OPTION...: that of the picture's middle pixel.
expect() {
    local alpha
    alpha=$("$GOBO_BUILD/bin/gobo" render moved.gltf --graph studio --env none --transparent \
        --size 9x9 -o - "${@:2}" | od -An -tu1 -j $((40 * 4 + 3)) -N1)
    [ "$alpha" -eq "$1" ] || { echo "${*:2}: alpha is $alpha, not $1" && exit 1; }
}

fixed=(--eye "0,0,3" --target "0,0,0")
expect 255 "${fixed[@]}"
expect 0 "${fixed[@]}" --time 0
expect 0 "${fixed[@]}" --clip 0
expect 0 "${fixed[@]}" --frames 0:0
expect 255
expect 255 --time 0
