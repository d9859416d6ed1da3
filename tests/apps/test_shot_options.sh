# Keys, turntables and layers on the command line.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq ffmpeg

echo '{"gobo": 1, "tasks": [{"type": "clear", "inputs": {"target": "default_color"}}]}' >clear.json
equal "$("$gobo" render "$here/blocks.gltf" --graph clear.json --size 1x1 --frames 0:2 --fps 2 -o - \
    --key clear.color@0=0,0,0,1 --key 'clear.color@1 = 0.4317,0,1,1' | bytes)" \
    "0 0 0 255 128 0 188 255 176 0 255 255"
for key in clear.color=1 clear@1=1 clear.color@soon=1 clear.color@1:bouncy=1; do
    refused 2 "found '$key'" "$gobo" render --key "$key" -o a.png
done
refused 2 "--turntable needs frames" "$gobo" render --turntable -o a.png
refused 2 "layers need an EXR file" "$gobo" render --layer depth -o a.png
refused 2 "found '0,0,0'" "$gobo" render --sun-direction 0,0,0 -o a.png

# The Cryptomatte specification gives the ids of these two names.
jq '.nodes[2].name = "bunny" | .materials[1].name = "default"' "$here/blocks.gltf" >named.gltf
turn=("$gobo" render named.gltf --graph clear.json --clip none --size 9x9 --eye 0,1,4 --target 0,1,-1)
"${turn[@]}" --turntable --frames 0:3 -o shot%d.exr --layer depth,cryptomatte --layer depth=z%d.exr
for text in '"bunny":"13851a76"' '"default":"42c9679f"' '"pillar"' CryptoObject02.A Depth.Z; do
    grep -aqF "$text" shot0.exr || fail "the file lacks $text"
done

# middle FILE FORMAT [OPTION...]: the red of the middle pixel. FFmpeg's planes are G, B, R and A.
middle() {
    ffmpeg -v error "${@:3}" -i "$1" -f rawvideo - | od -An "-t$2" -j $((4 * (2 * 81 + 40))) -N4 | xargs
}
equal "$(middle shot0.exr x4 -layer CryptoObject00)" 13851a76
# The block spans -1 to 1, and the eye circles a point on its back at a distance of 5.
printf -v depths '%.2f ' "$(middle z0.exr f4)" "$(middle z2.exr f4)"
equal "$depths" "3.00 5.00 "
"${turn[@]}" --turntable-frames 4 --frames 6:6 -o part%d.png --layer depth=part%d.exr
cmp z2.exr part6.exr
# Resuming keeps a frame only if it has the layers.
cp shot0.exr shot1.exr
"${turn[@]}" --turntable --frames 0:3 -o shot%d.exr --layer depth --resume
cmp shot0.exr shot1.exr || fail "a frame with that layer was rendered again"
"${turn[@]}" --turntable --frames 0:3 -o shot%d.exr --layer normal --resume
grep -aqF Normal.X shot1.exr || fail "a frame without that layer was kept"
refused 1 "found 'dept'" "${turn[@]}" -o a.exr --layer dept
refused 1 "z0.exr" "${turn[@]}" -o z0.exr --layer depth=z0.exr

# A graph that lacks the stage for the sun is given it.
"$gobo" graph named.gltf --graph minimal --size 9x9 --sun-direction 90,20 --validate >/dev/null
