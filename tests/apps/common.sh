# Shared by the tests that drive the command as a user does.
set -euo pipefail
trap 'echo "FAILED at line $LINENO, with status $?: $BASH_COMMAND" >&2' ERR

here=$GOBO_SOURCE/tests/apps
gobo=$GOBO_BUILD/bin/gobo
tint_1=$GOBO_BUILD/tests/apps/tint_1
tint_2=$GOBO_BUILD/tests/apps/tint_2
# One blue pixel, quickly.
flat=("$gobo" render "$here/blocks.gltf" --graph "$here/flat.json" --size 1x1 --plugins "$tint_1")

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# needs PROGRAM...: skips the test without them.
needs() {
    for program; do
        command -v "$program" >/dev/null || { echo "skipped: no $program"; exit 77; }
    done
}

equal() {
    [[ $1 == "$2" ]] || fail "expected '$2', found '$1'"
}

# refused STATUS TEXT COMMAND...: it ends with that status and one line that holds the text.
refused() {
    local expected=$1 text=$2 status=0
    shift 2
    "$@" >stdout.txt 2>stderr.txt || status=$?
    ((status == expected)) || fail "status $status, not $expected, from $*: $(cat stderr.txt)"
    grep -qF -- "$text" stderr.txt || fail "no '$text' in: $(cat stderr.txt)"
    (($(wc -l <stderr.txt) == 1)) || fail "not one message: $(cat stderr.txt)"
    [[ ! -s stdout.txt ]] || fail "it printed: $(cat stdout.txt)"
}

# The bytes on standard input, as numbers.
bytes() {
    od -An -v -tu1 | xargs
}

# picture R,G,B FILE [SIZE]: writes a PNG of one colour.
picture() {
    convert -size "${3-1x1}" "xc:rgb($1)" -depth 8 -strip "PNG24:$2"
}

# pixel FILE: prints its first pixel.
pixel() {
    convert "$1[1x1+0+0]" -depth 8 rgb:- | bytes
}

# with_buffer FILE: prints blocks.gltf with its buffer moved to that file.
with_buffer() {
    jq -r '.buffers[0].uri | split(",")[1]' "$here/blocks.gltf" | base64 -d >"$1"
    jq --arg uri "$1" '.buffers[0].uri = $uri' "$here/blocks.gltf"
}

# eventually COMMAND...: it succeeds within two minutes.
eventually() {
    local end=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < end)) || fail "never came true: $*"
        sleep 0.1
    done
}

# fickle VERSION TRAIT: puts a build of fickle.c with that recipe in ./plugins.
fickle() {
    local old new
    printf -v old 'recipe:00001:%-24s' sound
    printf -v new 'recipe:%05d:%-24s' "$1" "$2"
    mkdir -p plugins
    LC_ALL=C sed "s/$old/$new/" "$GOBO_BUILD/tests/apps/fickle.so" >plugins/.next
    mv plugins/.next plugins/fickle.so
}

# From here on, a file ./lose makes the device fail, as tests/vulkan/mock_driver.c describes.
use_frail_device() {
    cp "$GOBO_BUILD/tests/vulkan/libmock_driver.so" frail
    echo '{"file_format_version": "1.0.1",
           "ICD": {"library_path": "./frail", "api_version": "1.3.0"}}' >frail.json
    export VK_DRIVER_FILES=$PWD/frail.json VK_ICD_FILENAMES=$PWD/frail.json
}
