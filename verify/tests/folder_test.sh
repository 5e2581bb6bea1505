#!/usr/bin/env bash
# check on several solutions at once.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# solution PATH [FAULT]
solution() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\nexec "%s" %s\n' "$SOLUTION" "${2:-}" >"$1"
    chmod +x "$1"
}

test_each_solution_costs_only_its_own_row() {
    solution class/right
    solution class/parity parity
    solution class/spins spin
    solution 'class/<b>&crashes' abort-on-4
    echo 'int main(void) { return }' >class/typo.c
    echo 'remember the milk' | tee class/notes.txt >class/todo.txt
    expect 1 permgame check class --exhaustive 5 --time-limit 0.3 --json r.json --junit r.xml
    json r.json '[.format, .command, .verdict, (.left_out | map(.name))]' '[1,"check","crash",["class/notes.txt","class/todo.txt"]]'
    json r.json '.solutions | map([.name[6:], .verdict, .rank, .finding.cases])' \
        '[["right","pass",1,null],["<b>&crashes","crash",null,[[4,1,2,3]]],["parity","wrong-answer",null,[[1,3,2]]],["spins","time-limit",null,[[2,1]]],["typo.c","build-error",null,null]]'
    json r.json '[.solutions[].finding.input_file | values | sub("/[^/]*$"; "")] | unique | length' 3
    contains out '1 of 5 solutions passed, 4 failed, 2 left out'
    contains out 'class/typo.c:1:'
    contains out 'Left out: class/notes.txt, class/todo.txt: it is neither source code'
    equal "$(xmllint --xpath 'concat(count(//testcase), " ", //testsuite/@failures)' r.xml)" '7 4'
    expect 1 bash -c "$(jq -r '.solutions[2].finding.replay' r.json)"
}

test_an_input_that_broke_one_goes_to_the_others_in_either_order() {
    solution a one-of-8
    solution b one-of-8
    expect 1 permgame check b --input <(echo 1 8 5 2 8 1 7 3 6 4) --out first --json r.json
    expect 0 permgame check a b --random 1 --n 9 --json r.json
    local kept
    solution b parity
    expect 1 permgame check a b --exhaustive 3 --json r.json
    kept=$(dirname "$(jq -r '.solutions[1].finding.input_file' r.json)")
    rm "$kept"/*
    cp first/*.in "$kept"
    solution b one-of-8
    expect 1 permgame check b a --random 1 --n 9 --shrink-time 0 --json r.json
    json r.json '.solutions | map([.name, .verdict, .cases])' '[["a","wrong-answer",1],["b","wrong-answer",0]]'
    contains out 'It passed its own plan, and failed on an input that broke another.'
}

test_a_name_stays_text_in_csv_and_no_output_replaces_a_solution() {
    solution ./=SUM\(1\)
    solution ./other
    expect 0 permgame check '=SUM(1)' other --exhaustive 3 --csv r.csv
    grep -qE "^[12],\"?'=SUM\(1\)\"?,pass," r.csv
    expect 2 permgame check . --csv other
    mkdir empty
    expect 2 permgame check empty
}

test_csv_on_stdout_stands_alone() {
    solution right
    expect 0 permgame check ./right --exhaustive 2 --csv -
    equal "$(cut -d , -f 3 out | xargs)" 'verdict pass'
}

test_a_bad_request_is_told_once_and_blames_no_solution() {
    solution class/a
    solution class/b
    echo 1 3 1 1 2 >bad.in
    expect 2 permgame check class --input bad.in
    equal "$(cat out err | wc -l)" 1
    expect 2 permgame check class --random 1 --n 35
    expect 2 permgame check class --input <(echo 1 2 2 1)
    contains err 'can be read only once'
}

test_a_missing_toolchain_is_no_verdict() {
    solution class/right
    echo 'int main(void) { return 0; }' >class/other.c
    CC=no-such-compiler expect 3 permgame check class --exhaustive 3 --json r.json
    json r.json '[.verdict, (.solutions | map(.verdict))]' '["incomplete",["pass","incomplete"]]'
    contains out no-such-compiler
}

test_ctrl_c_keeps_the_finished_rows() {
    solution class/a
    solution class/b spin
    solution class/c
    permgame check class --exhaustive 3 --time-limit 600 --json r.json >out 2>err &
    eventually grep -q '1 of 3' err
    interrupt $!
    json r.json '[.verdict, (.solutions | map(.verdict))]' '["incomplete",["pass","incomplete","incomplete"]]'
}

run_tests
