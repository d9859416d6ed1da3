# Shared by the tests that drive the viewer's window, on a display of their own.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs Xvfb xdotool jq convert import "$GOBO_BUILD/bin/app_desktop"

finish() {
    local status=$?
    ((status == 0)) || cat log.txt || true
    kill $(jobs -p) 2>/dev/null || true
    wait
}
trap finish EXIT

Xvfb -displayfd 3 -screen 0 1024x768x24 -nolisten tcp -noreset 3>display.txt 2>xvfb.txt &
eventually test -s display.txt
DISPLAY=:$(cat display.txt)
export DISPLAY
unset WAYLAND_DISPLAY

# The window is 800 x 500. The picture is 477 x 298 at 1, 21, and no banner covers it at a height of
# 170. While the panels are hidden it fills the window, and no banner covers this part.
middle=320x140+240+215

# open_window OPTION...
open_window() {
    rm -f stats.json
    "$gobo" view --size 800x500 --ui-scale 1 --validate --stats stats.json "$@" 2>log.txt &
    viewer=$!
    eventually running_and test -e stats.json
    window=$(xdotool search --name Gobo)
    xdotool windowmove "$window" 0 0 windowfocus --sync "$window"
}

running_and() {
    kill -0 "$viewer" 2>/dev/null || fail "the viewer has ended"
    "$@"
}

desktop() {
    "$GOBO_BUILD/bin/app_desktop" "$window" "$@"
}

click() {
    xdotool mousemove "$1" "$2" click 1
}

# drag BUTTON X Y X Y
drag() {
    xdotool mousemove "$2" "$3" mousedown "$1" mousemove "$4" "$5" mouseup "$1"
}

# The largest difference between two pictures, in 255ths.
difference() {
    convert "$1" "$2" -alpha off -compose difference -composite -format '%[fx:round(maxima*255)]' info:
}

grab() {
    import -silent -window "$window" "PNG24:$1"
}

matches() {
    grab window.png && (($(difference "window.png[$middle]" "$1[$middle]") <= 1))
}

differs() {
    grab window.png && (($(difference "window.png[$middle]" "$1[$middle]") > 20))
}

# shows PICTURE: with the panels hidden, the window comes to show it.
shows() {
    xdotool key Tab
    eventually running_and matches "$1"
    xdotool key Tab
}

# pick ROW: selects a row of the list of tasks and stages, counted from 0.
pick() {
    xdotool key Escape
    click 560 $((87 + 19 * $1))
}

# enter ROW TEXT: types the value of one of the selected task's parameters.
enter() {
    xdotool mousemove 670 $((112 + 25 * $1)) keydown ctrl click 1 keyup ctrl type "$2"
    xdotool key Return
}

# has_color X Y R,G,B
has_color() {
    grab window.png &&
        [[ $(convert "window.png[1x1+$1+$2]" -depth 8 rgb:- | bytes) == "${3//,/ }" ]]
}

paints() {
    eventually running_and has_color "$@"
}

says() {
    eventually running_and grep -qF -- "$1" log.txt
}

has_stats() {
    jq -e "$1" stats.json >/dev/null 2>&1
}

counts() {
    eventually running_and has_stats "$1"
}

has_title() {
    [[ $(xdotool getwindowname "$window") == "$1" ]]
}

# The viewer ends well, and validation has said nothing.
ends() {
    wait "$viewer" || fail "the viewer failed"
    has_stats '.validation_messages == 0' || fail "validation"
}
