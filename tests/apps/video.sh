# Shared by the tests of video. FFmpeg's own programs make the clips, and judge the results.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs ffmpeg ffprobe

ff() {
    ffmpeg -nostdin -v error -y "$@"
}

# probe FILE STREAMS ENTRIES: prints the values on one line.
probe() {
    ffprobe -v error -select_streams "$2" -show_entries "$3" -of default=nw=1:nk=1 "$1" | xargs
}

# samples FILE [OPTION...]: prints its frames, upright and in their own pixel format, as bytes.
samples() {
    ff -i "$1" "${@:2}" -vsync passthrough -f rawvideo -
}

# near TOLERANCE FOUND EXPECTED: two lists of numbers.
near() {
    awk -v most="$1" -v found="$2" -v expected="$3" 'BEGIN {
        count = split(found, a)
        wrong = !count || count != split(expected, b)
        for (i = 1; i <= count; i++) wrong += a[i] - b[i] > most || b[i] - a[i] > most
        exit wrong > 0
    }' || fail "expected '${3:0:300}' within $1, found '${2:0:300}'"
}

pattern=(-f lavfi -i testsrc2=s=32x18:r=10:d=0.6)
