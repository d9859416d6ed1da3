#!/bin/bash
# The Vulkan layer on a mock display: formats, several swapchains and devices, and giving up.
source "$GOBO_SOURCE/tests/apps/common.sh"
export VK_LAYER_PATH=$GOBO_BUILD/bin:${VK_LAYER_PATH-/usr/share/vulkan/explicit_layer.d}
presenter=$GOBO_BUILD/bin/layer_presenter
mkdir "it's é" elsewhere
halve="it's é/halve.glsl"
cp "$here/layer/halve.glsl" "$halve"

# presents TEXELS MESSAGE COMMAND...: it prints those, and says that one thing or nothing.
presents() {
    "${@:3}" >stdout.txt 2>stderr.txt || fail "$* failed: $(cat stdout.txt stderr.txt)"
    equal "$(xargs -d '\n' <stdout.txt)" "$1"
    [[ $(cat stderr.txt) == ${2:+gobo: the program runs without effects: *$2*} ]] ||
        fail "it said: $(cat stderr.txt)"
    (($(wc -l <stderr.txt) <= 1)) || fail "not one message: $(cat stderr.txt)"
}

run=("$gobo" run --validate --add "$halve" --)

# In sRGB, half of white is 0xbc, 752 of 1023 and 23 of 31. In HDR10, 203 nits are 594, and with
# half of BT.709's red they are 554, 590 and 593. Each step also resizes. The program asks for
# Vulkan 1.0, and starts in another folder.
ten_bits() {
    printf '%x' $(($1 | $2 << 10 | $3 << 20 | ${4-0} << 30))
}
presents "ffbc1020 ffbc1020 ff2010bc ff2010bc $(ten_bits 7 513 752 3) $(ten_bits 752 513 7 3) \
$(ten_bits 554 590 593 3) 3c00400038004000 b905" "" \
    "${run[@]}" env -C elsewhere "$presenter" \
    texel=0xff1020 format=44 show format=50 width=33 show \
    texel=0x2010ff format=37 height=7 again format=43 width=1 again \
    texel=0x"$(ten_bits 7 513 1023)" format=58 width=40 show \
    texel=0x"$(ten_bits 1023 513 7)" format=64 show \
    texel=0x"$(ten_bits 594 594 594)" space=1000104008 show \
    texel=0x400038004400 format=97 space=1000104002 show \
    texel=0xf905 format=4 space=0 show

presents "$(echo ffbc1020{,,,,,,,})" "" \
    "${run[@]}" "$presenter" chain=1 devices=2 swapchains=2 texel=0xff1020 show width=9 again

# As Steam's launch options do. A quarter of white is 0x89.
export XDG_DATA_DIRS=$GOBO_BUILD/share:/usr/share
export GOBO_LAYER_OPTIONS="--add \"$halve\" --set halve.share=0.25"
plain=("$presenter" texel=0xff1020 show show)
presents "ff1020 ff1020" "" "${plain[@]}"
export GOBO_LAYER=1
presents "ff891020" "" env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    "$presenter" chain=2 texel=0xff1020 show
presents "ff1020 ff1020" "" env GOBO_NO_LAYER=1 "${plain[@]}"

presents "ff1020 ff1020" "lacks VK_KHR_push_descriptor" env MOCK_LACKS=VK_KHR_push_descriptor \
    "$presenter" devices=2 texel=0xff1020 show
presents "ff1020 ff1020" "cannot be read" env MOCK_LACKS=sampling "${plain[@]}"
presents "ff1020 ff1020" "no file gone.glsl" env GOBO_LAYER_OPTIONS="--add gone.glsl" "${plain[@]}"
presents "ff1020 ff1020" "did you mean '--add'" env GOBO_LAYER_OPTIONS="--ad fxaa" "${plain[@]}"
presents "ff1020 ff1020" "not quoted" env GOBO_LAYER_OPTIONS='--add `touch ran`' "${plain[@]}"
[[ ! -e ran ]] || fail "the options ran a command"
unset GOBO_LAYER GOBO_LAYER_OPTIONS

# The command reports mistakes before it starts the program, and ends as the program does.
refused 2 "name the program" "$gobo" run --add fxaa
refused 2 "no key 'F77'" "$gobo" run --effects-key F77 true
refused 1 "did you mean 'fxaa'" "$gobo" run --add fxa -- echo started
refused 1 "cannot run no-such-program" "$gobo" run no-such-program
refused 7 "--add" env VK_ICD_FILENAMES=none.json "$gobo" run sh -c 'echo "$1" >&2; exit 7' - --add
