# The recipes of docs/command-line.md: ranges rendered apart join, and ffmpeg takes the raw frames.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq parallel ffmpeg convert

# A bright block rises out of view and comes back, and the exposure follows it slowly.
jq '.extensionsUsed = ["KHR_materials_emissive_strength"] | .materials[1] += {emissiveFactor: [1, 1, 1],
    extensions: {KHR_materials_emissive_strength: {emissiveStrength: 20}}}' "$here/blocks.gltf" >glow.gltf
small=("$gobo" render glow.gltf --size 16x9 --eye 0,1,5 --target 0,1,0 --fps 3 --set shadows.size=256
    --add motion_blur)
mkdir whole parts
"${small[@]}" --frames 0:127 -o whole/%04d.png
PARALLEL_HOME=$PWD/parallel parallel --quote \
    "${small[@]}" --frames {} -o parts/%04d.png ::: 4:5 126:127

joins() {
    worst=$(convert "whole/$1" "parts/$1" -compose difference -composite -alpha off \
        -format '%[fx:round(maxima*255)]' info:)
    ((worst <= 1)) || fail "$1 differs by $worst/255"
}
for name in 0004 0005 0126 0127; do joins $name.png; done
cmp -s whole/0004.png whole/0005.png && fail "nothing moves"

# Motion blur is the only past that this graph needs.
jq '.tasks |= map(select(.name != "volumetric" and .name != "tint")) |
    (.tasks[] | select(.name == "tonemap")) |= (.inputs.source = "blur.output" | .params.auto_exposure = false) |
    .tasks[1:1] = [{name: "blur", type: "motion_blur", inputs: {source: "scene.output"}}]' \
    "$here/shafts.json" >blurred.json
blurred=("$gobo" render "$here/blocks.gltf" --graph blurred.json --size 64x36 --fps 1)
"${blurred[@]}" --frames 0:2 -o whole/blur%d.png
"${blurred[@]}" --frames 2:2 -o parts/blur%d.png
joins blur2.png
"${blurred[@]}" --frames 2:2 --disable blur -o sharp%d.png
cmp -s sharp2.png parts/blur2.png && fail "nothing is blurred"

"${flat[@]}" --size 16x8 --frames 0:9 -o - |
    ffmpeg -v error -f rawvideo -pix_fmt rgba -s 16x8 -r 30 -i - -c:v ffv1 film.mkv
equal "$(ffmpeg -v error -i film.mkv -f rawvideo -pix_fmt rgba - | od -An -v -tu1 -w4 | uniq -c | xargs)" \
    "$((10 * 16 * 8)) 0 0 255 255"
