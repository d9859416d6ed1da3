#!/bin/bash
# usage: docs/generate/pictures.sh [TYPE...]
# Renders the before-and-after pictures of docs/tasks.md from the demo scene. Needs ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/../.."
wanted=" $* "
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Prints the name of the picture that these options give, rendering it only once.
render() {
    local name
    name=$scratch/$(echo "$*" | cksum | tr ' ' _)
    [ -f "$name-0.png" ] ||
        build/bin/gobo render --quiet --size 528x300 --warmup 12 "$@" -o "$name-%d.png" || return
    echo "$name-0.png"
}

# compare TYPE CROP SHARED WITHOUT WITH: the last three are lists of options.
compare() {
    [[ $wanted == "  " || $wanted == *" $1 "* ]] || return 0
    local left right without with filter=Point
    read -ra without <<< "$3 $4"
    read -ra with <<< "$3 $5"
    left=$(render --frames 0:0 "${without[@]}")
    right=$(render --frames 0:0 "${with[@]}")
    [ "$2" != "$whole" ] || filter=Lanczos
    convert "$left" "$right" -crop "$2" +repage -filter "$filter" -resize 352x200! \
        -background white +smush 8 -strip -sampling-factor 1x1 -quality 86 "docs/images/$1.jpg"
}

whole=528x300+0+0
detail=88x50+300+100
clear_air="--disable volumetric"
low="--eye 1.2,0.9,21.5 --target -0.6,0.9,14 --fov 55"
close="--eye 0.6,2.4,19.5 --target 0,2.8,14 --fov 45"

mkdir -p docs/images
compare ambient_occlusion $whole "$clear_air $low --set tonemap.exposure=3" \
    "--disable ambient_occlusion" "--set ambient_occlusion.intensity=2.5"
compare anaglyph $whole "$close" "" "--add anaglyph"
compare bloom $whole "" "--disable bloom" "--set bloom.intensity=0.3"
compare blur $whole "" "" "--add blur"
compare bounding_boxes $whole "$close" "" "--add bounding_boxes --set bounding_boxes.query=rings"
compare color_grade $whole "" "--disable color_grade" "--set color_grade.strength=1"
compare curvature $whole "$clear_air $low --set tonemap.exposure=3" "" "--add curvature --set curvature.ridge=3"
compare depth_of_field $whole "$close" "" "--add depth_of_field --set depth_of_field.blur=0.025"
compare fxaa $detail "--disable taa --disable lens" "" "--add fxaa"
compare glow_layer $whole "$close" "" "--add glow_layer --set glow_layer.query=rings --set glow_layer.color=0,1,3"
compare highlight_layer $whole "$close" "" "--add highlight_layer --set highlight_layer.query=rings"
compare lens $whole "" "--disable lens" \
    "--set lens.vignette=0.8 --set lens.grain=0.03 --set lens.chromatic_aberration=0.008"
compare motion_blur $whole "$close" "" "--add motion_blur --fps 8 --set motion_blur.shutter=8"
compare outline $whole "" "" "--add outline"
compare particles $whole "$close" "" "--add particles --set particles.position=0,1,16 --set particles.scale=0.6"
compare reflections $whole "$clear_air $low --set tonemap.exposure=3" "--disable reflections" ""
compare selection_outline $whole "$close" "" \
    "--add selection_outline --set selection_outline.query=rings --set selection_outline.color=0,0.6,1"
compare taa $detail "" "--disable taa --disable lens" "--disable lens"
compare tonemap $whole "" "--set tonemap.curve=none" ""
compare volumetric_lighting $whole "" "$clear_air" ""
