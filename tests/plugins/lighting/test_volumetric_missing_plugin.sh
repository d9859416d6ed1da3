#!/bin/bash
# A composite whose sub-task's library is gone fails, and names the type and the task.
set -eu
mkdir -p bin lib/gobo
cp "$GOBO_BUILD/bin/gobo" bin/
cp -a "$GOBO_BUILD"/lib/libgobo.so* lib/
cp -r "$GOBO_BUILD/lib/gobo/plugins" lib/gobo/
rm lib/gobo/plugins/blend.so

if bin/gobo render --graph volumetric --set volumetric.method=volume --size 16x9 -o out.png 2>log; then
    echo "it rendered without blend.so" >&2
    exit 1
fi
cat log
grep -q "blend" log
grep -q "volumetric" log
[ ! -e out.png ]
