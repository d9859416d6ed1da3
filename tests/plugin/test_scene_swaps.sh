#!/bin/bash
# A scene that reads from an allowed folder is reloaded, and the probe loads it too when the graph
# names something in it.
. "$GOBO_SOURCE/tests/support/common.sh"
mkdir plugins model data temporary
export TMPDIR=$PWD/temporary

count_is() {
    grep -Eq "\"swaps_$1\": *$2\\b" stats.json
}

write_triangle() {
    base64 -d >data/points.bin <<<AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA
}

write_triangle
echo '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
       "nodes": [{"mesh": 0}, {"name": "side", "camera": 0, "translation": [0, 0, 2]}],
       "cameras": [{"name": "side", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
       "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
       "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                      "min": [0, 0, 0], "max": [1, 1, 0]}],
       "bufferViews": [{"buffer": 0, "byteLength": 36}],
       "buffers": [{"byteLength": 36, "uri": "../data/points.bin"}]}' >model/scene.gltf
echo '{"gobo": 1, "output": "task.output", "tasks": [
       {"name": "scene", "type": "object_renderer",
        "inputs": {"target": "default_color", "depth": "default_depth", "camera": "camera:side"}},
       {"name": "task", "type": "subject", "inputs": {"source": "scene.output"}}]}' >graph.json
subject subject 1 sound >plugins/subject.so
"$gobo" render model/scene.gltf --allow data --graph graph.json --plugins plugins --size 2x2 \
    --warmup 0 --watch --stats stats.json -o out.png 2>watch.log &
host=$!
trap 'kill $host 2>/dev/null || true' EXIT
await $host count_is accepted 0

write_triangle
await $host count_is accepted 1
says watch.log "points.bin"

# Only the probe draws a third frame, so only it can find this fault.
subject subject 2 crash_frame >plugins/subject.so
await $host count_is refused 1
says watch.log "in its first frames"
