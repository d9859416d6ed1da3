# No output replaces a file that the run reads, or another output, under any name.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq convert

mkdir plugins
cp "$tint_1/tint.so" plugins
picture 10,20,30 texture.png
picture 40,50,60 sky.png
picture 70,80,90 photo.png
picture 1,2,3 declared.png
with_buffer blocks.bin | jq '.images = [{uri: "texture.png"}] | .textures = [{source: 0}] |
    .materials[0].pbrMetallicRoughness.baseColorTexture = {index: 0}' >scene.gltf
jq '.textures.extra = {file: "declared.png"}' "$here/flat.json" >graph.json
echo '#include "swizzle.glsl"
      void main() { result_store(gobo_pixel(), source_load(gobo_pixel()).SWIZZLE); }' >turn.glsl
echo '#define SWIZZLE bgra' >swizzle.glsl
printf 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n' >look.cube
ln -s scene.gltf soft.json
ln blocks.bin hard.json
ln -s . loop
files=(scene.gltf blocks.bin graph.json turn.glsl swizzle.glsl look.cube plugins/tint.so ./*.png)
before=$(cksum "${files[@]}")

everything=(scene.gltf --graph graph.json --size 1x1 --plugins plugins --env sky.png
    --input color=photo.png --add turn.glsl --add color_grade --set color_grade.file=look.cube)
spares() {
    refused 1 "which this run reads" "$gobo" "$1" "${everything[@]}" "${@:2}"
}
for file in scene.gltf graph.json turn.glsl swizzle.glsl look.cube plugins/tint.so photo.png \
    soft.json hard.json; do
    spares render -o out.png --stats "$file"
done
spares render -o out.png --trace loop/blocks.bin
spares graph --stats scene.gltf
for file in texture.png sky.png declared.png; do
    spares render -o out.png -o "$file"
done
ln -s sky.png frame7.png
spares render --frames 0:9 -o frame%d.png
spares render -o photo.png --watch
equal "$(cksum "${files[@]}")" "$before"
equal "$(echo out* frame*)" "out* frame7.png"

ln -s new.png dangling.png
refused 1 "would write the same file" "${flat[@]}" -o new.png -o loop/new.png
refused 1 "would write the same file" "${flat[@]}" -o new.png --stats dangling.png
refused 1 "would write the same file" "${flat[@]}" -o out.png --stats new.json --trace new.json
refused 1 "would write the same file" "${flat[@]}" --frames 1:11 -o new%d.png -o new1%d.png
equal "$(echo new*)" "new*"
"${flat[@]}" -o out.png --stats /dev/null --trace /dev/null

# A picture can be worked on in place.
"$gobo" render --input photo.png --add turn.glsl -o photo.png
equal "$(pixel photo.png)" "90 80 70"

# A scene reads outside its folder only where that is allowed.
mkdir download
with_buffer blocks.bin | jq '.buffers[0].uri = "../blocks.bin"' >download/scene.gltf
refused 1 "--allow" "$gobo" render download/scene.gltf --graph graph.json --size 1x1 -o out.png
"$gobo" render download/scene.gltf --graph graph.json --size 1x1 --allow plugins --allow . -o out.png

# A file that only a later key names, and an input that --resume would take for its own result.
picture 1,2,3 shot0.png
printf 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n' | tee first.cube >later.cube
refused 1 "would replace" "$gobo" render --input shot0.png --add color_grade -o keyed.png \
    --key color_grade.file@0=first.cube --key color_grade.file@1=later.cube --stats later.cube
cmp first.cube later.cube
refused 1 "would replace" "$gobo" render --input shot%d.png --add blur -o shot%d.png --resume
