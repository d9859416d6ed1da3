# A plugin that exits or hangs in the middle of a run fails the run.
source "$GOBO_SOURCE/tests/apps/common.sh"

for way in exit hang; do
    mkdir $way
    refused 1 "tint" "${flat[@]}" --add tint --set tint.fault=$way --hang-limit 2 \
        --frames 0:9 -o $way/%d.png
    grep -q "$way\|hung\|not return" stderr.txt || fail "no cause in: $(cat stderr.txt)"
    [[ -e $way/0.png && ! -e $way/5.png ]] || fail "it wrote: $(ls $way)"
    equal "$(find $way -name '*.part')" ""
done
