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

# A folder of tabs gets the mouse and the keys. P takes no screenshot then, but Ctrl+S still saves.
mkdir toy
echo '// iChannel0: keyboard
void mainImage(out vec4 o, in vec2 p) {
    o = vec4(0, iMouse.x / 1000.0, texelFetch(iChannel0, ivec2(80, 0), 0).x, 1); }' >toy/image.glsl
desktop drop "$PWD/toy"
paints 400 170 0,0,0
click 239 170 # the middle of the picture
paints 400 170 0,102,0
xdotool keydown p
paints 400 170 0,102,255
xdotool keyup p
paints 400 170 0,102,0
[[ ! -e gobo-001.png ]] || fail "the effect's key took a screenshot"

# One of a thousand parameters is found by its name, and set. Clicks on panels are not the effect's.
{
    echo '#version 450
layout(push_constant) uniform Push { float P987; } push;
layout(std140, set = 0, binding = 0) uniform Shared { mat4 MVP; } global;'
    for ((i = 0; i < 1000; i++)); do echo "#pragma parameter P$i \"Knob\" 0 0 1 0.1"; done
    echo '#pragma stage vertex
layout(location = 0) in vec4 Position;
void main() { gl_Position = global.MVP * Position; }
#pragma stage fragment
layout(set = 0, binding = 2) uniform sampler2D Source;
layout(location = 0) out vec4 color;
void main() { color = vec4(push.P987, texture(Source, vec2(0.5)).gb, 1); }'
} >many.slang
printf 'shaders = 1\nshader0 = many.slang\n' >many.slangp
desktop drop "$PWD/many.slangp"
says "Opened $PWD/many.slangp"
pick 4
click 670 112
xdotool type p987
enter 1 0.2
paints 400 170 51,102,0
xdotool key ctrl+s ctrl+q
ends
equal "$(jq '.tasks[] | select(.name == "many") | .params | .P987 // .p987' graph-2.json)" 0.2
