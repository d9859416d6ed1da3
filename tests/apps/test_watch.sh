#!/bin/bash
# gobo render --watch follows plugins, shaders and scenes, alone and under a debugger.
. "$GOBO_SOURCE/tests/support/common.sh"
mkdir plugins temporary
export TMPDIR=$PWD/temporary

count_is() {
    grep -Eq "\"swaps_$1\": *$2\\b" stats.json
}

# shows R G B: the picture is that sRGB colour.
shows() {
    [ "$(tail -c 4 out.raw | od -An -tu1 | xargs)" = "$1 $2 $3 255" ]
}

# A triangle that fills the view, and gives off that colour.
write_scene() {
    echo '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "extensionsUsed": ["KHR_materials_unlit"],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": ['"$1"', 1]},
                     "extensions": {"KHR_materials_unlit": {}}}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                     "min": [0, 0, 0], "max": [1, 1, 0]}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri":
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}' >scene.gltf
}

write_shader() {
    echo '#include "swizzle.glsl"
          void main() { result_store(gobo_pixel(), source_load(gobo_pixel()).SWIZZLE); }' >turn.glsl
    echo "$1" >swizzle.glsl
}

write_scene 1,0,0
write_shader '#define SWIZZLE rgba'
echo '{"gobo": 1, "output": "after_tonemap", "tasks": [
       {"name": "scene", "type": "object_renderer",
        "inputs": {"target": "default_color", "depth": "default_depth"}},
       {"stage": "after_tonemap", "input": "scene.output"}]}' >scene.json
"$gobo" render scene.gltf --graph scene.json --add turn.glsl --eye 0.25,0.25,0.1 \
    --target 0.25,0.25,0 --size 2x2 --watch --validate --stats stats.json -o - >out.raw 2>watch.log &
host=$!
trap 'kill $host 2>/dev/null || true' EXIT
await $host shows 255 0 0

write_scene 0,1,0
await $host shows 0 255 0
echo '{"asset": ' >scene.gltf
await $host count_is refused 1
says watch.log scene.gltf
write_scene 0,0,1
await $host shows 0 0 255

echo '#define SWIZZLE bgra' >swizzle.glsl
await $host shows 255 0 0
printf '#define SWIZZLE bbba\nfloat wrong = missing;\n' >swizzle.glsl
await $host count_is refused 2
says watch.log "swizzle.glsl:2: error: 'missing'"
echo '#define SWIZZLE bbba' >swizzle.glsl
await $host shows 255 255 255
await $host count_is accepted 4

kill -TERM $host
wait $host || true
[ -z "$(ls temporary)" ] || fail "copies were left behind: $(ls -R temporary)"

if ! gdb -batch -ex run -ex quit --args true 2>&1 | grep -q "exited normally"; then
    echo "skipped the breakpoint: gdb cannot run programs here"
    exit 0
fi
echo '{"gobo": 1, "textures": {"black": {"clear": 0}}, "output": "task.output",
       "tasks": [{"name": "task", "type": "subject", "inputs": {"source": "black"}}]}' >subject.json
subject subject 1 sound >plugins/subject.so
rm stats.json
gdb -batch -nx -ex "set breakpoint pending on" -ex "break subject_helper" -ex run -ex backtrace \
    -ex kill --args "$gobo" render --graph subject.json --plugins plugins --size 2x2 --watch \
    --stats stats.json -o out.png >watch.log 2>&1 &
host=$!
await $host count_is accepted 0
subject exporting 2 sound >plugins/subject.so
wait $host
says watch.log "Breakpoint 1, subject_helper () at"
says watch.log "plugins/subject.c:"

# The next host clears away what one that was killed has left.
"$gobo" check plugins/subject.so --only swap >log
[ -z "$(ls temporary)" ] || fail "a killed host's copies stay: $(ls -R temporary)"
