#!/bin/bash
# usage: seeds.sh BUILD    Fills a folder for each target, here, with first inputs: the models and
# the small pictures that the tests make, and our graph files.
set -eu
here=$(dirname "$0")
mkdir -p fuzz_gltf fuzz_graph_file fuzz_journal fuzz_options fuzz_picture
scratch=$(mktemp -d "$PWD/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export GOBO_TEST_SEEDS=$PWD/fuzz_gltf
for name in animation broken geometry materials nodes; do
    (cd "$scratch" && "$1/bin/test_scene_$name" > /dev/null)
done
for name in exr tiff picture_tags; do
    (cd "$scratch" && "$1/bin/test_$name" > /dev/null)
done
find "$scratch" -size -8192c -regex '.*\.\(exr\|hdr\|jpg\|png\|tif\|webp\)' -exec cp -t fuzz_picture {} +
printf 'name\0\4\0\0\0\0\0\0\0textgone\0\0\0\0\0\0\0\0\0' >fuzz_journal/two_values
printf '%s\n' a.glb --key tonemap.exposure@1.5:smooth=2 --layer depth,normal=b%04d.exr --frames 0:9 \
    --size 8x4 --fps 30000/1001 --eye 1,2,3 -o a%d.exr >fuzz_options/shot
shopt -s nullglob
cp "$here"/*.json "$here"/../../host/graph/shipped/*.json fuzz_graph_file
