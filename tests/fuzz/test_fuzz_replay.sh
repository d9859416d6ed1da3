#!/bin/bash
# The same mutations of the same inputs each time.
set -eu
bash "$GOBO_SOURCE/tests/fuzz/seeds.sh" "$GOBO_BUILD"
"$GOBO_BUILD/bin/fuzz_gltf" -runs=10000 fuzz_gltf
"$GOBO_BUILD/bin/fuzz_graph_file" -runs=2000 fuzz_graph_file
"$GOBO_BUILD/bin/fuzz_journal" -runs=200 fuzz_journal
"$GOBO_BUILD/bin/fuzz_options" -runs=20000 fuzz_options
"$GOBO_BUILD/bin/fuzz_picture" -runs=4000 fuzz_picture
