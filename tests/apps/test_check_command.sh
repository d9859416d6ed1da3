#!/bin/bash
# gobo check passes a sound plugin, and each of its checks has a faulty plugin that fails it.
. "$GOBO_SOURCE/tests/support/common.sh"

subject subject 1 sound >sound.so
quietly "$gobo" check sound.so
says log "12 passed, 0 failed, 0 skipped"

# fails LIBRARY TRAIT CHECK WORDS
fails() {
    subject "$1" 1 "$2" >faulty.so
    local status=0
    "$gobo" check faulty.so --only "$3" >log 2>&1 || status=$?
    [ $status = 1 ] || fail "$1 with $2 gave status $status: $(cat log)"
    grep -q "^FAIL  [a-z ]*$3" log || fail "$1 with $2 did not fail $3: $(cat log)"
    says log "$4"
}

fails subject undocumented description "parameter 'gain' has no \`doc\`"
fails exporting sound exports "also exports 'subject_helper'"
fails unique sound "unique symbols" "is a unique symbol"
fails static_tls sound "unique symbols" "uses static TLS"
fails subject undeclared "undeclared access" "aside"
fails subject crash_frame "undeclared access" "in the plugin 'subject'"
fails subject shares_gain "two instances" "a second instance changes"
fails subject counts_records "repeated record" "how often \`record\` ran"
fails subject keeps_size resize "a size that it had before"
fails subject no_pass_through "disabled passes" "blank while it is disabled"
fails subject divides "parameter extremes" "with gain=0"
fails subject global_frames swap "changes its picture"
fails subject leaks_textures leaks "pile up"
if grep -q "^GOBO_SANITIZE:STRING=$" "$GOBO_BUILD/CMakeCache.txt"; then
    fails subject leaks_memory leaks "the heap grows with each instance"
else
    echo "skipped the leak of memory: a sanitizer's heap is not counted"
fi
fails subject leaks_vulkan "Vulkan validation" "VkFence"

# What does not load is tried once.
subject subject 1 crash_constructor >crashing.so
echo text >text.so
for file in crashing.so text.so; do
    "$gobo" check $file >log 2>&1 && fail "$file passed"
    says log "0 passed, 1 failed, 11 skipped"
done

# So is what does not render. A folder stands for its plugins, which can use each other.
mkdir folder
subject subject 1 undeclared >folder/subject.so
cp "$built/wrapper.so" folder
"$gobo" check folder >log 2>&1 && fail "the folder passed"
says log "task 'subject' (subject)"
says log "task 'wrapper - inner' (subject)"
says log "6 passed, 2 failed, 16 skipped"

"$gobo" check >log 2>&1 || [ $? = 2 ] || fail "no file is wrong usage"
says log "needs a plugin's file"
