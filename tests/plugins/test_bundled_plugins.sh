#!/bin/bash
# Every bundled plugin passes gobo check: all of it with GOBO_TEST_FULL=1, which takes minutes in
# software, and otherwise the checks of its file and one run under validation.
. "$GOBO_SOURCE/tests/support/common.sh"

checks=(description exports "unique symbols" validation)
[ -z "${GOBO_TEST_FULL-}" ] || checks=("")
failed=0
for plugin in "$GOBO_BUILD"/lib/gobo/plugins/*.so; do
    for check in "${checks[@]}"; do
        if ! "$gobo" check "$plugin" ${check:+--only "$check"} >log 2>&1; then
            echo "$plugin:"
            grep -v ^PASS log
            failed=1
        fi
    done
done
exit $failed
