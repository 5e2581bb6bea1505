#!/usr/bin/env bash
# The wrong solutions in wrong/. scripts/score-check measures how soon each is caught.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

WRONG=$SOURCE_DIR/verify/tests/wrong

test_each_has_a_legal_input_beside_it() {
    local file
    for file in "$WRONG"/*.{c,cpp,java,py}; do
        expect 0 permgame solve --strict "${file%.*}.in"
    done
}

test_they_pass_small_cases_and_fail_their_own_input() {
    local name
    for name in limit-depth state-same-start table-output-too-short; do
        "$CC" -O1 -w "$WRONG/$name.c" -o program
        expect 0 permgame check --out "$name" --exhaustive 5 -- ./program
        ./program <"$WRONG/$name.in" >actual
        permgame solve "$WRONG/$name.in" >expected
        expect 1 cmp actual expected
    done
}

# With no time to speak of, only the minimum runs.
test_the_minimum_catches_what_uniform_cases_miss() {
    local name
    for name in state-same-start shortcut-long-fall; do
        "$CC" -O2 -w "$WRONG/$name.c" -o program
        expect 0 permgame check --out "$name" --family uniform --random 100 -- ./program
        expect 1 permgame check --out "$name" --time 0.001 --shrink-time 0 --json r.json -- ./program
        json r.json .verdict wrong-answer
    done
}

# The time is only a bound, so that the outcome is the same on a slow machine.
test_the_default_plan_catches_every_one() {
    long_test
    local file
    for file in "$WRONG"/*.{c,cpp,java,py}; do
        expect 1 permgame check "$file" --time 250 --shrink-time 0 --out "$(basename "$file")"
    done
}

# fails_collisions BASE MODULUS [WORD...]
fails_collisions() {
    ./hashed "$@" <"$SOURCE_DIR/verify/plan/collisions.in" >actual
    expect 1 cmp actual expected
}

test_the_collisions_fail_every_hash_that_they_were_made_for() {
    local base modulus words word=$((1 << 32))
    "$CC" -O2 "$SOURCE_DIR/verify/tests/hashed.c" -o hashed
    permgame solve --strict "$SOURCE_DIR/verify/plan/collisions.in" >expected
    ./hashed 16 $((1 << 60)) <"$SOURCE_DIR/verify/plan/collisions.in" | cmp - expected # no hash, but a key
    for words in {,text}\ {,right}\ {,renumber}; do
        # shellcheck disable=SC2086
        fails_collisions 31 $word forget $words
    done
    fails_collisions 31 $word text tight
    for base in 17 31 33 37 101 131 233 257; do
        for modulus in $word 1000000007 1000000009 998244353; do
            fails_collisions $base "$modulus"
        done
    done
    expect 1 permgame check --time 0.001 --shrink-time 0 --json r.json -- ./hashed 31 $word forget
    json r.json .verdict wrong-answer
}

run_tests
