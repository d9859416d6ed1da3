# gobo install and uninstall, and how what they put in the user's folder is found.
source "$GOBO_SOURCE/tests/sdk/kit/common.sh"
needs jq tar

# Helpers get hints: one that is alone, and a plugin that does not look beside itself.
mkdir -p old pack/lib
cp "$kit/needy_1/needy_1.so" "$GOBO_BUILD/lib/libkit_helper.so" old
mkdir bare && cp old/libkit_helper.so bare
"$gobo" list blend --plugins bare >/dev/null 2>log
says log "If it is a helper that no plugin here has loaded, move it into a subfolder"
sed -i 's/libkit_helper\.so/libkit_helpex.so/' old/needy_1.so
mv old/libkit_helper.so old/libkit_helpex.so
"$gobo" list blend --plugins old >/dev/null 2>log
says log "That helper lies beside the plugin, which looks there only if it is linked with"

# A plugin that fails its check changes nothing.
"$gobo" install old >log 2>&1 && fail "a plugin that does not load was installed"
says log "FAIL  needy_1.so"
equal "$(ls -A "$home")" ""

# A package, with a helper library.
cp "$kit/needy_2/needy_2.so" bare/libkit_helper.so pack/lib
tar -czf "needy pack-2.5.tar.gz" pack
quietly "$gobo" install "needy pack-2.5.tar.gz"
says log "the plugin acme.needy 2.5, by Ann Other, licence: MIT"
equal "$(cd "$home" && find . -type f | sort | xargs)" "./acme.needy/libkit_helper.so ./acme.needy/needy_2.so"
"$gobo" list green >log 2>warnings
equal "$(cat warnings)" ""
says log "Address https://example.com/needy"
says log "Requires the plugins clear >= 0.1"
equal "$("$gobo" list green --json | jq -c '.[0] | [.author, .license, .required_plugins]')" \
    '["Ann Other","MIT",["clear >= 0.1"]]'
paints "0 255 0 255" --add green

# An effect takes along what it includes, and is found by name, also from a graph file.
mkdir -p looks/common looks/mine
echo 'const vec4 PAINT = vec4(1, 0, 0, 1);' >looks/common/paint.inc
printf '#include "../common/paint.inc"\nvec4 shade(vec4 color) { return PAINT; }\n' >looks/mine/warm.glsl
echo 'not an effect' >looks/mine/notes.txt
quietly "$gobo" install looks/mine/warm.glsl
rm -r looks
equal "$(cd "$home/warm" && find . -type f | sort | xargs)" "./common/paint.inc ./mine/warm.glsl"
paints "255 0 0 255" --add warm
jq '.tasks += [{type: "shader", stage: "after_tonemap", params: {file: "warm.glsl"}}]' "$here/flat.json" >named.json
paints "255 0 0 255" --graph named.json

# One that reads no picture runs alone, as its file would.
mkdir "$home/plain"
echo 'void mainImage(out vec4 color, vec2 place) { color = vec4(1); }' >"$home/plain/plain.glsl"
"$gobo" graph --add plain --size 1x1 >log
! grep -q tonemap log || fail "a generator got the demo"
quietly "$gobo" uninstall plain

# Namesakes in collections need more of their paths.
for set in a b; do
    mkdir "$home/$set"
    echo "vec4 shade(vec4 color) { return vec4(1, $([ $set = a ] && echo 0 || echo 1), 1, 1); }" >"$home/$set/twin.glsl"
done
refused 1 "write one of a/twin.glsl, b/twin.glsl" "${flat[@]}" --add twin -o x.png
paints "255 0 255 255" --add a/twin.glsl

# Nothing is lost to a mistake.
cp "$home/a/twin.glsl" acme.needy.glsl
"$gobo" install -q acme.needy.glsl 2>log && fail "an effect replaced a plugin"
says log "a plugin named 'acme.needy' is installed"
mkdir -p other/a && cp acme.needy.glsl other/a/stranger.glsl
"$gobo" install -q other/a 2>log && fail "effects replaced others"
says log "other effects are installed as 'a'"
echo 'vec4 shade(vec4 color) { return nothing; }' >warm.glsl
"$gobo" install warm.glsl 2>log && fail "a broken effect was installed"
says log "warm.glsl:1"
refused 1 "no task type opens it" "$gobo" install named.json
refused 1 "no such file" "$gobo" install nothing.so
echo text >broken.tar.gz
refused 1 "tar exited" "$gobo" install broken.tar.gz
mkdir linked && ln -s "$PWD/acme.needy.glsl" linked/far.glsl
refused 1 "outside what is installed" "$gobo" install linked
for name in .. ../plugins warm/common ""; do
    refused 1 "nothing named '$name' is installed" "$gobo" uninstall "$name"
done
equal "$("$gobo" list | sed -n '/^Installed in/,$s/^  //p' | xargs)" "a acme.needy b warm"

for name in a acme.needy b warm; do
    quietly "$gobo" uninstall $name
done
equal "$(ls -A "$home")" ""
refused 1 "unknown task type 'green'" "$gobo" list green
