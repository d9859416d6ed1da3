# The viewer comes back from a crash as it was, and from a kill with its edits.
source "$GOBO_SOURCE/tests/apps/window.sh"
use_frail_device

jq '.tasks += [{"name": "fickle", "type": "fickle", "stage": "after_tonemap"}]' "$here/flat.json" >graph.json
view=("$here/blocks.gltf" --graph graph.json --plugins plugins --time 3)

# comes_back RECOVERIES
comes_back() {
    counts ".recoveries == $1"
    window=$(xdotool search --name Gobo)
    xdotool windowfocus --sync "$window"
}

set_gain() {
    enter 0 "$1"
}

saved_view() {
    sed -n 's/^gobo: this view is //p' log.txt | tail -n 1
}

# Red is the version / 8, and green the gain, in sRGB.
fickle 1 fault_zero
open_window "${view[@]}"
paints 400 170 99,255,0
xdotool windowsize "$window" 780 490
counts '.width == 780'
drag 1 350 250 450 250
xdotool key ctrl+s
says "this view is"
before=$(saved_view)
pick 3 # 'fickle'
set_gain .5
paints 400 170 99,188,0
set_gain .25
paints 400 170 99,137,0

# The slider reaches zero. There is no other version, so the task is off until that is undone.
set_gain 0
comes_back 1
says "with the task 'fickle' off"
paints 400 170 0,0,255
has_title "blocks.gltf - graph.json* - Gobo" || fail "the edits are gone"
xdotool key ctrl+z
paints 400 170 99,137,0

touch lose
xdotool mousemove 100 300
comes_back 2
paints 400 170 99,137,0
xdotool key ctrl+z
paints 400 170 99,188,0

# A new build crashes once it is redone to zero, and the one before it does not.
fickle 2 sound
paints 400 170 137,188,0
fickle 3 quit_zero
paints 400 170 165,188,0
xdotool key ctrl+y ctrl+y
comes_back 3
paints 400 170 137,0,0
xdotool key ctrl+z ctrl+s
paints 400 170 137,137,0
eventually has_title "blocks.gltf - graph.json - Gobo"
equal "$(saved_view)" "$before"
equal "$(ls state/gobo/unsaved)" ""

xdotool key ctrl+z
paints 400 170 137,188,0
worker=$(pgrep -P "$viewer")
kill -KILL "$viewer"
has_ended() { [[ $(ps -o stat= -p "$worker") != [RSD]* ]]; }
eventually has_ended
# A process shows as ended before its last thread has let go of the journal.
eventually flock -n state/gobo/unsaved/1 true

# The edits are offered from any folder, with their history.
fickle 2 sound
mkdir elsewhere
cp frail frail.json elsewhere
cd elsewhere
open_window "$here/blocks.gltf" --graph ../graph.json --plugins ../plugins --time 3
says "edits that were not saved"
xdotool key y
paints 400 170 137,188,0
xdotool key ctrl+z
paints 400 170 137,255,0
xdotool key ctrl+s ctrl+q
ends
equal "$(jq '.tasks[] | select(.name == "fickle") | .params' ../graph.json)" null
equal "$(ls ../state/gobo/unsaved)" ""
