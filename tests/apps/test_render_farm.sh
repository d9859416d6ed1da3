# The recipes of docs/command-line.md: ranges rendered apart join, and ffmpeg takes the raw frames.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs parallel ffmpeg convert

small=("$gobo" render "$here/blocks.gltf" --size 48x27 --set shadows.size=256 --warmup 128)
mkdir whole parts
"${small[@]}" --frames 20:35 -o whole/%04d.png
PARALLEL_HOME=$PWD/parallel parallel --quote \
    "${small[@]}" --frames {} -o parts/%04d.png ::: 20:27 28:35

for name in whole/*; do
    worst=$(convert "$name" "parts/${name#*/}" -compose difference -composite -alpha off \
        -format '%[fx:round(maxima*255)]' info:)
    ((worst <= 1)) || fail "$name differs by $worst/255"
done
cmp whole/0027.png parts/0027.png || fail "the same frames after the same warm-up differ"
cmp -s whole/0020.png whole/0027.png && fail "nothing moves"

"${flat[@]}" --size 16x8 --frames 0:9 -o - |
    ffmpeg -v error -f rawvideo -pix_fmt rgba -s 16x8 -r 30 -i - -c:v ffv1 film.mkv
equal "$(ffmpeg -v error -i film.mkv -f rawvideo -pix_fmt rgba - | od -An -v -tu1 -w4 | uniq -c | xargs)" \
    "$((10 * 16 * 8)) 0 0 255 255"
