#!/bin/bash
# Every public sample model renders with validation on. They are not part of the project, so this
# runs only when GOBO_TEST_DATA names the folder that holds models/.
set -eu
[ -d "${GOBO_TEST_DATA:-}/models" ] || { echo "skipped: GOBO_TEST_DATA names no models" && exit 77; }
count=0
while IFS= read -r -d '' model; do
    echo "$model"
    count=$((count + 1))
    "$GOBO_BUILD/bin/gobo" render "$model" --validate --size 160x120 -o "$count.png"
    [ -s "$count.png" ]
done < <(find "$GOBO_TEST_DATA/models" \( -name '*.gltf' -o -name '*.glb' \) -print0 | sort -z)
[ "$count" -gt 0 ]
