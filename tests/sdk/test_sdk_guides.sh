#!/bin/bash
# A block of code that follows "<!-- FILE -->" in the guides is a run of lines of that file.
. "$GOBO_SOURCE/tests/support/common.sh"

blocks=0
for guide in writing-plugins.md shaders.md languages.md; do
    file="" inside=false
    while IFS= read -r line; do
        if [[ $line =~ ^\<!--\ (.*)\ --\>$ ]]; then
            file=${BASH_REMATCH[1]}
        elif [[ $line == '```'* ]] && ! $inside; then
            inside=true code=""
            [[ -n $file || ! $line =~ (c|glsl|hlsl|rust|cmake)$ ]] || fail "$guide has code from no file"
        elif [[ $line == '```' ]]; then
            [[ -z $file || "$(cat "$GOBO_SOURCE/$file")"$'\n' == *"$code"* ]] ||
                fail "$guide has code that $file lacks:"$'\n'"$code"
            [ -z "$file" ] || blocks=$((blocks + 1))
            file="" inside=false
        elif $inside; then
            code+=$line$'\n'
        fi
    done <"$GOBO_SOURCE/docs/$guide"
done
[ $blocks -gt 0 ] || fail "the guides have no code"
echo "$blocks blocks match"
