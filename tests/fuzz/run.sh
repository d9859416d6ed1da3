#!/bin/bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Fuzzes each target with libFuzzer under ASan and UBSan. It needs clang and libclang-rt-dev.
# The corpus and any failing input stay in build-fuzz/corpus.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$source/build-fuzz
seconds=${1:-60}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(fuzz_gltf fuzz_graph_file fuzz_journal fuzz_options fuzz_picture)

flags="-O1 -g -fsanitize=address,fuzzer-no-link"
CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags cmake -S "$source" -B "$build" \
    -DCMAKE_BUILD_TYPE=None -DGOBO_FUZZ=ON -DGOBO_SANITIZE=address,undefined > /dev/null
cmake --build "$build" --parallel "$(nproc)" --target "${targets[@]}" \
    test_scene_{animation,broken,geometry,materials,nodes} test_{exr,tiff,picture_tags}

mkdir -p "$build/corpus"
cd "$build/corpus"
bash "$source/tests/fuzz/seeds.sh" "$build"
for target in "${targets[@]}"; do
    "$build/bin/$target" -max_total_time="$seconds" -max_len=8192 -timeout=30 \
        -artifact_prefix="$target-" "$target"
done
