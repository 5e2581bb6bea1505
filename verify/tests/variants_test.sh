#!/usr/bin/env bash
# --variant in check, run and fuzz.
# shellcheck source=verify/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

quick=(--n 2-4 --random 20 -j 1 --shrink-time 0 --json r.json)

# A solution that is wrong if it is built with -DWRONG, or without optimisation.
write_c() {
    sed 's/puts(state == WINNING/puts(state == WINNING \&\& RIGHT/' "$SOURCE_DIR/bench/tests/samples/solution.c" |
        cat <(printf '%s\n' '#if defined WRONG || !defined __OPTIMIZE__' '#define RIGHT 0' '#else' '#define RIGHT 1' '#endif') - >"$1"
}

# A script that is wrong if it is run with MODE=wrong.
write_script() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\npermgame solve | if [ "$MODE" = wrong ]; then sed s/Alice/Bob/; else cat; fi\n' >"$1"
    chmod +x "$1"
}

test_each_variant_is_a_row_whose_commands_repeat_its_finding() {
    write_c a.c
    expect 1 permgame check a.c --variant 'CFLAGS="-O0 -DNOTE=a/b" LDLIBS=-lc' --variant '' --variant CC=no-such-cc "${quick[@]}"
    json r.json '[.solutions[] | [.name, .verdict]]' \
        '[["a.c","pass"],["a.c with CFLAGS=\"-O0 -DNOTE=a/b\" LDLIBS=-lc","wrong-answer"],["a.c with CC=no-such-cc","incomplete"]]'
    json r.json '[.solutions[].build.flags | strings | sub(".*JUDGE"; "")]' '[""," -O0 -DNOTE=a/b -lc"]'
    json r.json '.solutions[2].build' '{"variant":"CC=no-such-cc","compiler":null,"flags":null}'
    contains out "the variant's CC: cannot run no-such-cc"
    local finding replay run
    finding=$(jq -r '.solutions[1].finding.input_file' r.json)
    contains "${finding%.in}.txt" "--variant 'CFLAGS=\"-O0 -DNOTE=a/b\" LDLIBS=-lc'"
    replay=$(jq -r '.solutions[1].finding.replay' r.json)
    run=$(jq -r '.solutions[1].finding.run' r.json)
    expect 1 bash -c "$replay"
    expect 1 bash -c "${run/ --debug/}"
}

test_a_variant_is_for_running_too() {
    write_script run.sh
    MODE=right expect 1 permgame check --variant MODE=wrong --variant '' "${quick[@]}" -- ./run.sh
    json r.json '[.solutions[] | [.name, .verdict]]' '[["./run.sh","pass"],["./run.sh with MODE=wrong","wrong-answer"]]'
    expect 1 bash -c "$(jq -r '.solutions[1].finding.replay' r.json)"
    MODE=wrong expect 0 permgame check run.sh --variant MODE= "${quick[@]}"
}

test_every_row_gets_every_variable() {
    mkdir class
    write_script class/run.sh
    write_c class/a.c
    expect 1 permgame check class --variant 'CC=no-cc MODE=wrong ASAN_OPTIONS=detect_leaks=1' "${quick[@]}"
    json r.json '[.solutions[] | [.verdict, .build.variant == "CC=no-cc MODE=wrong ASAN_OPTIONS=detect_leaks=1"]] | sort' \
        '[["incomplete",true],["wrong-answer",true]]'
}

test_a_variable_of_another_language_is_refused() {
    write_c a.c
    echo '// Build it with CFLAGS=-O2.' | cat - a.c >a.cpp
    echo 'print(input())' >a.py
    cp "$(type -P true)" built
    local operand
    for operand in a.cpp a.py built; do
        expect 2 permgame check $operand --variant CFLAGS=-O0 --variant CFLAGS=-O3
        contains err "CFLAGS is for sources in C, and not for $operand"
    done
    expect 2 permgame check --variant CC=gcc -- ./built
    expect 2 permgame check a.c --variant 'CC=gcc CXXFLAGS=-O3'
    contains err 'C takes CC and CFLAGS'
    expect 3 permgame check a.py --variant PYTHON2=python2
    contains out 'the variant is for Python 2'
    echo 'class A { static void Main() { System.Console.ReadLine(); } }' >a.cs
    expect 3 permgame check a.cs --variant DOTNET=no-such-dotnet
    contains err no-such-dotnet
}

test_a_library_that_is_not_preloaded_is_no_verdict() {
    write_script run.sh
    expect 3 permgame check run.sh --variant LD_PRELOAD=libjemaloc.so --variant LD_PRELOAD= "${quick[@]}"
    json r.json '[.solutions[].verdict] | sort' '["incomplete","pass"]'
    contains out 'could not load a library in LD_PRELOAD=libjemaloc.so'
}

test_bad_text_is_refused() {
    write_c a.c
    local variant words
    while IFS='|' read -r variant words; do
        expect 2 permgame check a.c --variant CC=cc --variant "$variant"
        contains err "$words"
    done <<'END'
clang|found 'clang', expected NAME=value
CFLAGS=-O3 -march=native|found '-march=native', expected NAME=value; a value with spaces needs quotes
CFLAGS="-O3|check its quotes
CC=$(touch ran)|leave out commands
CC=${UNSET:=cc}|check its quotes
CC=${UNSET?}|check its quotes
CFLAGS="'-O3"|cannot split CFLAGS
CC=gcc CC=clang|found CC twice
CC="cc"|twice, expected it once
OUTPUT_PATH=x|which we set
END
    [[ ! -e ran ]]
    expect 2 permgame check a.c --variant $'CFLAGS="-DA=\e[31m"'
    contains err 'expected printable text'
}

test_fuzz_builds_each_variant() {
    long_test
    type -P clang >/dev/null || skip 'no clang'
    write_c a.c
    expect 1 permgame fuzz a.c --variant CC=clang --variant CFLAGS=-DWRONG --time 0 -j 1 --shrink-time 0 --json r.json
    json r.json '[.solutions[] | [.name, .verdict]]' '[["a.c with CC=clang","pass"],["a.c with CFLAGS=-DWRONG","wrong-answer"]]'
    json r.json '.solutions[0].build.compiler | test("clang")' true
    expect 1 bash -c "$(jq -r '.solutions[1].finding.replay' r.json)"
}

run_tests
