#!/bin/bash
# An install that has been moved renders the demo, and builds a new plugin and the examples.
. "$GOBO_SOURCE/tests/support/common.sh"

quietly cmake --install "$GOBO_BUILD" --prefix "$PWD/first"
prefix="$PWD/moved here"
mv first "$prefix"

# It must not lean on the trees that it came from. A checkout at /gobo is not named by lib/gobo.
if grep -rIlP "(^|[^\w}]|\B-\w+)(\Q$GOBO_SOURCE\E|\Q$GOBO_BUILD\E)(?!\w)" "$prefix"; then
    fail "those files name the source or the build folder"
fi
ldd "$prefix/bin/gobo" >log
says log "libgobo.so.1 => $prefix/"
quietly "$prefix/bin/gobo" list blend
says log "$prefix/lib/gobo/plugins/blend.so"
[ -s "$prefix/share/man/man1/gobo.1" ] || fail "there is no man page"
[ -s "$prefix/share/bash-completion/completions/gobo" ] || fail "there is no completion"

docs=$prefix/share/doc/gobo
[ -s "$docs/writing-plugins.md" ] || fail "there are no docs"
while IFS=: read -r page link; do
    [ -e "$docs/$link" ] || [ ! -e "$GOBO_SOURCE/docs/$link" ] || fail "$page links to $link, which is not installed"
done < <(cd "$docs" && grep -oP '\]\(\K(?!https?:)[^)#]+' ./*.md)

renders_the_demo "$prefix"
builds_a_new_plugin "$prefix"
quietly ctest --test-dir sepia/build --no-tests=error --output-on-failure
"$prefix/bin/gobo" new sepia 2>log && fail "gobo new wrote over a project"
says log "exists already"
"$prefix/bin/gobo" new "Not a name" 2>log && fail "gobo new took a wrong name"
says log "cannot name a task"

# A plugin that calls what nothing defines does not link.
echo 'void nowhere(void); __attribute__((constructor)) static void call(void) { nowhere(); }' \
    >>sepia/sepia.c
cmake --build sepia/build >log 2>&1 && fail "an undefined symbol was let through"
says log nowhere

quietly cmake -S "$prefix/share/gobo/examples" -B examples "-DCMAKE_PREFIX_PATH=$prefix"
grep Skipping log || true
quietly cmake --build examples
quietly ctest --test-dir examples --no-tests=error --output-on-failure

# paints EXPECTED OPTION...: what an example makes of a red pixel beside a dark green one.
echo 'void main() { result_store(gobo_pixel(), gobo_pixel().x == 0 ? vec4(1, 0, 0, 1)
      : vec4(0, 0.1 + gobo_frame.time, 0, 1)); }' >pair.glsl
paints() {
    local found
    found=$("$prefix/bin/gobo" render --graph white.json --plugins examples --add pair.glsl \
        --size 2x1 --validate "${@:2}" -o - | tail -c 8 | od -An -tu1 | xargs)
    [ "$found" = "$1" ] || fail "${*:2} gave $found, not $1"
}
# In sRGB, 0.1 is 89, and its mean with 0.6 is 160.
paints "0 89 0 255 255 0 0 255" --add mirror
# Red is read further in, and blue further out: half way between the pixels, and beyond them.
paints "188 0 0 255 188 89 0 255" --add fringe --set fringe.amount=1
printf '// First.\n#pragma stage nowhere\nvoid main() {}\n' >staged.glsl
"$prefix/bin/gobo" graph --graph white.json --add staged.glsl 2>log && fail "a stage was ignored"
says log "no stage 'nowhere'"
paints "255 0 0 255 0 160 0 255" --add trails --frames 0:1 --fps 2 --warmup 0
[ ! -e examples/posterize.so ] || paints "255 0 0 255 0 85 0 255" --add posterize --set posterize.levels=4

# With pkg-config and no CMake.
mv "$prefix" plain
export PKG_CONFIG_PATH=$PWD/plain/lib/pkgconfig
mkdir own
read -ra flags < <(pkg-config --cflags gobo-sdk)
quietly cc -shared -fPIC -fvisibility=hidden "${flags[@]}" plain/share/gobo/examples/glow/glow.c \
    -o own/glow.so
quietly plain/bin/gobo list glow --plugins own
says log "How much glow to add"
