#!/usr/bin/env bash
# --variant in bench and compare, and the names of solutions in stored results.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Forty times the work shows on any machine.
quick=(--family uniform --rounds 4 --n 12 --cases 10 --json c.json)

test_two_variants_are_the_two_sides() {
    cp "$SAMPLES/solution.c" a.c
    expect 1 permgame compare a.c --variant '' --variant 'CFLAGS="-DPASSES=40 -falign-loops=8"' "${quick[@]}"
    json c.json '[.old, .new, .verdict]' '["a.c","a.c with CFLAGS=\"-DPASSES=40 -falign-loops=8\"","regression"]'
    json c.json '[.notes[] | select(test("^The toolchain")) | sub(".* "; "")]' '["-falign-jumps=64","-falign-loops=8"]'
    expect 3 permgame compare a.c --variant CC=no-such-cc --variant '' "${quick[@]}" --ci
    expect 2 permgame compare a.c --variant CC=cc
    contains err 'expected two variants'
    expect 2 permgame compare a.c --variant CFLAG=-O0 --variant CFLAG=-O3
    contains err 'CFLAG would have no effect'
    expect 2 permgame compare --programs true true --variant CC=cc
}

test_each_variant_is_compared_with_itself() {
    git init -qb main .
    cp "$SAMPLES/solution.c" a.c
    commit
    cp a.c old.c
    printf '#ifdef SLOW\n#define PASSES 40\n#endif\n' | cat - old.c >a.c
    local sides
    for sides in '--rev HEAD a.c' 'old.c a.c'; do
        # shellcheck disable=SC2086
        expect 1 permgame compare $sides --variant CFLAGS=-DSLOW --variant CFLAGS=-DFAST "${quick[@]}" --threshold 500
        json c.json '[.benchmarks[] | [.name, .status == "slower"]]' \
            '[["a.c with CFLAGS=-DSLOW/run/uniform/12",true],["a.c with CFLAGS=-DFAST/run/uniform/12",false]]'
    done
    expect 1 permgame compare --rev HEAD a.c --variant CFLAGS=-DSLOW "${quick[@]}"
    json c.json '[.old, .new]' '["HEAD:a.c with CFLAGS=-DSLOW","a.c with CFLAGS=-DSLOW"]'
    commit
    expect 1 permgame compare --rev HEAD^..HEAD a.c --variant CFLAGS=-DSLOW "${quick[@]}"
}

run_tests
