# The node editor, by mouse and keys. The picture is one colour, which tells what the graph does.
source "$GOBO_SOURCE/tests/apps/window.sh"

mkdir -p effects/deep
echo 'uniform float gain = 0.5;
void main() { result_store(gobo_pixel(), vec4(source_load(gobo_pixel()).rgb * gain, 1)); }' >effects/deep/dim.glsl
convert -size 8x4 xc:white sky.hdr
cp "$here/flat.json" graph.json
view=("$here/blocks.gltf" --graph graph.json --time 0 --resolution 0.25)
open_window "${view[@]}" --env sky.hdr

# is BLUE [X]: in sRGB, linear 0.25 is 137, 0.5 is 188 and 0.625 is 207.
is() { paints "${2-400}" 170 "0,0,$1"; }
add() { xdotool key n type "$1" && xdotool key Return; }

add dim
is 188

# The canvas now holds 'back', two stages, 'dim' and the output, with their pins at a height of 452.
# Only a pin that can take the wire lights up.
xdotool mousemove 365 452 mousedown 1 mousemove 450 490
paints 524 452 120,232,150
has_color 287 452 120,232,150 && fail "a task's own input is offered"
xdotool mousemove 524 452 mouseup 1
is 255
xdotool key ctrl+z
is 188

# A double-click on the wire from 'back' puts a task into it, and Delete closes the gap.
xdotool mousemove 371 452 click --repeat 2 --delay 50 1 type dim
xdotool key Return
is 137
xdotool key Delete
is 188
pick 3

# The wipe, whose edge is dragged.
xdotool key b
is 255 100
is 188
drag 1 240 100 440 100
is 255
xdotool key b
is 188 100

# Through the clipboard, and into a sub-graph, which follows its file.
xdotool key ctrl+c ctrl+v
is 137
drag 1 700 490 420 400
xdotool key ctrl+g type pair
xdotool key Return
eventually running_and test -s pair.json
equal "$(jq -c '[.tasks[].name, (.params | keys[])]' pair.json)" '["dim","dim_2","dim_2_gain","dim_gain"]'
jq '.tasks[1].params.gain = 1' pair.json >next.json
mv next.json pair.json
is 188

# A key at 0 s, and one at 2 s that is made by typing there. That one is then moved and removed.
click 781 137
click 512 334
enter 1 1
is 255
click 308 334
is 207
drag 1 512 358 376 358
is 255
xdotool key Delete
is 188

# The file comes again from the picker.
xdotool key ctrl+o type eff
xdotool key Return type deep
xdotool key Return type di
xdotool key Return
is 137
xdotool key ctrl+z

# The layout, a moved box and the environment are saved, and the panels come back as they were.
drag 1 482 200 582 200
drag 1 325 420 325 410
xdotool key ctrl+s ctrl+q
ends
equal "$(jq -c '[.view.environment_file, .tasks[0].offset[0], (.tasks[-1].keys | keys[])]' graph.json)" \
    '["sky.hdr",0,"dim_gain"]'
rm sky.hdr
open_window "${view[@]}"
says "The saved environment is left out: cannot read sky.hdr"
is 188 520
xdotool key ctrl+q
ends
