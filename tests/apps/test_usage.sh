# Help, wrong usage, the list of types, the man page and completion. None of it needs a device.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq

[[ $("$gobo" --version) =~ ^gobo\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "--version"
"$gobo" --help >help.txt
equal "$(sed -n 's/^  \([a-z]*\)  *[[A-Z].*/\1/p' help.txt | xargs)" "render view run graph list new dev check install uninstall"

refused 2 "did you mean 'render'?" "$gobo" rendre
refused 2 "-o picture.png" "$gobo" render
refused 2 "did you mean '--size'?" "$gobo" render --sise 2x2 -o a.png
refused 2 "--size needs WxH" "$gobo" render -o a.png --size
for size in 0x4 4 4x -4x4 4.5x4 4x4x4 1e9x1; do
    refused 2 "found '$size'" "$gobo" render --size "$size" -o a.png
done
for eye in 1,2 1,2,3,4 1,,3 nan,0,0 1e999,0,0; do
    refused 2 "expected X,Y,Z" "$gobo" render --eye "$eye" -o a.png
done
refused 2 "TASK.PARAM=VALUE" "$gobo" render --set radius=1.5 -o a.png
refused 2 "A first" "$gobo" render --frames 9:3 -o a%d.png
refused 2 "one place for the number" "$gobo" render --frames 1:3 -o a.png
refused 2 "one place for the number" "$gobo" render --frames 1:3 -o a%d%d.png
refused 2 "--fps" "$gobo" render --fps 0 -o a.png
refused 2 ".png" "$gobo" render -o a.gif
refused 2 "--camera cannot go with" "$gobo" render --camera 0 --eye 1,2,3 -o a.png
refused 2 "'a.glb' and 'b.glb'" "$gobo" render a.glb b.glb -o a.png
refused 2 "not an option of this command" "$gobo" graph --frames 1:2
refused 2 "text|json|dot" "$gobo" graph --format svg
refused 1 "gobo render" env -u DISPLAY -u WAYLAND_DISPLAY "$gobo" view

"$gobo" list --json --plugins "$tint_1" >types.json
equal "$(jq -c '.[] | select(.id == "tint") | [[.ports[].name], (.params[0] | .name, .type, .max == 1)]' types.json)" \
    '[["source","output"],"amount","float",true]'
"$gobo" list tint --plugins "$tint_2" >tint.txt
grep -q "tint_2/tint.so (tint 2)" tint.txt || fail "the list does not name the file"
"$gobo" list >all.txt
grep -q "^  Offers gobo.glsl/" all.txt || fail "the list lacks a plugin that has no task type"
jq -e '.[] | select(.id == "inspector") | .required_extensions | any(startswith("gobo.input/"))' \
    types.json >/dev/null || fail "the list lacks what a plugin requires"
refused 1 "did you mean 'blend'?" "$gobo" list blnd
refused 1 "No space left" sh -c '"$0" list >/dev/full' "$gobo"

for command in render view run graph list new check install; do
    for option in $("$gobo" $command --help | grep -o -- '--[a-z-]*'); do
        grep -qF -- "${option//-/\\-}" "$GOBO_SOURCE/host/apps/command/share/gobo.1" ||
            fail "the man page lacks $option"
        [[ $option == --help ]] ||
            grep -qF -- "$option" "$GOBO_SOURCE/docs/command-line.md" || fail "the docs lack $option"
    done
done

source "$GOBO_SOURCE/host/apps/command/share/gobo.bash"
completes() {
    local expected=$1
    shift
    COMP_WORDS=("$gobo" "$@")
    COMP_CWORD=$#
    set +e
    _gobo "$gobo" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    set -e
    equal "${COMPREPLY[*]}" "$expected"
}
touch "my scene.glb"
completes "render" re
completes "--warmup --watch" render --wa
completes "volumetric" view --graph vol
completes "blend" list ble
completes "text json dot" graph --format ""
completes "my scene.glb" render --validate my
completes "8 16" render --depth ""
completes "my scene.glb" list my
completes "" render --fov my
