#!/bin/bash
# Compiled shaders are kept on disk, and a cache that is damaged, shared or unusable changes nothing.
set -eu
export XDG_CACHE_HOME=$PWD/cache
touch file
printf '//!HOOK MAIN\nvec4 hook() { return vec4(0.2, 0.4, 0.6, 1.0); }\n' > flat.hook
echo '{"gobo": 1, "textures": {"black": {"clear": [0, 0, 0, 1]}}, "output": "fx.output", "tasks": [
  {"name": "fx", "type": "mpv", "inputs": {"source": "black"}, "params": {"file": "flat.hook"}}]}' \
    > graph.json

check() {
    local pixel
    pixel=$("$GOBO_BUILD/bin/gobo" render -q --graph graph.json --size 1x1 -o - | od -An -tx1)
    [ "$pixel" = " 33 66 99 ff" ] || { echo "$1: the pixel is $pixel"; exit 1; }
}

check "the first of two at once" &
check "the second of two at once"
wait $!
entry=$(find cache/gobo -type f -name '*-*')
cp "$entry" whole

touch -d yesterday "$entry" file
check "from the cache"
[ "$(stat -c %Y "$entry")" = "$(stat -c %Y file)" ] || { echo "the shader was compiled again"; exit 1; }

printf 'damage' | dd of="$entry" bs=1 seek=100 conv=notrunc status=none
check "with a damaged entry"
cmp "$entry" whole
XDG_CACHE_HOME=$PWD/file check "with no usable folder"
