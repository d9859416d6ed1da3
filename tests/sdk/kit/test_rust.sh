# The Rust crate has the headers' layout, its templates compile, and a panic is the task's error.
source "$GOBO_SOURCE/tests/sdk/kit/common.sh"
needs cargo rustc

quietly "$gobo" new shades --lang rust --kind importer
sed -i 's/^        cmd.push(.*/        assert!(task.float(STRENGTH) > 0.0, "too weak");\n&/' shades/src/lib.rs
echo '#ff8000' >shades/shades.palette
quietly cmake -S shades -B shades/build
quietly cmake --build shades/build --target package
! grep -i warning log || fail "the template has warnings"
tar -xf shades/build/shades-0.1-*.tar.gz --strip-components 3
paints "255 128 0 255" --plugins plugins --add shades
"${flat[@]}" --plugins plugins --add shades --set shades.strength=0 -o x.png 2>log && fail "it went on"
says log "it panicked: too weak"

mkdir shaders
touch shaders/{effect.comp,material.frag,geometry.comp}.spv
crate=$(echo shades/build/.cargo-target/debug/deps/libgobo-*.rlib)
for kind in effect material geometry; do
    GOBO_SHADERS=$PWD/shaders GOBO_PROJECT_VERSION=1 quietly rustc --edition 2021 --crate-type lib \
        --emit metadata -D warnings --extern "gobo=$crate" "$GOBO_SOURCE/sdk/template/$kind/lib.rs"
done

# No struct has padding, so equal sizes mean that no member is missing or of another width.
mapfile -t structs < <(sed -n 's/^pub struct \(\w*\).*/\1/p' shades/gobo/src/sys.rs)
((${#structs[@]} > 40)) || fail "structs are missing"
{
    sed -n 's|^// \(gobo/.*\.h\)$|#include <\1>|p' shades/gobo/src/sys.rs
    echo 'int main(void) {'
    for name in "${structs[@]}"; do
        printf 'printf("const _: [u8; %%zu] = [0; std::mem::size_of::<gobo::sys::%s>()];", sizeof(%s));\n' "$name" "$name"
    done
    echo '}'
} >sizes.c
quietly cc -I "$GOBO_SOURCE/sdk/include" sizes.c -o sizes
./sizes >sizes.rs
quietly rustc --edition 2021 --crate-type lib --emit metadata --extern "gobo=$crate" sizes.rs
