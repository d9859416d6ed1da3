# gobo dev, from a first build that fails to a picture that follows each save.
source "$GOBO_SOURCE/tests/sdk/kit/common.sh"
needs convert

refused 2 "expected c|c++|rust, found 'go'" "$gobo" new a --lang go
refused 2 "found ''" "$gobo" new a --kind
refused 1 "'gobo new NAME' makes such a folder" "$gobo" dev . -o x.png

mkdir "my work"
quietly "$gobo" new "my work/shades" --kind=importer
cd "my work/shades"
cp shades.c good.txt
echo 'int broken = ;' >>shades.c
GOBO_PROGRESS=1 "$gobo" dev "$here/blocks.gltf" --graph "$here/flat.json" --size 1x1 -o out.png 2>said.txt &
dev=$!
trap 'kill $dev 2>/dev/null || cat said.txt' EXIT

becomes() {
    kill -0 $dev || fail "it has ended"
    [[ -e out.png && $(pixel out.png) == "$1" ]]
}
eventually becomes "0 0 255"
grep -qE '^shades.c:[0-9]+:[0-9]+: error' said.txt || fail "$(cat said.txt)"

# The task joins the graph once it builds, with the file that ships beside it.
echo '#ff8000' >shades.palette
cp good.txt shades.c
eventually becomes "255 128 0"
echo '#00ff80' >shades.palette
eventually becomes "0 255 128"
sed -i 's/mapped) \* color.a/mapped).bgr * color.a/' importer.comp
eventually becomes "128 255 0"
sed -i 's/\.id = "shades"/.id = "acme.shades"/' shades.c
sed -i 's/mapped).bgr/mapped).gbr/' importer.comp
eventually becomes "255 128 0"
! grep -i warning said.txt || fail "the template has warnings"

# What takes long shows progress, and ending does not wait for it.
lines=$(wc -l <said.txt)
shows_progress() {
    tail -n "+$((lines + 1))" said.txt | grep -E '^gobo: \[[0-9]+ s\] building the project' >/dev/null
}
echo 'add_custom_target(slow ALL ${CMAKE_COMMAND} -E sleep 1000)' >>CMakeLists.txt
eventually shows_progress
kill $dev
wait $dev
trap - EXIT
