#!/bin/bash
# Today's headers, library and task types keep all that 1.0 had.
. "$GOBO_SOURCE/tests/support/common.sh"
here=$GOBO_SOURCE/tests/sdk/abi
kept=$here/1.0
export LC_ALL=C

mkdir today
cp -r "$GOBO_SOURCE"/{sdk,host}/include/gobo today
quietly cc -std=c11 -fsyntax-only -I today "$here/baseline.c"

# notices HEADER EDIT COMPLAINT: the baseline rejects the headers after that edit.
notices() {
    rm -rf edited
    cp -r today edited
    sed -i "$2" "edited/gobo/$1"
    cc -std=c11 -fsyntax-only -I edited "$here/baseline.c" 2>log && fail "'$2' went unnoticed"
    says log "$3"
}
notices graph.h 's/^typedef struct gobo_pass_desc {/&uint64_t first;/' "gobo_pass_desc.kind has moved"
notices gpu.h 's/^} gobo_region;/uint64_t last; &/' "gobo_region changed size"
notices gpu.h 's/(\*dispatch)(gobo_cmd \*cmd,/& int,/' "gobo_cmd_api.dispatch changed type"
notices format.h 's/GOBO_FORMAT_R8,/GOBO_FORMAT_NEW, &/' "GOBO_FORMAT_R8 changed value"
notices edit.h 's/gobo_free(void/gobo_free(char/' "gobo_free changed type"

# keeps WHAT OLD NEW: every line of OLD is in NEW.
keeps() {
    [ -s "$2" ] || fail "there is no baseline of $1"
    comm -23 "$2" "$3" >lost
    [ ! -s lost ] || fail "these $1 are gone or have changed: $(cat lost)"
}

"$here/macros" today >macros.txt
keeps macros "$kept/macros.txt" macros.txt
grep -rh '^#define GOBO_' today | sort >defined.txt
keeps "macros of the editor's extensions" "$here/editor/macros.txt" defined.txt
"$here/names" "$gobo" >tasks.txt
keeps "names in task types" "$kept/tasks.txt" tasks.txt

nm -D --defined-only "$GOBO_BUILD/lib/libgobo.so.1" | cut -d ' ' -f 3 | sort >exported
sed -n 's/^EXPORT(\([a-z_0-9]*\),.*/\1/p' "$kept/baseline.inc" | sort >frozen
keeps exports frozen exported
cat today/gobo/*.h | tr '\n' ' ' | grep -oP 'GOBO_API (__attribute__\(\(\w+\)\))?[^;(#]*\b\Kgobo_\w+(?=\()' | sort >declared
diff declared exported || fail "libgobo's exports are not those that its headers declare"

# Each header stands alone. Padding would hide a member that is appended later.
strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -Werror -I today)
for header in $(cd today && find gobo -name '*.h'); do
    first=()
    ! grep -q 'Include a Vulkan header first' <(tr -d '\n*' <"today/$header" | tr -s ' ') ||
        first=(-include vulkan/vulkan_core.h)
    echo "#include <$header>" >alone.c
    quietly cc -std=c99 -Wpadded "${strict[@]}" "${first[@]}" alone.c
    standard=c++11
    ! grep -q 'C or C++20' "today/$header" || standard=c++20
    quietly c++ -std=$standard "${strict[@]}" "${first[@]}" -x c++ alone.c
done
