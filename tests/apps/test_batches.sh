# Numbered pictures, folders and raw frames as --input.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs convert
logged=(--plugins "$tint_1" --add tint --set tint.log=true)

# Numbered pictures keep their numbers, and a second input keeps in step.
for number in 7 8 9 10; do
    picture $number,0,0 "v2 $(printf %02d $number).png"
done
picture 0,0,1 b0.png
picture 0,0,2 b1.png
picture 99,0,0 "v2 8.png"
"$gobo" render --input 'v2 %02d.png' "${logged[@]}" --fps 10 -o out%d.png -o - 2>log.txt >raw
equal "$(grep -o '\[.*\]' log.txt | xargs)" "[7 0.7 cut] [8 0.8] [9 0.9] [10 1]"
equal "$(bytes <raw)" "7 0 0 255 8 0 0 255 9 0 0 255 10 0 0 255"
equal "$(pixel out10.png)" "10 0 0"
cat >sum.json <<'END'
{"gobo": 1, "textures": {"sum": {}}, "output": "mix.output", "tasks": [
  {"name": "base", "type": "copy", "inputs": {"source": "a", "target": "sum"}},
  {"name": "mix", "type": "blend", "inputs": {"source": "b", "target": "base.output"},
   "params": {"mode": "add"}}]}
END
equal "$("$gobo" render --graph sum.json --input 'a=v2 %02d.png' --input b=b%d.png --frames 7:9 \
    -o - | bytes)" "7 0 1 255 8 0 2 255 9 0 2 255"
rm "v2 08.png"
refused 1 "v2 08.png is missing" "$gobo" render --input 'v2 %02d.png' -o gap%d.png
equal "$("$gobo" render --input 'v2 %02d.png' --frames 10 -o - | bytes)" "10 0 0 255"
refused 1 "no file is named like" "$gobo" render --input none%d.png -o gap%d.png
refused 1 "one place for the number" "$gobo" render --input b%d.png -o gap%d.png -o gap.png

# Raw frames.
printf '\001\002\003\377\011\010\007\200' >frames
"$gobo" render --input - --size 1x1 -o - --validate <frames | cmp - frames
equal "$("$gobo" render --input - --input-size 1x1 --size 2x1 --frames 1 -o - <frames | bytes)" \
    "9 8 7 128 9 8 7 128"
refused 1 "ends within frame 0, after 8 of the 12" "$gobo" render --input - --size 3x1 -o - <frames
refused 2 "needs --size" "$gobo" render --input - -o a%d.png

# A folder of mixed sizes and formats, whose first and a later file are damaged.
mkdir in in/below
echo damaged | tee in/a.png in/d.jpg in/notes.txt >in/.hidden.png
picture 10,20,30 "in/b é.PNG" 3x2
picture 40,50,60 in/c.png 1x5
picture 70,80,90 in/e.png 1x5
convert -size 2x2 'xc:rgb(1,2,3)' in/c.tif
convert -size 2x2 'xc:rgb(4,5,6)' in/f.tif
! "$gobo" render --input in -o out -o 'jpeg/%s_small.jpg' --validate 2>log.txt || fail "status 0"
equal "$(grep -o 'in/.\.[a-z]*:\|2 of 7 pictures failed' log.txt | xargs)" \
    "in/a.png: in/d.jpg: 2 of 7 pictures failed"
equal "$(identify -format '%f %wx%h %[pixel:p{0,0}];' out/*)" "b é.PNG 3x2 srgba(10,20,30,1);\
c.png 1x5 srgba(40,50,60,1);c.tif.png 2x2 srgba(1,2,3,1);e.png 1x5 srgba(70,80,90,1);\
f.png 2x2 srgba(4,5,6,1);"
[[ -s jpeg/f_small.jpg ]] || fail "found only: $(ls jpeg)"

# Nothing of one picture stays in an effect for the next.
rm in/{a.png,c.tif,d.jpg} out/e.png
cat >trail.fs <<'END'
/*{"ISFVSN": "2", "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}],
   "PASSES": [{"TARGET": "trail", "PERSISTENT": true}]}*/
void main() { gl_FragColor = max(IMG_THIS_PIXEL(inputImage), IMG_THIS_PIXEL(trail)); }
END
picture 200,0,0 in/c.png 1x5
"$gobo" render --input in/ --add trail.fs --show trail.output -o trails -q --validate
equal "$(pixel trails/e.png) $(pixel trails/f.png)" "70 80 90 4 5 6"

"$gobo" render --input in --resume -o out -q
equal "$(pixel out/c.png) $(pixel out/e.png)" "40 50 60 70 80 90"
refused 1 "which this run reads" "$gobo" render --input in -o in -q
refused 2 "names a folder" "$gobo" render --input in -o one.png
refused 2 "there is no folder inn" "$gobo" render --input inn -o out
