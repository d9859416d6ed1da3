# gobo render --watch outlives every way in which a plugin can fail, and a lost device.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq addr2line
mkdir temporary
export TMPDIR=$PWD/temporary
trap '(($? == 0)) || cat log.txt; kill $(jobs -p) 2>/dev/null || true' EXIT
use_frail_device

cp "$here/flat.json" graph.json
run=("$gobo" render "$here/blocks.gltf" --graph graph.json --size 1x1 --plugins plugins --add fickle
    --frames 50 --warmup 0 --hang-limit 1 --watch --stats stats.json -o -)
# Red is the version / 8, in sRGB. With the task off, the picture is blue. The last has red and
# green exchanged.
pixels=("0 0 255 255" "99 255 0 255" "137 255 0 255" "165 255 0 255" "255 165 0 255")

is_after() {
    kill -0 "$host" 2>/dev/null || fail "the run has ended"
    [[ $(jq .recoveries stats.json 2>/dev/null) == "$1" && $(tail -c 4 out.raw | bytes) == "${pixels[$2]}" ]]
}

# shows RECOVERIES VERSION
shows() {
    eventually is_after "$@"
}

# blames CAUSE COMMENT: the last message has the cause, and the line with that comment.
blames() {
    local line message
    line=$(grep -n "/\* $2 \*/" "$here/fickle.c" | cut -d: -f1)
    message=$(grep "the plugin 'fickle'" log.txt | tail -n 1)
    [[ $message == "gobo: $1 in the plugin 'fickle' ($PWD/plugins/fickle.so), task 'fickle', pass 'fickle'"* &&
        $message == *"/fickle.c:$line" ]] || fail "for line $line, the message is: $message"
}

# With no good version the task is off, and other files are still followed.
fickle 1 fault_late
"${run[@]}" >out.raw 2>log.txt &
host=$!
shows 1 0
blames SIGSEGV fault
fickle 1 sound
shows 1 1
fickle 2 sound
shows 1 2

recoveries=1
for case in "jump:SIGSEGV:jump" "overflow:SIGSEGV (stack overflow):overflow" \
    "quit:exit(0) was called:quit" "wait:a call hung for 1 s:wait" "thread:SIGABRT:thread" deep; do
    IFS=: read -r how cause comment <<<"$case"
    fickle 3 "${how}_late"
    shows $((++recoveries)) 2
    [[ -z $cause ]] || blames "$cause" "$comment"
done

touch lose
echo >>graph.json
shows $((++recoveries)) 2
grep -q "the GPU was lost" log.txt || fail "no word of the device"

# The graph's file is broken at the time of a crash, and the last good graph comes back.
echo '{' >graph.json
eventually grep -q "refused graph.json" log.txt
fickle 3 fault_late
shows $((++recoveries)) 2
fickle 3 sound
shows $recoveries 3

# So is a shader, which is passed through until it is mended.
shader() { echo "void main() { result_store(gobo_pixel(), $1); }" >turn.glsl; }
shader 'source_load(gobo_pixel()).grba'
jq '.tasks += [{"name": "turn", "type": "shader", "stage": "after_tonemap", "priority": 9999,
               "params": {"file": "turn.glsl"}}]' "$here/flat.json" >graph.json
shows $recoveries 4
shader nonsense
eventually grep -q "refused.*turn.glsl" log.txt
fickle 2 fault_late
shows $((++recoveries)) 3
grep -q "'turn' is passed through.*nonsense" log.txt || fail "no word of the shader"
fickle 1 sound
shows $recoveries 1
fickle 3 sound
shows $recoveries 3
shader 'source_load(gobo_pixel()).grba'
shows $recoveries 4
kill -INT $host
wait $host
equal "$(ls temporary)" ""
cp "$here/flat.json" graph.json

# A task that is off is still built, so a plugin that fails there is left out.
fickle 1 overflow_record
rm stats.json
"${run[@]}" >out.raw 2>log.txt &
host=$!
shows 2 0
grep -q "stack overflow.*during .record." log.txt || fail "no word of the build"
fickle 2 sound
shows 2 2
kill -INT $host
wait $host

# A failure that nothing mends ends the run.
echo always >lose
status=0
"${run[@]}" >out.raw 2>log.txt || status=$?
equal $status 1
grep -q "giving up" log.txt || fail "no last word"
rm lose

fickle 1 fault_late
refused 1 "SIGSEGV in the plugin 'fickle'" "${run[@]}" --no-recover

if ! gdb -batch -ex run -ex quit --args true 2>&1 | grep -q "exited normally"; then
    echo "skipped the breakpoint: gdb cannot run programs here"
    exit 0
fi
gdb -batch -nx -ex run -ex "frame 0" -ex kill --args "${run[@]}" >log.txt 2>&1
grep -q "received signal SIGSEGV" log.txt && grep -q "^#0 .* at .*fickle.c:" log.txt ||
    fail "the debugger did not stop in the plugin"
