#!/usr/bin/env bash
# check, with programs that are odd, hostile to pipes, or hungry.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# gives VERDICT SCRIPT [OPTION...]: checks a shell script, in which $S is a right solution.
gives() {
    local code=1
    [[ $1 != pass ]] || code=0
    S=$SOLUTION expect $code permgame check --exhaustive "${UP_TO:-4}" --json r.json --junit r.xml "${@:3}" \
        -- bash -c "$2"
    json r.json .verdict "$1"
    xmllint --noout r.xml
    rm -rf permgame-findings
}

# shellcheck disable=SC2016
test_harmless_quirks_pass() {
    gives pass '"$S"'
    json r.json '[.cases, .program.launches, all(.sizes[]; .exhaustive)]' '[29,3,true]'
    contains out 'limit 10.0 s'
    contains out 'limit 512.0 MiB'
    gives pass 'echo debugging; "$S" >"$OUTPUT_PATH"'
    gives pass '"$S" | sed "s/$/  \r/" | head -c -1'
    gives pass 'head -c 1048576 /dev/zero >&2; "$S"'
    gives pass '"$S" increasing'
    gives wrong-answer '"$S" increasing' --increasing
    json r.json .finding.cases '[[1]]'
    contains out 'The judge never sends'
}

# shellcheck disable=SC2016
test_bad_output_is_quoted_safely() {
    gives bad-output '"$S" | tr A-Z a-z'
    contains out alice
    gives bad-output '"$S"; echo Bob'
    gives bad-output '"$S" | sed 1d'
    gives bad-output 'echo thinking; "$S"'
    gives bad-output 'printf "\377\000\033[2J<&]]>\357\277\277\n" | tee /dev/stderr'
    contains out '\xff\x00\x1b[2J<&]]>'
    gives bad-output 'exit 0'
    json r.json '.finding | [.cases, .expected, .actual, .minimal]' '[[[2,1]],["Alice"],[],true]'
    gives output-limit 'yes Alice'
}

# shellcheck disable=SC2016
test_crashes_tell_how() {
    gives crash '"$S"; seq 100 >&2; exit 7'
    contains out 'status 7'
    contains out '  100'
    gives crash 'exec "$S" abort-on-4'
    contains out 'the largest comes first'
    json r.json '.finding | [.cases, .minimal]' '[[[4,1,2,3]],true]'
    gives crash 'exec "$S" abort-later'
    json r.json '.finding | [.cases, .passes_alone]' '[[[2,1],[2,1]],true]'
    gives crash 'exec ./misspelt'
    contains out 'is the command right?'
}

test_one_answer_is_not_put_down_to_state() {
    expect 1 permgame check --exhaustive 3 -- sh -c "\"$SOLUTION\" | head -n 1"
    contains out 'It answers only the first case.'
    lacks out 'left over'
}

test_debug_text_is_not_taken_for_the_answers() {
    echo '#include <stdio.h>
#include <stdlib.h>
char *permutationGame(int n, int *a) { puts("Alice"); exit(0); }' >quits.c
    expect 1 permgame check --exhaustive 2 quits.c
    contains out 'Its stdout, which does not count:'
    lacks out Actual
    expect 1 permgame check --exhaustive 2 -- sh -c 'echo thinking; exit 1'
    lacks out Actual
}

test_an_answer_is_not_cut_at_a_nul() {
    printf '%s\n' '#include <string>
#include <vector>
std::string permutationGame(std::vector<int>) { return std::string("Alice\0junk", 10); }' >nul.cpp
    expect 1 permgame check --exhaustive 2 --shrink-time 0 --json r.json nul.cpp
    json r.json .verdict bad-output
}

test_the_sanitizers_see_an_input_that_ran_out_of_time() {
    echo 'char *permutationGame(int n, int *a) {
    volatile int past = a[n];
    for (;;) {}
}' >overrun.c
    expect 1 permgame check --exhaustive 2 --time-limit 0.5 --shrink-time 0 --json r.json overrun.c
    json r.json '[.verdict, (.finding.sanitizer | test("heap-buffer-overflow.*overrun.c:2"))]' '["time-limit",true]'
    grep -A 1 '^time-limit: ' out | grep -q '^Built with sanitizers, it '
}

test_each_input_needs_an_option_of_its_own() {
    mkdir t1 t2
    echo '1 2 2 1' | tee t1/a.in >t2/b.in
    expect 2 permgame check --input t1 t2 "$SOLUTION"
    contains err 'found no solution in t2. If that is an input, give it an --input of its own'
    expect 2 permgame check --input t1/a.in t2/b.in "$SOLUTION"
    contains err 'give it an --input of its own'
    expect 0 permgame check --input t1 --input t2 "$SOLUTION"
    contains out t2/b.in
}

test_an_unshrunk_crash_is_not_put_down_to_state() {
    printf '3 4 4 1 2 3 2 2 1 2 2 1' >in
    expect 1 permgame check --input in --shrink-time 1e-9 --json r.json -- "$SOLUTION" abort-on-4
    json r.json .finding.passes_alone false
    lacks out 'state that is left over'
}

test_a_mistyped_command_is_told_at_once_and_not_saved() {
    expect 1 permgame check --json r.json -- sh -c 'exec ./misspelt'
    contains out 'is the command right?'
    [[ ! -e permgame-findings ]]
}

test_two_programs_that_fail_on_one_input_keep_their_own_evidence() {
    expect 1 permgame check --exhaustive 2 --json a.json -- echo alice
    expect 1 permgame check --exhaustive 2 --json b.json -- echo ALICE
    equal "$(cat "$(jq -r '.finding.input_file | sub("in$"; "out")' a.json)")" alice
    equal "$(cat "$(jq -r '.finding.input_file | sub("in$"; "out")' b.json)")" ALICE
}

