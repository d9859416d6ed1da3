#!/bin/bash
# A composite whose sub-task's library is gone fails, and names the type and the task.
set -eu
mkdir -p bin lib/gobo
cp "$GOBO_BUILD/bin/gobo" bin/
cp -a "$GOBO_BUILD"/lib/libgobo.so* lib/
cp -r "$GOBO_BUILD/lib/gobo/plugins" lib/gobo/
rm lib/gobo/plugins/shadow_map.so
cat >air.json <<'END'
{"gobo": 1, "scene_color": "color", "scene_depth": "depth", "output": "air.output",
 "textures": {"color": {}, "depth": {"format": "d32f", "meaning": "depth.screen"}},
 "tasks": [{"name": "air", "type": "volumetric_lighting", "inputs": {"source": "color"},
            "params": {"method": "volume"}}]}
END

if bin/gobo render --graph air.json --size 16x9 -o out.png 2>log; then
    echo "it rendered without shadow_map.so" >&2
    exit 1
fi
cat log
grep -q "shadow_map" log
grep -q "'air" log
[ ! -e out.png ]
