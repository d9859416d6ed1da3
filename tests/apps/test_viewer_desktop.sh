# The viewer among other programs: dropped files, resting, being minimised and being closed.
source "$GOBO_SOURCE/tests/apps/window.sh"

mkdir plugins
cp "$here/blocks.gltf" other.gltf
open_window "$here/blocks.gltf" --graph "$here/flat.json" --plugins plugins --time 0
paints 400 170 0,0,255

# Linear 0.5 is 188 in sRGB.
sed 's/0, 0, 1, 1/0, 0.5, 0, 1/' "$here/flat.json" >green.json
desktop drop "$PWD/green.json"
paints 400 170 0,188,0

effect() { echo "void main() { result_store(gobo_pixel(), $1); }" >swap.glsl; }
effect 'source_load(gobo_pixel()).grba'
desktop drop "$PWD/swap.glsl"
paints 400 170 188,0,0
effect 'nonsense'
says "swap.glsl:1"
paints 240 36 58,24,26
has_color 400 170 188,0,0 || fail "the last good picture is gone"
effect 'source_load(gobo_pixel()).rbga'
paints 400 170 0,0,188

# The texture tab shows the colour before the shader, and Delete removes the shader.
xdotool mousemove 560 39 click 1 mousemove 620 81 click 1 mousemove 601 39 click 1
paints 400 170 0,188,0
click 510 39
pick 3
xdotool key Delete
eventually running_and has_title "blocks.gltf - green.json - Gobo"
paints 400 170 0,188,0
xdotool key ctrl+z
paints 400 170 0,0,188

# A plugin is loaded only after a yes.
desktop drop "$tint_1/tint.so"
xdotool key Escape
desktop drop "$tint_2/tint.so"
xdotool key y
says "loaded $(realpath "$tint_2")/tint.so"
grep -q tint_1 log.txt && fail "a plugin was loaded after a no"

convert -size 8x4 xc:white sky.hdr
desktop drop "$PWD/sky.hdr"
says "Opened $PWD/sky.hdr"
touch notes.txt
desktop drop "$PWD/notes.txt"
says "notes.txt: no task type opens it"
echo '{' >broken.gltf
desktop drop "$PWD/broken.gltf"
says "broken.gltf"

# This scene plays, and so is drawn without pause, but not while minimised or paused.
cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$(pgrep -P "$viewer")/stat"; }
rests() {
    local before
    before=$(cpu_ticks)
    sleep 1
    (($(cpu_ticks) - before <= $(getconf CLK_TCK) / 20))
}
desktop drop "$PWD/other.gltf"
has_title "other.gltf - green.json* - Gobo" || fail "the title"
desktop minimise
eventually running_and rests
desktop restore
xdotool windowfocus --sync "$window" key space
eventually running_and rests
paints 400 170 0,0,188

# Closing asks about the edit, and a yes saves it.
desktop close
xdotool key y
ends
equal "$("$gobo" render "$here/blocks.gltf" --graph green.json --size 1x1 -o - | bytes)" "0 0 188 255"
