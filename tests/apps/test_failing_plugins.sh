# A plugin that crashes, exits or hangs in the middle of a run fails the run.
source "$GOBO_SOURCE/tests/apps/common.sh"

for way in exit hang crash; do
    mkdir $way
    refused 1 "tint" "${flat[@]}" --add tint --set tint.fault=$way --hang-limit 2 \
        --frames 0:9 -o $way/%d.png
    grep -q "$way\|hung\|SIGABRT" stderr.txt || fail "no cause in: $(cat stderr.txt)"
    [[ ($way == crash || -e $way/0.png) && ! -e $way/5.png ]] || fail "it wrote: $(ls $way)"
    equal "$(find $way -name '*.part')" ""
done

# It goes on from there.
before=$(stat -c %i exit/0.png)
"${flat[@]}" --add tint --frames 0:9 --resume -o exit/%d.png
equal "$(stat -c %i exit/0.png) $(ls exit | wc -l)" "$before 10"
