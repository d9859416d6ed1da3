#!/bin/bash
# docs/tasks.md is what the plugins' tables give today.
set -euo pipefail
[ -e "$GOBO_BUILD/lib/gobo/plugins/inspector.so" ] || { echo "skipped: no inspector" && exit 77; }
"$GOBO_BUILD/bin/gobo" list --json | "$GOBO_BUILD/tools/task_reference" "$GOBO_SOURCE/docs" >tasks.md
diff "$GOBO_SOURCE/docs/tasks.md" tasks.md || { echo "run docs/generate/update.sh" && exit 1; }
