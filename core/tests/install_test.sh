#!/usr/bin/env bash
# The installed tree, after it has been moved.
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/harness.sh"

test_the_moved_tree_works() {
    cmake --install "$BUILD_DIR" --prefix "$PWD/first" >/dev/null
    mv first moved
    local prefix=$PWD/moved flags=() sanitize=${SANITIZE:+-fsanitize=$SANITIZE}
    if grep -rIl -e "$SOURCE_DIR" -e "$PWD/first" moved; then
        fail "an installed file names where it came from"
    fi
    [[ -s moved/share/man/man1/permgame.1 ]]
    mkdir links && ln -s "$prefix/bin/permgame" links/
    expect 0 env PATH= links/permgame verify --exhaustive 4
    cp "$SOURCE_DIR/docs/example/plugin.c" .
    expect 0 links/permgame verify --exhaustive 5 --solvers ./plugin.c,simd
    "$CC" -shared -fPIC -I"$prefix/include" plugin.c -o plugin.so
    expect 0 links/permgame verify --exhaustive 5 --solvers ./plugin.so,simd

    read -ra flags < <(PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig) pkg-config --cflags --libs permgame)
    "$CC" -std=c11 ${sanitize:+"$sanitize"} "$SOURCE_DIR/docs/example/example.c" "${flags[@]}" -o example
    expect 0 env LD_LIBRARY_PATH="$(echo "$prefix"/lib*)" ./example <<<'2 4 4 2 3 1 3 3 2 1'
    equal "$(cat out)" $'Alice, by deleting 2 or 3\nBob'

    cmake -S "$SOURCE_DIR/docs/example" -B built -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_C_FLAGS="$sanitize" >/dev/null
    cmake --build built >/dev/null
    built/example <<<'2 4 4 2 3 1 3 3 2 1' | cmp - out
}

test_the_library_is_silent_and_keeps_to_its_prefix() {
    [[ -z $SANITIZE ]] || skip "sanitizers add symbols"
    nm "$BUILD_DIR/core/libpermgame.a" >symbols
    equal "$(awk '$2 ~ /^[TDBR]$/ && $3 !~ /^(pg_|__)/' symbols)" ''
    equal "$(awk '$1 == "U" && $2 ~ /^(_?exit|abort|stdout|stderr|puts|printf)$/' symbols)" ''
    equal "$(ldd "$BUILD_DIR/bin/permgame" | grep -E 'stdc|jansson|mpi' || true)" ''
    equal "$(ldd "$BUILD_DIR/bin/permgame-verify" | grep mpi || true)" ''
}

run_tests
