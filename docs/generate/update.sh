#!/bin/bash
# Writes docs/tasks.md from the plugins' own tables, after building them in build/.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --build build --target gobo_cli plugins/all task_reference
GOBO_PLUGIN_PATH='' build/bin/gobo list --json | build/tools/task_reference docs > build/tasks.md
mv build/tasks.md docs/tasks.md
