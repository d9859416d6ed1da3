#!/bin/bash
# usage: seeds.sh BUILD    Fills the folders fuzz_gltf and fuzz_graph_file, here, with first inputs:
# every model that the scene tests make, and our graph files.
set -eu
here=$(dirname "$0")
mkdir -p fuzz_gltf fuzz_graph_file
scratch=$(mktemp -d "$PWD/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export GOBO_TEST_SEEDS=$PWD/fuzz_gltf
for name in animation broken geometry materials nodes; do
    (cd "$scratch" && "$1/bin/test_scene_$name" > /dev/null)
done
shopt -s nullglob
cp "$here"/*.json "$here"/../../host/graph/shipped/*.json fuzz_graph_file
