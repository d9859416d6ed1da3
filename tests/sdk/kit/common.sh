# Shared by the tests of the authors' kit, which keep out of the user's own folders.
source "$GOBO_SOURCE/tests/apps/common.sh"
kit=$GOBO_BUILD/tests/sdk/kit
home=$XDG_DATA_HOME/gobo/plugins
export XDG_CACHE_HOME=$GOBO_BUILD/scratch/kit-cache CARGO_HOME=$PWD/.cargo-home

# says FILE TEXT
says() {
    grep -qF -- "$2" "$1" || fail "expected '$2' in: $(cat "$1")"
}

# quietly COMMAND...: what it prints goes to ./log.
quietly() {
    "$@" >log 2>&1 || fail "$*: $(cat log)"
}

# paints "R G B A" OPTION...: what the options make of one blue pixel.
paints() {
    equal "$("$gobo" render "$here/blocks.gltf" --graph "$here/flat.json" --size 1x1 "${@:2}" -o - | bytes)" "$1"
}
