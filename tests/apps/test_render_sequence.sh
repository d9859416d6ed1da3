# Sequences: numbers and times, resuming, ending early, and watching.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq script

# The frames that the graph saw, as [NUMBER TIME].
frames() {
    "${flat[@]}" --add tint --set tint.log=true "$@" 2>&1 | grep -o '\[.*\]' | xargs
}

equal "$(frames -o a.png)" "[0 0 cut]"
equal "$(frames -o a.png --time 2 --warmup 2)" "[-2 2 cut] [-1 2] [0 2]"
equal "$(frames -o 'f%03d_100%%.png' --frames 4:5 --fps 8/2 --warmup 1)" "[3 0.75 cut] [4 1] [5 1.25]"
equal "$(echo f*)" "f004_100%.png f005_100%.png"

for number in 1 2 3 4 6; do echo old >r$number.png; done
equal "$(frames -o r%d.png --frames 0:7 --fps 1 --warmup 1 --resume)" \
    "[-1 -1 cut] [0 0] [4 4 cut] [5 5] [6 6] [7 7]"
equal "$(grep -L old r?.png | xargs)" "r0.png r5.png r7.png"

{ "${flat[@]}" --size 64x64 --frames 0:1000000 -o - 2>pipe.txt || echo $? >status.txt; } | head -c 1 >/dev/null
equal "$(cat status.txt pipe.txt)" $'1\ngobo: cannot write to standard output: Broken pipe'

trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
mkdir long
"${flat[@]}" --frames 0:1000000 -o long/%d.png 2>interrupt.txt &
eventually test -e long/20.png
kill -INT $!
wait $! && fail "an interrupted sequence succeeded"
grep -q "interrupted before frame" interrupt.txt || fail "$(cat interrupt.txt)"
equal "$(find long -type f -exec cksum {} + | cut -d' ' -f1,2 | uniq | wc -l)" 1

# A terminal shows progress.
SHELL=$BASH script -qfc "exec $(printf '%q ' "${flat[@]}" --frames 0:1000000 -o long/%d.png)" terminal.txt \
    </dev/null >/dev/null 2>&1 &
eventually grep -qsE 'frame [0-9]+ +[0-9]+% +[0-9.]+ frames/s +[0-9:]+ left' terminal.txt
kill $!
wait

# An edit of the graph file is drawn with the command line's edits on top; a broken one is not.
"${flat[@]}" --set back.color=0,1,0 --add tint --set tint.amount=0.5 -o expected.png
cp "$here/flat.json" live.json
"${flat[@]}" --graph live.json --add tint --set tint.amount=0.5 --watch --stats stats.json -o live.png &
eventually test -e stats.json
sed -i 's/0, 0, 1, 1/0, 1, 0, 1/' live.json
eventually cmp -s live.png expected.png
echo '{' >live.json
refusals() { (($(jq .swaps_refused stats.json) == 1)); }
eventually refusals
kill -INT $!
wait $!
cmp live.png expected.png
