# Shared by shell tests.
set -euo pipefail
gobo=$GOBO_BUILD/bin/gobo
built=$GOBO_BUILD/tests/plugin/built

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# says FILE TEXT
says() {
    grep -qF -- "$2" "$1" || fail "expected '$2' in $1, which holds: $(cat "$1")"
}

# quietly COMMAND...: shows what it printed only if it fails. That stays in ./log.
quietly() {
    "$@" >log 2>&1 || fail "$*: $(cat log)"
}

# subject LIBRARY VERSION TRAIT: prints a build of plugins/subject.c with that recipe.
subject() {
    local old new
    printf -v old 'recipe:00001:%-24s' sound
    printf -v new 'recipe:%05d:%-24s' "$2" "$3"
    LC_ALL=C sed "s/$old/$new/" "$built/$1.so"
}

# await PROCESS COMMAND...: waits until the command succeeds, while the process lives.
await() {
    local process=$1 tries
    shift
    for ((tries = 0; tries < 6000; tries++)); do
        "$@" 2>/dev/null && return
        kill -0 "$process" 2>/dev/null || break
        sleep 0.02
    done
    "$@" || fail "gave up waiting for: $*; the log holds: $(cat watch.log)"
}

# builds_a_new_plugin PREFIX: follows the steps that `gobo new` prints.
builds_a_new_plugin() {
    quietly "$1/bin/gobo" new sepia
    says log "cmake -B build && cmake --build build"
    quietly cmake -S sepia -B sepia/build
    says sepia/build/CMakeCache.txt "Gobo_DIR:PATH=$1/lib/cmake/Gobo"
    quietly cmake --build sepia/build

    # White becomes the tint, here pure red.
    echo '{"gobo": 1, "textures": {"white": {"clear": [1, 1, 1, 1]}},
           "tasks": [{"stage": "after_tonemap", "input": "white"}], "output": "after_tonemap"}' >white.json
    local pixel
    pixel=$("$1/bin/gobo" render --graph white.json --plugins sepia/build --add sepia --size 1x1 \
        --set sepia.tint=1,0,0 --set sepia.strength=1 --validate -o - | od -An -tu1 | xargs)
    [ "$pixel" = "255 0 0 255" ] || fail "the new effect made $pixel of white"
}

# renders_the_demo PREFIX
renders_the_demo() {
    "$1/bin/gobo" render --size 32x18 --warmup 0 -o - >demo.raw
    local colours
    colours=$(od -An -v -tx4 -w4 demo.raw | sort -u | wc -l)
    [ "$colours" -gt 100 ] || fail "the demo has only $colours colours"
}
