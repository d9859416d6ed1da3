#!/bin/bash
# Runs the Windows install of $GOBO_WINDOWS under Wine, against the Linux build. .ci/windows calls it.
. "$GOBO_SOURCE/tests/support/common.sh"
export LC_ALL=C.UTF-8 WINEPREFIX=$GOBO_WINDOWS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill || true' EXIT
quietly wineboot --init

# Every path has letters that no ANSI code page holds together.
name="Gobø 光 ж"
cp -r "$GOBO_WINDOWS/install" "$name"
exe=(wine "$name/bin/gobo.exe")

# as_raw PICTURE SIZE
as_raw() {
    "$gobo" render --graph image --input source="$1" --size "$2" -o -
}

echo "-- the volumetric demo"
quietly "${exe[@]}" render --size 320x180 --warmup 3 -o "$name.png"
"$gobo" render --size 320x180 --warmup 3 -o - >linux.raw
as_raw "$name.png" 320x180 >windows.raw
(($(od -An -v -tx4 -w4 windows.raw | sort -u | wc -l) > 1000)) || fail "the picture is plain"
[ "$(wc -c <linux.raw)" = "$(wc -c <windows.raw)" ] || fail "the pictures differ in size"
# The two C libraries round sines differently, which can move an edge across a sample.
paste <(od -An -v -tu1 -w1 linux.raw) <(od -An -v -tu1 -w1 windows.raw) | awk '
    {d = $1 > $2 ? $1 - $2 : $2 - $1; same += d == 0; off += d > 1; if (d > most) most = d}
    END {printf "%.2f%% of its values equal those of Linux, and the rest are within %d/255\n",
             100 * same / NR, most
         exit off > NR / 1000}' || fail "the pictures do not match"

echo "-- paths and pipes"
long=$name
for _ in 1 2 3 4 5 6; do long+=/a-folder-with-a-long-name-to-get-past-the-old-limit; done
mkdir -p "$long"
cp "$name.png" "$long/入.png"
quietly "${exe[@]}" render --graph image --input "source=${long//\//\\}\\入.png" --size 320x180 \
    -o "$long/出.png"
as_raw "$long/出.png" 320x180 | cmp - windows.raw
"${exe[@]}" render --graph image --input "source=$name.png" --size 320x180 -o - | cmp - windows.raw
"${exe[@]}" render "無.glb" -o out.png 2>log && fail "it rendered a file that is not there"
says log "無.glb"

echo "-- each format of picture"
convert "$name.png" -resize 32x18! small.png
for format in webp tif hdr jpg; do convert small.png "small.$format"; done
quietly "${exe[@]}" render --graph image --input source=small.png -o small.exr
for file in small.{webp,tif,hdr,jpg,exr}; do
    "${exe[@]}" render --graph image --input "source=$file" -o - >small.raw
    as_raw "$file" 32x18 | cmp - small.raw || fail "$file is read differently"
done

echo "-- batches, and no video"
printf '\032\r\n\377\n\032\001\377' >frames.raw
"${exe[@]}" render --input - --size 1x1 -o "枠%d.png" -o - <frames.raw | cmp - frames.raw
mkdir "束"
cp 枠?.png "束"
quietly "${exe[@]}" render --input "束" -o "済"
"${exe[@]}" render --input "済\\枠%d.png" -o - | cmp - frames.raw
"${exe[@]}" render --input "枠%d.png" -o out.mp4 2>log && fail "it wrote a video"
says log "has no FFmpeg"

echo "-- an effect file, compiled in process"
echo 'void mainImage(out vec4 color, vec2 at) { color = vec4(1, 0, 1, 1); }' >"$name.glsl"
pixel=$("${exe[@]}" render --input small.png --add "$name.glsl" --size 1x1 -o - | od -An -tu1 | xargs)
[ "$pixel" = "255 0 255 255" ] || fail "the effect gave $pixel"

echo "-- a scene's folder"
mkdir model
echo '{"asset": {"version": "2.0"}, "buffers": [{"uri": "..\\small.raw", "byteLength": 36}],
       "bufferViews": [{"buffer": 0, "byteLength": 36}], "nodes": [{"mesh": 0}],
       "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}],
       "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}' >model/a.gltf
"${exe[@]}" graph model/a.gltf >log 2>&1 && fail "it read outside the scene's folder"
says log "--allow"
quietly "${exe[@]}" graph model/a.gltf --allow .

echo "-- plugins, built against the install"
quietly cmake -S "$GOBO_SOURCE/tests/renderer/plugins" -B markers -G Ninja \
    --toolchain "$GOBO_SOURCE/cmake/mingw-w64.cmake" -DCMAKE_FIND_ROOT_PATH="$GOBO_WINDOWS/install"
quietly cmake --build markers
quietly "${exe[@]}" check markers/marker_1.dll
"${exe[@]}" check markers/marker_3.dll --only swap >log 2>&1 && fail "a crash passed the check"
says log "crashed (illegal instruction)"
quietly "${exe[@]}" new sepia
[ -s sepia/sepia.c ] || fail "gobo new made no project"

echo "-- hot swaps"
plugin=$name/plugins/marker.dll
mkdir "$name/plugins"
cp markers/marker_1.dll "$plugin"
marker=(render --graph image --input source=small.png --add marker --plugins "$name/plugins" --size 2x2)
"${exe[@]}" "${marker[@]}" --watch --stats stats.json -o watched.png >watch.log 2>&1 &
host=$!

count_is() {
    grep -Eq "\"swaps_$1\": *$2\\b" stats.json
}

# The marker's green is its version / 8, which sRGB makes 99 for 1 and 137 for 2.
green_is() {
    [ "$(as_raw watched.png 2x2 | od -An -tu1 -j1 -N1 | xargs)" = "$1" ]
}

await $host count_is accepted 0
await $host green_is 99
cp markers/marker_2.dll "$plugin"
await $host count_is accepted 1
await $host green_is 137

head -c 3000 markers/marker_1.dll >"$plugin"
await $host count_is refused 1
says watch.log "cut short"
truncate -s "$(wc -c <markers/marker_1.dll)" "$plugin"
await $host count_is refused 2
says watch.log "unwritten zeros"
cp markers/marker_3.dll "$plugin"
await $host count_is refused 3
says watch.log "crashed (illegal instruction)"
green_is 137 || fail "the old version did not go on"

cp markers/marker_1.dll "$plugin"
await $host count_is accepted 2
await $host green_is 99
kill -INT $host
wait $host || true

cp markers/marker_3.dll "$plugin"
WINEDLLOVERRIDES+=";winedbg.exe=" "${exe[@]}" "${marker[@]}" -o out.png 2>log &&
    fail "the crash went unnoticed"
says log "marker.dll"
echo "passed"
