# Stills: edits from the command line, files, statistics, and failures that lose nothing.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq convert

# Linear 0.5 is 188 in sRGB, 0.25 is 137 and 0.75 is 225.
equal "$("${flat[@]}" --validate -o - | bytes)" "0 0 255 255"
equal "$("${flat[@]}" --set "back.color = 0.25, 0.5, 1" -o - | bytes)" "137 188 255 255"
equal "$("${flat[@]}" --add tint --add tint@before_tonemap --set tint.amount=0.5 \
    --set TINT_2.amount=0.5 -o - | bytes)" "225 0 137 255"
equal "$("${flat[@]}" --add tint --set tint.amount=1 --disable tint -o - | bytes)" "0 0 255 255"
equal "$("${flat[@]}" --add tint --set tint.amount=1 --show back.output -o - | bytes)" "0 0 255 255"

# --add takes over a task that the graph has.
jq '.tasks += [{type: "tint", stage: "", params: {amount: 1}, disabled: true}]' "$here/flat.json" >off.json
equal "$("${flat[@]}" --graph off.json --add tint -o - | bytes)" "255 0 0 255"

# A picture in, and the same picture out, under names as people have them.
convert -size 3x2 'xc:rgb(10,100,200)' -depth 8 "PNG32:café 1.png"
"$gobo" render --input "photo=café 1.png" -o "100%d sure.PNG"
equal "$(convert - -depth 8 rgba:- <"100%d sure.PNG" | bytes)" "$(convert "café 1.png" rgba:- | bytes)"

"${flat[@]}" --add tint -o fused.png --stats stats.json
equal "$(jq -r '.passes[] | select(.name == "tint") | .fused_into' stats.json)" output
"${flat[@]}" --add tint --no-fuse --frames 0:1 -o still%d.jpg --stats stats.json --trace trace.json
equal "$(jq '[.passes[] | has("fused_into")] | any' stats.json)" false
jq -e '[.transient_bytes, .peak_live_bytes, .unaliased_bytes, .build_ms, .cpu_ms, .gpu_ms,
        .swaps_accepted, .swaps_refused, .last_swap_ms, .passes[].gpu_ms] | all(type == "number")' \
    stats.json >/dev/null || fail "the statistics lack a number"
equal "$(jq -c '[.passes[] | select(.task == "tint") | .culled] | sort' stats.json)" "[false,true]"
equal "$(jq '[.traceEvents[] | select(.ph == "X" and .cat == "tint")] | length' trace.json)" 4
"$gobo" graph "$here/blocks.gltf" --graph "$here/flat.json" --size 8x8 --format dot >graph.dot
grep -q digraph graph.dot || fail "gobo graph"

# A picture that replaces nothing is likely a slip.
refused 0 "comes from the texture 'colour'" "${flat[@]}" --input "colour=café 1.png" -o slip.png
refused 1 "--input" "$gobo" render "café 1.png" -o slip.png
refused 1 "task 'a?[2J'" "${flat[@]}" --disable $'a\e[2J' -o slip.png

echo precious >kept.png
refused 1 "did you mean 'back'?" "${flat[@]}" --disable bakc -o kept.png
refused 1 "did you mean 'color'?" "${flat[@]}" --set back.colour=1 -o kept.png
refused 1 "expected 0 to 1, found 7" "${flat[@]}" --add tint --set tint.amount=7 -o kept.png
refused 1 "did you mean 'tint'?" "${flat[@]}" --add tnit -o kept.png
refused 1 "no stage 'later'" "${flat[@]}" --add tint@later -o kept.png
refused 1 "did you mean 'studio'?" "${flat[@]}" --graph stuido -o kept.png
refused 1 "1 'Side'" "${flat[@]}" --camera Back -o kept.png
refused 1 "there is no folder absent" "${flat[@]}" -o absent/a.png
refused 1 "absent.glb" "$gobo" render absent.glb -o kept.png
refused 1 "Vulkan" env VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json "${flat[@]}" -o kept.png

# A limit on file size stands in for a full disk. Messages go through a pipe, which it spares.
limited() {
    ln -sf "$GOBO_BUILD/lib/libapp_no_room.so" no_room.so # LD_PRELOAD splits at spaces
    LD_PRELOAD="./no_room.so ${LD_PRELOAD-}" MESA_SHADER_CACHE_DISABLE=true "$@" 2>&1 | cat >&2
}
refused 1 "cannot write kept.png" limited "${flat[@]}" -o kept.png
refused 1 "No space left" sh -c '"$@" -o - >/dev/full' sh "${flat[@]}"
equal "$(cat kept.png)" precious
equal "$(find . -name '*.part')" ""
