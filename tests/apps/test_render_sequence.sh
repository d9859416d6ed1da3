# Sequences: numbers and times, resuming, ending early, and watching.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq script convert

# The frames that the graph saw, as [NUMBER TIME].
frames() {
    "${flat[@]}" --add tint --set tint.log=true "$@" 2>&1 | grep -o '\[.*\]' | xargs
}

equal "$(frames -o a.png)" "[0 0 cut]"
equal "$(frames -o a.png --time 2 --warmup 2)" "[-2 2 cut] [-1 2] [0 2]"
equal "$(frames -o 'f%03d_100%%.png' --frames 4:5 --fps 8/2 --warmup 1)" "[3 0.75 cut] [4 1] [5 1.25]"
equal "$(echo f*)" "f004_100%.png f005_100%.png"

# Resuming keeps whole files, and redoes those that are missing, cut short or of another size.
for number in 1 2 3 4 6; do picture 1,2,3 r$number.png; done
head -c -20 r1.png >r5.png
picture 1,2,3 r7.png 2x1
equal "$(frames -o r%d.png --frames 0:7 --fps 1 --warmup 1 --resume)" \
    "[-1 -1 cut] [0 0] [4 4 cut] [5 5] [6 6] [7 7]"
equal "$(for number in {0..7}; do pixel r$number.png | cut -d' ' -f3; done | xargs)" \
    "255 3 3 3 3 255 3 255"
equal "$(frames -o r%d.png --frames 1:1 --fps 1 --depth 16 --resume)" "[1 1 cut]"
equal "$(frames -o r%d.png -o r%d.jpg --frames 2:2 --fps 1 --resume)" "[2 2 cut]"

# By default, the warm-up is the past that the tasks state.
equal "$(frames -o p%d.png --frames 8:8 --fps 4 --set tint.past=1,0.3)" "[5 1.25 cut] [6 1.5] [7 1.75] [8 2]"
equal "$(frames -o p%d.png --frames 2:2 --fps 1 --set tint.endless=true)" "[0 0 cut] [1 1] [2 2]"
# It reaches no further back than 16 frames before frame 0, in a whole run or in a part.
starts() { frames -o p%d.png --fps 8 --set tint.past=4,2 --frames "$1" | grep -oP '\[\K\S+(?= \S+ cut)' | xargs; }
equal "$(starts 0:0), $(starts 3:3), $(starts 5:5), $(starts -1:0)" "-16, -16, -15, -21 -16"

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

# A changed input or environment is drawn too, and the input's size is followed.
picture 10,20,30 photo.png
"$gobo" render --input photo.png --watch -o copy.png &
has_pixel() { [[ -e $1 && $(pixel "$1") == "$2" ]]; }
eventually has_pixel copy.png "10 20 30"
picture 40,50,60 photo.png 3x2
eventually has_pixel copy.png "40 50 60"
kill -INT $!
wait $!
equal "$(identify -format %wx%h copy.png)" 3x2

picture 255,0,0 sky.png 8x4
"$gobo" render "$here/blocks.gltf" --eye 0,9,0 --target 0,20,1 --size 2x2 --set shadows.size=256 \
    --warmup 0 --env sky.png --watch -o sky_view.png &
watching=$! # a process substitution changes $!
is_mostly() {
    local rgb
    [[ -e sky_view.png ]] && read -ra rgb < <(pixel sky_view.png) && ((rgb[$1] > rgb[2 - $1] + 30))
}
eventually is_mostly 0
picture 0,0,255 sky.png 8x4
eventually is_mostly 2
kill -INT $watching
wait $watching