test_a_mismatch_that_cannot_be_confirmed_is_saved_and_told() {
    [[ -z $SANITIZE ]] || skip "sanitizers need a large address space"
    permgame gen --cases 1 --n 28 --seed 1 >in
    permgame solve in | sed 's/Alice/Bob/; t; s/Bob/Alice/' >wrong
    expect 3 bash -c 'ulimit -v 200000; permgame check --input in -j 1 -- cat wrong'
    contains out 'incomplete: unconfirmed: cat wrong answers'
    cmp in permgame-findings/check-*.in
}

test_input_files_and_folders_are_named() {
    mkdir -p tests/secret
    printf '1\n2\n2 1\n' >tests/a.in
    printf '2\r\n3\r\n2 1 3\r\n8\r\n5 2 8 1 7 3 6 4\r\n' >tests/secret/b.in
    cp tests/a.in tests/secret/c.in
    expect 1 permgame check --input tests --shrink-time 0 --json r.json -- "$SOLUTION" one-of-8
    json r.json '.inputs | map([.file, .exact, .result])' \
        '[["tests/a.in",true,"pass"],["tests/secret/b.in",false,"wrong-answer"],["tests/secret/c.in",true,"not reached"]]'
    contains out 'found in tests/secret/b.in, case 2'
    json r.json '.finding.cases | length' 2
    expect 0 permgame check --input tests/a.in --input tests/secret "$SOLUTION"
    contains out 'and the time limit, as no batch had 100 cases'
}

# shellcheck disable=SC2016
test_limits_are_enforced() {
    gives time-limit 'exec "$S" spin' --time-limit 0.1
    json r.json .finding.replay "$(jq -r .finding.replay r.json | grep -e '--time-limit 0.1')"
    UP_TO=2 gives time-limit '(trap "" TERM; echo $BASHPID >>pids; exec sleep 600) & wait' --time-limit 0.05
    local pid
    while read -r pid; do eventually is_gone "$pid"; done <pids
    UP_TO=2 gives memory-limit 'exec "$S" hog'
}

test_limits_spare_the_innocent() {
    expect 0 permgame check --exhaustive 3 -- "$SOLUTION" reserve
    expect 0 permgame check --random 1600 --n 3 -j 16 --time-limit 1 -- "$SOLUTION" busy
    # Confirming n=27 takes the harness 128 MiB, which is not the program's.
    permgame gen --cases 1 --n 27 --seed 1 >large
    permgame solve large >answer
    expect 0 permgame check --input large --memory-limit 64 -- cat answer
}

# shellcheck disable=SC2016
test_a_first_launch_that_fails_is_flaky() {
    S=$SOLUTION expect 1 permgame check --random 100 --json r.json -- \
        bash -c 'if mkdir started; then "$S" parity; else "$S"; fi'
    json r.json '[.verdict, (.finding.cases | length), (.finding.actual | length)]' '["flaky",100,100]'
    local input
    input=$(jq -r .finding.input_file r.json)
    "$SOLUTION" parity <"$input" | cmp - "${input%.in}.out"
    "$SOLUTION" <"$input" | cmp - "${input%.in}.ans"
}

test_a_program_that_cannot_run_is_bad_usage() {
    expect 2 permgame check -- ./missing
    touch plain
    expect 2 permgame check -- ./plain
    expect 2 permgame check plain
    expect 2 permgame check --
    expect 2 permgame check --n 33 -- "$SOLUTION"
    contains err "expected at most 32"
    [[ ! -e permgame-findings ]]
}

test_odd_paths_replay() {
    local dir="my dir/it's (v2) Σ"
    mkdir -p "$dir"
    cp "$SOLUTION" "$dir/a\$b"
    expect 1 permgame check --out "$dir/out" --memory-limit 99 --json r.json -- "$dir/a\$b" lis
    contains out "Replay: $(jq -r .finding.replay r.json)"
    json r.json '.finding.replay | startswith("permgame check ") and contains("--memory-limit 99")' true
    expect 1 replay r.json
    contains out wrong-answer
}

# shellcheck disable=SC2016
test_ctrl_c_leaves_no_process() {
    permgame check --json r.json -- bash -c 'echo $$ >>pids; exec sleep 600' >out 2>err &
    eventually test -s pids
    interrupt $!
    json r.json .verdict incomplete
    local pid
    while read -r pid; do is_gone "$pid"; done <pids
}

# shellcheck disable=SC2016
test_a_finding_is_saved_before_it_is_shrunk() {
    local slow='mkdir first 2>/dev/null || sleep "$0"; "$S" parity'
    S=$SOLUTION permgame check --random 100 --json r.json -- bash -c "$slow" 600 >out 2>err &
    eventually grep -q shrinking err
    contains err 'wrong-answer: '
    interrupt $!
    json r.json '[.verdict, .finding.minimal]' '["wrong-answer",false]'
    [[ -s $(jq -r .finding.input_file r.json) ]]

    S=$SOLUTION expect 1 permgame check --random 100 --n 15 --out other --shrink-time 0.1 \
        --json r.json -- bash -c "$slow" 0.2
    json r.json '.finding | [(.cases | map(length)), .minimal]' '[[15],false]'
}

test_few_different_cases_are_not_passed_off_as_many() {
    expect 0 permgame check --random 10000 --n 3 --json r.json -- "$SOLUTION"
    contains out 'at most 5 different'
    json r.json '.sizes[0] | [.cases, .distinct_at_most, .exhaustive]' '[10000,5,false]'
}

run_tests
