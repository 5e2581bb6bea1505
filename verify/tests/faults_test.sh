#!/usr/bin/env bash
# check's default plan against the faults that real solutions have.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# shrinks FAULT EXPECTED: the sizes of the cases, and whether they are proven smallest.
shrinks() {
    expect 1 permgame check --json r.json "${@:3}" -- "$SOLUTION" "$1"
    json r.json '[.verdict, (.finding.cases | map(length)), .finding.minimal]' "[\"wrong-answer\",$2]"
    json r.json '.finding.confirmed_by | unique | length' 2
    local input
    input=$(jq -r .finding.input_file r.json)
    "$SOLUTION" <"$input" | cmp - "${input%.in}.ans"
    if "$SOLUTION" "$1" <"$input" | cmp -s - "${input%.in}.ans"; then
        fail "the saved input does not fail"
    fi
}

test_parity_of_n() {
    shrinks parity '[3],true'
    contains out 'Winning first moves'
}

test_parity_of_n_less_the_longest_increasing_subsequence() {
    shrinks lis '[4],true'
}

test_a_memo_too_small_for_fifteen() {
    shrinks small-memo '[15],false' --shrink-time 3
}

test_a_memo_cleared_only_when_n_changes() {
    shrinks stale '[3,3],true'
    contains out 'The last case passes alone'
}

test_a_fault_that_needs_three_cases() {
    shrinks third-case '[2,2,2],false'
}

test_a_falling_run_of_nine() {
    shrinks run-of-9 '[9],true' --shrink-time 300
    json r.json .finding.cases '[[9,8,7,6,5,4,3,2,1]]'
}

test_one_permutation_of_eight_and_then_it_goes_first() {
    shrinks one-of-8 '[8],true'
    expect 1 permgame check --random 1 --n 9 -- "$SOLUTION" one-of-8
    echo 'not input' >permgame-findings/check-junk.in
    expect 0 permgame check --random 1 --n 9 --json r.json -- "$SOLUTION"
    contains err 'passing over permgame-findings/check-junk.in:1:1'
    json r.json '[.cases, .program.saved_cases]' '[1,101]'
    expect 0 permgame check --exhaustive 7 -- "$SOLUTION" one-of-8
    contains err 'its cases lie outside this plan'
}

test_case_73_of_a_file() {
    permgame gen --cases 99 --seed 3 | sed '1s/.*/100/; 145a 8\n5 2 8 1 7 3 6 4' >in
    expect 1 permgame check --input in --json r.json -- "$SOLUTION" one-of-8
    json r.json '.finding | [.index, .cases]' '[72,[[5,2,8,1,7,3,6,4]]]'
    expect 0 permgame check --input in in --json r.json -- "$SOLUTION"
    json r.json '[.cases, .program.launches]' '[200,2]'
}

run_tests
