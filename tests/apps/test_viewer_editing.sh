# A sitting in the viewer. After each step the window must show what gobo render makes of the same.
source "$GOBO_SOURCE/tests/apps/window.sh"

mkdir plugins
cp "$tint_1/tint.so" plugins
cp "$here/shafts.json" .
scene=("$here/blocks.gltf" --plugins plugins --size 800x500 --resolution 0.25 --time 1)
# A drag of a fifth of the window's height turns the view by 0.6 radians.
turned=(--eye -5.646425,2,8.253356 --target 0,2,0)
expect() {
    "$gobo" render "${scene[@]}" --graph "$here/shafts.json" "${turned[@]}" "${@:2}" -o "$1"
}
expect foggy.png
expect clear.png --disable volumetric
expect red.png --disable volumetric --set tint.amount=0.25
(($(difference "foggy.png[$middle]" "clear.png[$middle]") > 20)) || fail "the air is invisible"

open_window "${scene[@]}" --graph shafts.json --eye 0,2,10 --target 0,2,0
has_title "blocks.gltf - shafts.json - Gobo" || fail "the title"
xdotool key Tab
drag 1 350 250 450 250
xdotool key Tab
shows foggy.png

click 498 106 # the switch of 'volumetric'
shows clear.png

pick 4 # 'tint', and then its first parameter
xdotool mousemove 670 112 keydown ctrl click 1 keyup ctrl type 0.295
xdotool key Left BackSpace Return
shows red.png
xdotool key ctrl+z
shows clear.png
xdotool key ctrl+y
shows red.png

# Help covers the picture, which is otherwise whole beside the panels, and scaled in linear light.
xdotool key Tab h
eventually running_and differs red.png
xdotool key Escape Tab
convert red.png -colorspace RGB -scale '477x298!' -colorspace sRGB -depth 8 small.png
is_fitted() {
    grab window.png && (($(difference "window.png[477x298+1+21]" small.png) <= 2))
}
eventually running_and is_fitted

# 'tonemap' cannot run before what it reads. The error goes with the next edit that works.
pick 2
xdotool key alt+Left
says "task 'tonemap'"
paints 240 304 58,24,26
shows red.png
xdotool key m m
eventually running_and is_fitted

# Each size is drawn, and then a burst changes it in the middle of frames.
for ((i = 1; i <= 50; i++)); do
    width=$((1 + i * 37 % 150)) height=$((1 + i * 53 % 100))
    xdotool windowsize "$window" $width $height
    counts ".width == $width and .height == $height"
done
for ((i = 1; i <= 20; i++)); do xdotool windowsize "$window" $((i * 10)) $((210 - i * 10)); done
xdotool windowsize "$window" 800 500
shows red.png

# A broken plugin leaves the picture, under a banner. A good one keeps the unsaved edits.
head -c 3000 "$tint_2/tint.so" >plugins/tint.so
counts '.swaps_refused == 1'
paints 240 36 58,24,26
shows red.png
rm plugins/tint.so
eventually running_and is_fitted
cp "$tint_2/tint.so" plugins
expect green.png --disable volumetric --set tint.amount=0.25
shows green.png
(($(difference "red.png[$middle]" "green.png[$middle]") > 20)) || fail "the versions look alike"
has_title "blocks.gltf - shafts.json* - Gobo" || fail "the title hides that there are edits"

xdotool key ctrl+s
says "Saved shafts.json"
xdotool key p
says "Saved gobo-001.png"
xdotool key ctrl+q
ends

read -ra view < <(sed -n 's/^gobo: this view is //p' log.txt)
"$gobo" render "$here/blocks.gltf" --plugins plugins --graph shafts.json "${view[@]}" -o saved.png
(($(difference saved.png gobo-001.png) <= 1)) || fail "the saved graph gives another picture"
(($(difference saved.png green.png) <= 1)) || fail "the saved graph lacks an edit"

# The saved graph brings its camera back.
open_window "${scene[@]}" --graph shafts.json
shows green.png
xdotool key ctrl+q
ends
