#!/bin/bash
# The Vulkan layer on vkcube, from an install: live swaps, the keys, the inspector and a resize.
source "$GOBO_SOURCE/tests/apps/window.sh"
needs vkcube xwininfo pgrep

cmake --install "$GOBO_BUILD" --prefix "$PWD/prefix" >/dev/null
cp "$here/layer/halve.glsl" .
mkdir plugins
cp "$tint_1/tint.so" plugins
jq '.tasks += [{name: "halve", type: "shader", stage: "after_tonemap", params: {file: "halve.glsl"}}]' \
    prefix/share/gobo/graphs/image.json >graph.json
# A layer that was built with AddressSanitizer needs its library to be loaded first.
asan=$(ldd prefix/bin/gobo | awk '/libasan/ { print $3 }')
# Current validation layers say this of Debian 12's vkcube alone. test_layer_swapchains keeps it on.
export VK_LAYER_MESSAGE_ID_FILTER=VUID-vkQueueSubmit-pSignalSemaphores-00067
prefix/bin/gobo run --validate --graph graph.json --plugins plugins --effects-key home -- \
    env LD_PRELOAD="$asan ${LD_PRELOAD-}" vkcube --width 96 --height 64 >log.txt 2>&1 &
viewer=$!
find_window() {
    window=$(xwininfo -root -children | awk '/ 96x64\+/ { print $1 }') && [[ $window ]]
}
eventually running_and find_window
xdotool windowmove "$window" 0 0 windowfocus --sync "$window"

# vkcube's background is 51 in sRGB. Half of that light is 35, and twice is 73.
paints 1 1 35,51,51
xdotool key Home
paints 1 1 51,51,51
xdotool key Home
paints 1 1 35,51,51

echo 'this is no GLSL' >>halve.glsl
says "halve.glsl:9"
paints 1 1 35,51,51
sed 's/share = 0.5/share = 2.0/' "$here/layer/halve.glsl" >halve.glsl
paints 1 1 73,51,51

# The graph gains a task that paints all red, and then the task's plugin one that paints green.
jq '.tasks += [{name: "tint", type: "tint", stage: "after_tonemap", params: {amount: 1}}]' \
    graph.json >next.json
mv next.json graph.json
paints 1 1 255,0,0
cp "$tint_2/tint.so" plugins
paints 1 1 0,255,0
for child in $(pgrep -P "$viewer"); do
    ! grep -qs libVkLayer_gobo "/proc/$child/maps" || fail "the probe has the layer"
done

xdotool windowsize "$window" 560 300
paints 558 298 0,255,0

# The inspector's panels leave the picture a corner. The box of the second task switches it off.
xdotool mousemove 280 100 key F8
has_panels() {
    ! has_color 1 298 0,255,0
}
eventually running_and has_panels
paints 280 30 0,255,0
click 350 159
paints 280 30 73,51,51
xdotool key Home
paints 280 30 51,51,51
xdotool key Home
paints 280 30 73,51,51

# It also hears a mouse and keys that the program has grabbed.
"$GOBO_BUILD/bin/layer_grab" "$window" >grab.txt &
grab=$!
eventually grep -q grabbed grab.txt
click 350 159
paints 280 30 0,255,0
xdotool keydown ctrl key z
paints 280 30 73,51,51
xdotool keyup ctrl
kill "$grab"
wait "$grab" || true

xdotool key ctrl+s
says "saved"
equal "$(jq '.tasks[] | select(.name == "tint") | .disabled' graph.json)" true

# vkcube quits on Escape, once the inspector has given the keys back.
xdotool key F8
paints 1 298 73,51,51
xdotool key Escape
wait "$viewer" || fail "vkcube failed"
! grep -qi validation log.txt || fail "validation"
