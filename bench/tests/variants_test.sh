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
    expect 3 permgame compare a.c --variant '' --variant LD_PRELOAD=libjemaloc.so "${quick[@]}"
    expect 2 permgame compare a.c --variant CC=cc
    contains err 'expected two variants'
    expect 2 permgame compare a.c --variant CXXFLAGS=-O0 --variant CFLAGS=-O3
    contains err 'CXXFLAGS is for sources in C++'
    echo 'int helper;' >b.c
    expect 1 permgame compare --together a.c b.c --variant '' --variant CFLAGS=-DPASSES=40 "${quick[@]}"
    expect 2 permgame compare --programs true true --variant CC=cc
}

test_each_variant_is_compared_with_itself() {
    long_test
    git init -qb main .
    cp "$SAMPLES/solution.c" a.c
    commit first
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
    commit second
    expect 1 permgame compare --rev HEAD^..HEAD a.c --variant CFLAGS=-DSLOW "${quick[@]}"
}

test_bench_stores_each_variant() {
    cp "$SAMPLES/solution.c" a.c
    local long
    long=CFLAGS=-DX=$(printf 'é%.0s' {1..80})
    expect 3 permgame bench a.c --variant 'CFLAGS=-O1 CPPFLAGS=-I/usr' --variant CC=no-such-cc --variant "${long}1$long" \
        --variant "${long}2$long" --n 12 --solvers bottomup --benchmark_min_time=1x --benchmark_out=r.json
    json r.json '.solutions[0] | [.name, .variant, (.flags | endswith(" -O1 -I/usr")), (.compiler | type)]' \
        '["a.c with CFLAGS=-O1 CPPFLAGS=-I:usr","CFLAGS=-O1 CPPFLAGS=-I/usr",true,"string"]'
    json r.json '[.solutions[1, 2].name | select(test("^a.c with CFLAGS=.-DX=é+[.]{3}[0-9a-f]{8}[.]{3}é+.$"))] | unique | length' 2
    json r.json '.solutions[0].native' true
    json r.json '.solutions[3] | [.path, .verdict]' '["a.c with CC=no-such-cc","incomplete"]'
    expect 2 permgame bench --variant CC=cc
}

# listed ARGUMENT...: the names that bench gives to the solutions.
listed() { permgame bench "$@" --n 5 --benchmark_list_tests | grep ^startup/ | cut -d/ -f2 | xargs -d '\n'; }

test_a_name_comes_from_the_path_in_the_repository() {
    git init -qb main one
    mkdir one/{ann,bob}
    printf '#!/bin/sh\npermgame solve\n' >one/ann/run
    chmod +x one/ann/run
    cp one/ann/run one/bob/run && ln -s ann/run one/simd
    cp -a one two
    equal "$(listed one/bob/run)" bob:run
    equal "$(cd two/bob && listed ./run)" bob:run
    equal "$(cd two/ann && listed ../bob . "$PWD/../simd" | tr ' ' '\n' | sort | xargs)" '.:simd ann:run bob:run'
    equal "$(listed one/bob/run two/bob/run)" 'one:bob:run two:bob:run'
    rm -rf two/.git
    equal "$(listed "$PWD/two/ann/run" ./two/bob/run)" 'two:ann:run two:bob:run'
}

# run_of FILE CONTEXT NAME=TIME...: results as 0.3.0 stored them, with those solutions and solvers.
run_of() {
    local one
    for one in "${@:3}"; do row "solve/${one%=*}/uniform/15" "${one#*=}" ms; done | CONTEXT="{$2}" results >"$1"
}

# The same as this release stores it, in a repository. Each solution has a compiler of its own.
new_run_of() {
    run_of "$1" "\"commit_count\": \"1\", \"compiler\": \"${*:3}\", $2" "${@:3}"
    jq '.solutions = ([.benchmarks[].name | split("/")[1]] - ["bottomup"] | unique |
        map({name: ., path: ., compiler: ("cc of " + .), flags: null}))' "$1" >"$1.new"
    mv "$1.new" "$1"
}

test_earlier_names_compare_where_they_are_unambiguous() {
    new_run_of new.json '"program": "x"' src:ann:a.c=2 src:bob:a.c=4
    local program statuses
    while IFS='|' read -r program statuses; do
        run_of old.json "\"program\": \"$program\"" a.c=2
        permgame compare old.json new.json --json c.json >out 2>err || true
        json c.json '[.benchmarks[] | (.name | split("/")[1]) + " " + .status] | sort | join(", ")' "$statuses"
    done <<'END'
ann/a.c|src:ann:a.c same, src:bob:a.c added
../bob/a.c|src:ann:a.c added, src:bob:a.c slower
/home/ci/checkout/src/bob/a.c|src:ann:a.c added, src:bob:a.c slower
END
    for program in ./a.c cy/a.c; do
        run_of old.json "\"program\": \"$program\"" a.c=2
        expect 2 permgame compare old.json new.json
    done
    new_run_of old.json '"program": "a.c"' a.c=2
    new_run_of alone.json '"program": "a.c"' src:ann:a.c=2
    expect 2 permgame compare old.json alone.json
    # Another solution's compiler says nothing of this one's.
    expect 0 permgame compare alone.json new.json
    lacks out 'differ in'
}

test_a_history_speaks_of_the_solution() {
    run_of 1.json '"commit": "first", "program": "a.c"' a.c=2 bottomup=1
    new_run_of 2.json '"commit": "second", "program": "src/a.c"' src:a.c=3 bottomup=5
    new_run_of 3.json '"commit": "third", "program": "../src/a.c; b.c"' src:a.c=6 b.c=1 bottomup=50
    jq '.context += {compiler: "cc of src:a.c", flags: ""}' 1.json >0.json
    expect 0 permgame report 0.json 2.json 3.json -o page.html
    equal "$(grep -oP '"Worst change">\K[^<]+|"In">\K[^<]+' page.html | xargs)" \
        '- +50.0% solve/src:a.c/uniform/15 +100.0% solve/src:a.c/uniform/15'
    lacks page.html 'changed from'
    lacks page.html '+900'
}

run_tests
