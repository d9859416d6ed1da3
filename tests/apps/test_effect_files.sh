# Effect files on the command line: --add, --wire, generators, gobo list FILE and gobo check FOLDER.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq convert identify

mkdir -p "set/more @ depth" set/.hidden
effect() { echo "${3-} void main() { result_store(gobo_pixel(), $2); }" >"$1"; }
effect "set/my.turn@2x.glsl" 'source_load(gobo_pixel()).bgra * gain' $'uniform float gain = 1.0;\n'
picture 255,0,0 red.png
picture 0,255,0 green.png
on_red=("$gobo" render --input red.png -o -)

# Linear 0.5 is 188 in sRGB.
equal "$("${on_red[@]}" --add set/my.turn@2x.glsl | bytes)" "0 0 255 255"
equal "$("${on_red[@]}" --add set/my.turn@2x.glsl --add set/my.turn@2x.glsl@before_tonemap \
    --set my.turn@2x_2.gain=0.5 | bytes | cut -d' ' -f1-3)" "188 0 0"
equal "$("${on_red[@]}" --input other=green.png --add set/my.turn@2x.glsl \
    --wire my.turn@2x.source=other | bytes)" "0 255 0 255"
refused 1 "absent" "${on_red[@]}" --add blur --wire blur.source=absent
refused 1 "did you mean 'blur'?" "${on_red[@]}" --add blur --wire blru.source=source
refused 2 "TASK.PORT=SOURCE" "${on_red[@]}" --wire source=other
refused 1 "there is no file absent.glsl" "${on_red[@]}" --add absent.glsl
refused 1 "no task type opens it" "${on_red[@]}" --add red.png
refused 1 "--plugins" "${on_red[@]}" --add "$tint_1/tint.so"
mkdir tint # as `gobo new tint` would make
equal "$("${on_red[@]}" --plugins "$tint_2" --add tint --set tint.amount=1 | bytes)" "0 255 0 255"

# An effect that reads no picture runs alone, and one that does gets the demo.
echo 'void mainImage(out vec4 o, in vec2 p) { o = vec4(0.2, 0.4, 0.6, 1); }' >"set/more @ depth/plain.glsl"
equal "$("$gobo" render --add "set/more @ depth/plain.glsl" --size 1x1 --stats stats.json -o - | bytes)" \
    "51 102 153 255"
equal "$(jq '[.passes[] | select(.task == "tonemap")] | length' stats.json)" 0
"$gobo" graph --add set/my.turn@2x.glsl --size 8x8 | grep tonemap >/dev/null || fail "no demo"

echo '/*{}*/ void main() { gl_FragColor = vec4(0.2, 0.4, 1.0, 0.6); }' >clear.fs
equal "$("$gobo" render --add clear.fs --size 1x1 -o - | bytes)" "51 102 255 153"

# Translucent colour stays as it is under a tone curve that is off, and under scaling.
convert -size 1x1 'xc:rgba(200,100,50,0.6)' 'xc:rgba(0,255,0,0)' +append -depth 8 -strip PNG32:edge.png
for fusion in --quiet --no-fuse; do
    equal "$("$gobo" render --input edge.png --add tonemap --disable tonemap $fusion --validate -o - |
        head -c 4 | bytes)" "200 100 50 153"
done
equal "$("$gobo" render --input edge.png --size 1x1 -o - | head -c 3 | bytes)" "200 100 50"

# A shader can write both a buffer and the picture.
echo 'layout(std430, binding = 0) buffer Count { uint frames; };
      void main() { result_store(gobo_pixel(), vec4(0, ++frames > 1u, 0, 1)); }' >count.comp
equal "$("${on_red[@]}" --add count.comp --frames 0:1 --warmup 0 --validate | bytes)" "0 0 0 255 0 255 0 255"
equal "$("${on_red[@]}" --add count.comp --disable count --validate | bytes)" "255 0 0 255"

# A picture's own name may hold an =.
cp red.png w=green.png
for input in w=green.png ./w=green.png other=w=green.png; do
    equal "$("$gobo" render --input $input -o - | bytes)" "255 0 0 255"
done

# An input keeps its own size.
picture 0,0,0 small.png 3x2
effect size.glsl 'vec4(source_size().x == 3 && source_size().y == 2)'
equal "$("$gobo" render --input small.png --add size.glsl --size 12x8 -o - | bytes | cut -d' ' -f1)" 255

equal "$("$gobo" list set/my.turn@2x.glsl --json |
    jq -c '.[0] | [.task, (.params[] | select(.name == "gain") | .type), .ports[0].name]')" \
    '["my.turn@2x","float","source"]'
"$gobo" list set/my.turn@2x.glsl | grep "^    gain" >/dev/null || fail "the list lacks the parameter"

effect set/broken.glsl nonsense
effect set/.hidden/broken.glsl nonsense
echo notes >set/README.txt
ln -s .. "set/more @ depth/up"
status=0
"$gobo" check set/ --size 8x6 --validate -o sheets >lines.txt || status=$?
equal $status 1
equal "$(cut -d: -f1 lines.txt)" "FAIL  set/broken.glsl
PASS  set/more @ depth/plain.glsl
PASS  set/my.turn@2x.glsl
2 passed, 1 failed"
grep -q "broken.glsl:1.*nonsense" lines.txt || fail "no reason in: $(cat lines.txt)"
equal "$(pixel "sheets/more @ depth-plain.glsl.png")" "51 102 153"
equal "$("$gobo" check set --only plain --quiet)" "1 passed, 0 failed"
equal "$("$gobo" check set/my.turn@2x.glsl | tail -1)" "1 passed, 0 failed"
refused 1 "holds no plugin or effect" "$gobo" check tint
refused 1 "no such file" "$gobo" check absent
refused 1 "--input source=FILE" "$gobo" render --graph image -o black.png
