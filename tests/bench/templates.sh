#!/bin/bash
# usage: templates.sh GOBO [LANGUAGE...]
# Makes a project of each language and kind in the current folder. Each must build with no warning,
# pass `gobo check` as it is installed from its package, and render. The pictures are left to look at.
set -euo pipefail
gobo=$1
shift
[ $# -gt 0 ] || set -- c c++ rust
export XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache CARGO_HOME=$PWD/cargo
for language; do
    for kind in effect material geometry importer; do
        name=${language//+/p}_$kind
        "$gobo" new "$name" --lang "$language" --kind $kind >"$name.log"
        (cmake -S "$name" -B "$name/build" && cmake --build "$name/build" --target package) >>"$name.log" 2>&1 &&
            ! grep -qi warning "$name.log" || { cat "$name.log" && exit 1; }
        "$gobo" install "$name/build/$name"-*.tar.gz
        "$gobo" render --add "$name" --size 320x180 --warmup 4 --validate -o "$name.png"
    done
done
