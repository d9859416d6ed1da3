# In ffmpeg and melt, an effect gives the pictures that gobo render does.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs ffmpeg melt
export FREI0R_PATH=$GOBO_BUILD/lib/frei0r-1 GOBO_PLUGIN_PATH=$tint_1
cp "$here"/frei0r/*.{fs,glsl} .

# A sanitizer's library has to be in a process from the start.
sanitizer=$(ldd "$FREI0R_PATH/gobo.so" | awk '/libasan/ { print $3 }')
host() {
    LD_PRELOAD="$sanitizer ${LD_PRELOAD-}" ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
        "$@" </dev/null 2>log || fail "$*: $(cat log)"
}

alike() {
    local most
    equal "$(stat -c %s "$1")" "$(stat -c %s "$2")"
    most=$(paste <(od -An -v -tu1 -w1 "$1") <(od -An -v -tu1 -w1 "$2") |
        awk '{ d = $1 > $2 ? $1 - $2 : $2 - $1; if (d > m) m = d } END { print NR ? m + 0 : 255 }')
    ((most <= 1)) || fail "$1 and $2 differ by $most: $(cat log)"
}

# expect FILE OPTION...: what gobo render makes of $input, or else of a.png.
expect() {
    "$gobo" render -q --input "${input-a.png}" --fps 25 "${@:2}" -o - >"$1"
}

convert -size 64x8 -seed 1 xc: +noise Random -depth 8 -strip PNG24:a.png
convert -size 64x8 gradient:red-blue -depth 8 -strip PNG24:b.png
expect plain.raw --frames 0:5
expect clock.raw --frames 0:5 --add clock.fs --set clock.gain=0.5
expect later.raw --frames 10:12 --add clock.fs --set clock.gain=0.5

# filter GRAPH [FRAMES]: makes out.raw.
filter() {
    host ffmpeg -v error -y -loop 1 -framerate 25 -i "${input-a.png}" -vf "$1" -frames:v "${2-6}" \
        -vsync passthrough -f rawvideo -pix_fmt rgba out.raw
}

filter 'frei0r=gobo:clock.fs|gain=0.5'
alike out.raw clock.raw
equal "$(cat log)" ""
filter 'trim=start_frame=10,frei0r=gobo:clock.fs||25|gain|0.375' 3
alike out.raw later.raw

# At most widths, FFmpeg 5 pads the rows and loses the time.
convert a.png -crop 38x7+0+0 +repage PNG24:narrow.png
input=narrow.png expect narrow.raw --frames 0:5 --add clock.fs
input=narrow.png filter 'frei0r=gobo:clock.fs'
alike out.raw narrow.raw

# A task type, and then a graph, on one device.
echo '{"gobo": 1, "textures": {"source": {}}, "output": "fx.output", "tasks": [{"name": "fx",
    "type": "isf", "inputs": {"source": "source"}, "params": {"file": "clock.fs"}}]}' >graph.json
expect graded.raw --add color_grade --set color_grade.saturation=0.3 -o a2.png
"$gobo" render -q --input a2.png --graph graph.json --set fx.opacity=0.5 --fps 25 --frames 0:5 -o - >both.raw
filter 'frei0r=gobo:color_grade|saturation=0.3,frei0r=gobo:graph.json|fx.opacity=0.5'
alike out.raw both.raw

# passes_through PARAMETERS CAUSE
passes_through() {
    filter "frei0r=gobo:$1"
    alike out.raw plain.raw
    equal "$(grep -c 'passes through' log)" 1
    grep -qF -- "$2" log || fail "no '$2' in: $(cat log)"
}

sed 's/color.r/colour.r/' clock.fs >broken.fs
passes_through broken.fs "broken.fs:12"
passes_through color_grad "did you mean 'color_grade'"
passes_through 'clock.fs|gian=1' "gian"
VK_ICD_FILENAMES=none VK_DRIVER_FILES=none passes_through clock.fs "no Vulkan driver"

# mlt ARGUMENT...: makes out.raw.
printf '%s\n' width=64 height=8 frame_rate_num=25 frame_rate_den=1 progressive=1 colorspace=709 \
    description=test sample_aspect_{num,den}=1 display_aspect_num=8 display_aspect_den=1 >profile
# On a busy machine, melt 7.12 now and then writes no frame at all, even with no filter, and may
# then wait for ever. Only such a run is tried again.
mlt() {
    local status
    for _ in 1 2 3 4; do
        rm -f out.raw
        status=0
        (host timeout -s KILL 60 melt -quiet -profile ./profile "$@" -consumer avformat:out.raw f=rawvideo \
            vcodec=rawvideo pix_fmt=rgba mlt_image_format=rgba an=1 real_time=-"${threads-1}") || status=$?
        [[ ! -s out.raw ]] || break
    done
    return $status
}

mlt avformat:a.png length=20 out=5 -filter frei0r.gobo effect=clock.fs settings=gain:0.5
alike out.raw clock.raw
# On several threads, MLT 7.12's producers now and then give a picture that they have not filled
# yet, so this effect reads none of it. test_frei0r_calls sends pictures from several threads.
sed 's/IMG_NORM_PIXEL(.*;/vec4(0.4, 0.0, 0.0, 1.0);/' clock.fs >blind.fs
expect blind.raw --frames 0:5 --add blind.fs --set blind.gain=0.5
threads=3 mlt color:blue length=20 out=5 -filter frei0r.gobo effect=blind.fs fps=25 name1=gain value1=0.375
alike out.raw blind.raw

mlt avformat:a.png length=20 out=4 -track avformat:b.png length=20 out=4 \
    -transition frei0r.gobo_transition a_track=0 b_track=1 in=0 out=4 effect=fade.glsl 'progress=0=0;4=1'
for progress in 0 0.25 0.5 0.75 1; do
    expect step.raw --input next=b.png --add fade.glsl --wire fade.to=next --set fade.progress=$progress
    cat step.raw
done >fade.raw
alike out.raw fade.raw

# The plugins of an install that has been moved find the rest of it.
cmake --install "$GOBO_BUILD/host/apps/frei0r" --prefix "$PWD/first" >log
cp -a "$GOBO_BUILD"/lib/libgobo.so* first/lib
ln -s "$GOBO_BUILD/lib/gobo/plugins" first/lib/gobo
mv first "moved here"
FREI0R_PATH="$PWD/moved here/lib/frei0r-1" filter 'frei0r=gobo:clock.fs|gain=0.5'
alike out.raw clock.raw
