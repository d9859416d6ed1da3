#!/bin/bash
# What gobo check prints of a plugin, and of a folder of them.
. "$GOBO_SOURCE/tests/support/common.sh"

subject subject 1 sound >sound.so
quietly "$gobo" check sound.so --only description
says log "PASS  description"
says log "1 passed, 0 failed, 0 skipped"

echo text >text.so
"$gobo" check text.so >log 2>&1 && fail "text passed"
says log "0 passed, 1 failed, 11 skipped"

# The plugins of a folder can use each other.
mkdir -p folder/inner
subject subject 1 undeclared >folder/inner/subject.so
cp "$built/wrapper.so" folder/inner
"$gobo" check folder >log 2>&1 && fail "the folder passed"
says log "FAIL  folder/inner/subject.so: rendering and undeclared access: "
says log "task 'wrapper - inner' (subject)"
says log "0 passed, 2 failed"

# misused TEXT ARGUMENT...
misused() {
    local status=0
    "$gobo" check "${@:2}" >log 2>&1 || status=$?
    [ $status = 2 ] || fail "status $status from check ${*:2}"
    says log "$1"
}
misused "needs a plugin's file"
misused nothing sound.so --only nothing
