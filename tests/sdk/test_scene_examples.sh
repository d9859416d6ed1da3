#!/bin/bash
# The examples wind, planar_mirror and size_cull, as an install builds them, against formulas and
# against scenes that were bent or mirrored beforehand.
. "$GOBO_SOURCE/tests/support/common.sh"

prefix=$PWD/prefix
quietly cmake --install "$GOBO_BUILD" --prefix "$prefix"
examples=$prefix/share/gobo/examples
quietly cmake -S "$examples" -B examples "-DCMAKE_PREFIX_PATH=$prefix"
quietly cmake --build examples --target wind planar_mirror size_cull

check() {
    python3 "$GOBO_SOURCE/tests/sdk/scene_examples.py" "$@" || fail "$*"
}
check

# render NAME SCENE OPTION...: makes NAME.raw, with no jitter and no effect that depends on depth.
render() {
    "$prefix/bin/gobo" render "$2.gltf" --plugins examples --size 160x90 --warmup 0 --validate \
        --disable taa --disable ambient_occlusion --disable bounced_light --disable bloom \
        --set tonemap.auto_exposure=false --set tonemap.dither=false --set shadows.size=512 \
        "${@:3}" -o - >"$1.raw" 2>log || fail "$*: $(cat log)"
}

# ---- wind ----

wind=(--add wind --set wind.strength=1 --set wind.height=3 --set wind.period=4)
render swayed garden "${wind[@]}" --time 1
render bent bent
check garden swayed
# The scenes' bounds differ, so the shadow maps' texels do: allow half of a shadow's contrast.
check alike swayed bent 40 10

echo 'uniform sampler2D velocity;
      void main() { result_store(gobo_pixel(),
          vec4(gobo_from_srgb(0.5 + 8.0 * velocity_load(gobo_pixel()).xxx), 1)); }' >speed.glsl
render frames garden "${wind[@]}" --add speed.glsl --frames 0:1 --fps 2
tail -c $((160 * 90 * 4)) frames.raw >speed.raw
check velocity speed 0 0.5

# ---- planar_mirror ----

mirror=(--add planar_mirror --set "planar_mirror.normal=3,0,4" --set planar_mirror.tint=1)
render mirrored mirrored --eye 0,1,4 --target 0,1,0
render room room "${mirror[@]}" --set planar_mirror.size=30 --eye 0,1,4 --target 0,1,0
check alike room mirrored 4 40

# Floats are 2 apart here, so the mirror's centre, which is in the same plane, needs all its digits.
render far far_room "${mirror[@]}" --set planar_mirror.size=30 \
    --set planar_mirror.position=30000000.8,0,-0.6 --eye 30000000,1,4 --target 30000000,1,0
check alike far mirrored 4 40

# One that reflects nothing shows where it is. It lies in the plane of the wall's face.
render black garden --add planar_mirror --set planar_mirror.tint=0 --set planar_mirror.size=4,2 \
    --set planar_mirror.position=-4,2,-2.9
check black black 20 15 60 35

# ---- size_cull ----

culled=(--graph "$examples/size_cull/size_cull.json")
diff <(grep -v '"cull"' "${culled[1]}") <(grep -v '"cull"' "$prefix/share/gobo/graphs/default.json") ||
    fail "size_cull.json has drifted from the default graph"

# 136 objects are drawn by the CPU's lists, and 3,200 by the GPU's. Of either size, the picture
# holds 16 in a row, and 4 or 18 rows.
for crowd in few:4 many:18; do
    scene=${crowd%:*} cubes=$((16 * ${crowd#*:}))
    render default "$scene" --show scene.output
    render all "$scene" "${culled[@]}" --show scene.output --set cull.pixels=0
    cmp all.raw default.raw || fail "with no least size, $scene differs from the default graph's"
    check counts all $((cubes * 4)) $((cubes * 16))
    render large "$scene" "${culled[@]}" --show scene.output --set cull.pixels=3
    check counts large 0 $((cubes * 16))
done

# The second camera sees half of the columns, and the view shows what was kept for it.
render half many "${culled[@]}" --show scene.output --set cull.pixels=0 --wire cull.camera=camera:1
check counts half $((8 * 18 * 4)) $((8 * 18 * 16))

render leaning garden "${culled[@]}" "${wind[@]}" --time 1
cmp leaning.raw swayed.raw || fail "size_cull changes the picture of plants in the wind"

# At 90 degrees, a unit at distance d is 45 / d pixels: 2.25 for red, and 9 for green.
street=("${culled[@]}" --show scene.output --eye "0,0,0" --target "0,0,-1" --fov 90)
render street street "${street[@]}" --set cull.pixels=2.2
check counts street some 81 some
render street street "${street[@]}" --set cull.pixels=2.3
check counts street 0 81 some
render street street "${street[@]}" --set cull.pixels=100 --disable cull
check counts street some 81 some
