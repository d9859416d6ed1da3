#!/bin/bash
# usage: bench_layer [--json] [WIDTH HEIGHT [ROUNDS [MS]]]
# The time that the Vulkan layer adds to a frame with FXAA, beside vkBasalt with its own FXAA. The
# program only copies a picture to its swapchain, as fast as it can, and the display is a mock.
set -euo pipefail
json=false
[[ ${1-} != --json ]] || { json=true && shift; }
width=${1-1920} height=${2-1080} rounds=${3-3} ms=${4-500}
bin=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export VK_LAYER_PATH=$bin LC_ALL=C
unset DISPLAY
echo 'effects = fxaa' >"$scratch/vkBasalt.conf"

# measure NAME COMMAND...
measure() {
    "${@:2}" "$bin/layer_presenter" format="$format" width="$width" height="$height" time="$ms" \
        >>"$scratch/$1.$format" 2>"$scratch/$1.log" || { cat "$scratch/$1.log" >&2 && exit 1; }
}

median() {
    sort -g "$scratch/$1.$format" | sed -n "$((rounds / 2 + 1))p"
}

separator='{'
for kind in unorm:44 srgb:50; do
    format=${kind#*:}
    for ((round = 0; round < rounds; round++)); do
        measure alone env
        measure gobo "$bin/gobo" run --add fxaa --
        measure vkbasalt env ENABLE_VKBASALT=1 VKBASALT_CONFIG_FILE="$scratch/vkBasalt.conf"
    done
    [[ ! -s $scratch/gobo.log ]] || { cat "$scratch/gobo.log" >&2 && exit 1; }
    found=0
    ! grep -q 'effects = fxaa' "$scratch/vkbasalt.log" || found=1
    awk -v json=$json -v separator="$separator" -v kind="${kind%:*}" -v size="${width}x$height" \
        -v found=$found -v alone="$(median alone)" -v gobo="$(median gobo)" \
        -v vkbasalt="$(median vkbasalt)" 'BEGIN {
        gobo -= alone; vkbasalt -= alone
        if (json == "true")
            printf "%s\"%s\": {\"alone_ms\": %.4f, \"added_ms\": %.4f, \"vkbasalt_added_ms\": %s}\n",
                separator, kind, alone, gobo, found ? sprintf("%.4f", vkbasalt) : "null"
        else
            printf "%s, %-5s alone %.3f ms, Gobo adds %.3f ms; %s\n", size, kind, alone, gobo,
                found ? sprintf("vkBasalt adds %.3f ms: %.2f times (target: 1)", vkbasalt,
                                gobo / vkbasalt) : "vkBasalt is not installed"
    }'
    separator=,
done
! $json || echo '}'
