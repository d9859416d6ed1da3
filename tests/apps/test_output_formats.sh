# Several outputs of one run, and what each holds.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq convert identify ffmpeg

# Linear 0.5 is 0.735357 in sRGB: 187.5 of 255, and 48192 of 65535.
"${flat[@]}" --set back.color=0.5,0,1 --depth 16 -o deep.png -o - -o light.exr >raw
equal "$(bytes <raw)" "188 0 255 255"
equal "$(identify -format %z deep.png)" 16
equal "$(convert deep.png -depth 16 -endian LSB rgb:- | od -An -tu2 | xargs)" "48192 0 65535"
refused 2 "8|16" "${flat[@]}" --depth 12 -o a.png
refused 2 "needs a .png" "${flat[@]}" --depth 16 -o a.jpg
refused 2 "only once" "${flat[@]}" -o - -o -

"${flat[@]}" --frames 1:2 -o a%d.png -o b%d.jpg
equal "$(echo a?.png b?.jpg)" "a1.png a2.png b1.jpg b2.jpg"

# A black surface that gives off 8 has that value in an EXR, and is tone-mapped in a PNG beside it.
jq '.extensionsUsed = ["KHR_materials_emissive_strength", "KHR_materials_specular"] |
    .materials[1] = {emissiveFactor: [1, 1, 1],
        pbrMetallicRoughness: {baseColorFactor: [0, 0, 0, 1], metallicFactor: 0},
        extensions: {KHR_materials_emissive_strength: {emissiveStrength: 8},
                     KHR_materials_specular: {specularFactor: 0}}}' "$here/blocks.gltf" >glow.gltf
glow=("$gobo" render glow.gltf --eye 0,1,2 --target 0,1,0 --fov 20 --size 8x8 --env none
    --set shadows.size=256 --warmup 2 --validate)
"${glow[@]}" -o alone.png
"${glow[@]}" -o both.png -o both.exr
cmp alone.png both.png
ffmpeg -v error -i both.exr -f rawvideo -pix_fmt gbrapf32le - | od -An -v -tf4 -w4 -N768 |
    awk '$1 < 7.9 || $1 > 8.1 { wrong = $1 } END { exit NR != 192 || wrong != "" }' ||
    fail "the EXR does not hold the scene's light"
