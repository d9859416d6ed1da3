# The viewer loses no file and leaks none, and an effect in it gets the mouse and can be tuned.
source "$GOBO_SOURCE/tests/apps/window.sh"

mkdir download private
with_buffer private/blocks.bin | jq '.buffers[0].uri = "../private/blocks.bin"' >download/scene.gltf
cp "$here/flat.json" graph.json
refused 1 "which this run reads" "$gobo" view download/scene.gltf --allow private --graph graph.json \
    --save private/blocks.bin

# The scene is opened only after a yes, which holds for no other scene.
open_window download/scene.gltf --graph graph.json --camera Side --time 0
says "--allow"
xdotool key y
says "Opened download/scene.gltf"
cp download/scene.gltf download/second.gltf
desktop drop "$PWD/download/second.gltf"
says "second.gltf: buffers"
xdotool key Escape

# An edit by hand that was refused outlasts Save.
echo '{"half": ' >graph.json
counts '.swaps_refused == 1'
xdotool key ctrl+s
says "Saved graph-2.json"
equal "$(cat graph.json)" '{"half": '
equal "$("$gobo" render "$here/blocks.gltf" --graph graph-2.json --size 1x1 -o - | bytes)" "0 0 255 255"

has_title "scene.gltf - graph-2.json - Gobo" || fail "the second scene was opened after a no"

# One of a thousand parameters is found by its name, and set. A click on a panel is not the effect's.
for ((i = 0; i < 1000; i++)); do echo "uniform float p$i = 0.0;"; done >many.glsl
echo 'void mainImage(out vec4 o, in vec2 p) { o = vec4(p987, iMouse.x / 1000.0, 0, 1); }' >>many.glsl
desktop drop "$PWD/many.glsl"
paints 400 250 0,0,0
click 400 200
paints 400 250 0,102,0
click 100 122
click 150 240
xdotool type p987
xdotool mousemove 150 265 keydown ctrl click 1 keyup ctrl type 0.2
xdotool key Return
paints 400 250 51,102,0
xdotool key ctrl+s ctrl+q
ends
equal "$(jq '.tasks[] | select(.name == "many") | .params.p987' graph-2.json)" 0.2
