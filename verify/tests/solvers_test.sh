#!/usr/bin/env bash
# verify and census: what they cover, and that planted bugs are caught and shrunk.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

test_exhaustive_counts_and_reports() {
    expect 0 permgame verify --exhaustive 7 --isa all -v --json r.json --junit r.xml
    contains out 'pass: 5,913 cases'
    contains out 'simd/scalar'
    json r.json '[.format, .verdict, .seed, .cases, .finding]' '[1,"pass","1",5913,null]'
    json r.json '[.sizes[].bob]' '[1,1,2,5,52,132,2257]'
    json r.json 'all(.sizes[]; .exhaustive and .cross_checked == .cases and .facts_checked > 0)' true
    json r.json '[.subjects[].cases] | unique' '[5913]'
    equal "$(xmllint --xpath 'string(//testsuite/@failures)' r.xml)" 0
    [[ ! -e permgame-findings && ! -s err ]]
}

test_random_plans_are_exact_and_the_same_on_any_threads() {
    local threads plan=(--random 2003 --n 3-17 --seed 9 --solvers 'simd,sliced,memo')
    for threads in 1 8; do
        expect 0 permgame verify "${plan[@]}" -j $threads --json $threads.json
    done
    equal "$(essence 1.json)" "$(essence 8.json)"
    json 1.json '[.cases, (.sizes | length), ([.sizes[].cases] | max - min)]' '[2003,15,1]'
    json 1.json '[.subjects[] | .sizes | map(.n) | max]' '[17,17,16]'
    json 1.json '.families | length' 11
    expect 0 permgame verify --random 50 --n 2-5 --family balanced,layered --seed random --json r.json
    contains err "seed $(jq -r .seed r.json)"
    json r.json .families '["layered","balanced"]'
}

test_slow_solvers_get_a_share_and_the_summary_says_so() {
    expect 0 permgame verify --random 3 --n 27 --json r.json
    json r.json '[.subjects[] | select(.cases > 0) | .name]' '["simd","gambit"]'
    json r.json '.sizes[0] | [.cross_checked, .facts_checked]' '[0,3]'
    contains out 'No independent check: 3 cases with n = 27'
    contains out 'but none was checked with rules'
    expect 0 permgame verify --time 0.3 --n 10 --json r.json
    json r.json '.subjects[0].name == "rules" and .subjects[0].cases < .cases / 100' true
}

test_no_verdict_is_not_a_pass() {
    expect 3 permgame verify --random 0 --json r.json --junit r.xml
    contains out 'incomplete: nothing was checked'
    equal "$(xmllint --xpath 'string(//error/@type)' r.xml)" incomplete
    expect 3 permgame verify --exhaustive 20 --solvers simd,sliced --time 0.2 --json r.json
    contains out 'time ran out'
    json r.json '[.verdict, (.sizes[-1].n < 20)]' '["incomplete",true]'
}

test_impossible_requests_are_refused() {
    local words
    for words in '--exhaustive 21' '--solvers simd,simd' '--solvers nobody' '--isa mmx' '--time 0' \
        '--solvers rules,memo --random 5 --n 17' '--exhaustive 5 --n 9' '--shard 3/2' '--shard 2' \
        '--shard 1/2 --time 1' '--shard 1/2 --seed random' '--random 5 --n 2 --family balanced' \
        '--input missing' '--input a --random 1' stray '--json no/such/dir' '--json a --junit a' \
        '--out /dev/null/x'; do
        # shellcheck disable=SC2086
        expect 2 permgame verify $words
        [[ -s err && ! -s out ]]
    done
}

test_ctrl_c_leaves_a_partial_report() {
    permgame verify --exhaustive 20 --solvers simd,sliced --checkpoint c --json r.json >out 2>err &
    eventually has_progress c
    interrupt $!
    contains out 'incomplete: interrupted'
    json r.json '[.verdict, .cases > 0]' '["incomplete",true]'
}

test_progress_and_colour_only_on_a_terminal() {
    local run='permgame verify --time 0.5 --n 5'
    TERM=xterm NO_COLOR='' script -qec "$run" /dev/null >out
    contains out ' left'
    contains out $'\e[1;32mpass'
    TERM=xterm NO_COLOR=1 script -qec "$run" /dev/null >out
    lacks out $'\e[1;32m'
}

# caught SOLVERS PLAN...: the same finding on 1 and 8 threads, which its replay line repeats.
caught() {
    local threads
    for threads in 1 8; do
        expect 1 "$PLANTED" verify --solvers "$@" -j $threads --json $threads.json --junit r.xml
    done
    equal "$(essence 8.json)" "$(essence 1.json)"
    equal "$(xmllint --xpath 'string(//failure/@type)' r.xml)" wrong-answer
    cp out told
    expect 1 replay 1.json
    permgame solve "$(jq -r .finding.input_file 1.json)" >right
    equal "$(jq -r '.finding.expected[]' 1.json)" "$(cat right)"
}

test_a_rare_bug_is_caught() {
    caught rare,simd --exhaustive 8
    json 1.json '.finding | [.subject, .cases, .minimal]' '["rare",[[5,2,8,1,7,3,6,4]],true]'
    contains told 'It is the odd one out against'
    contains told 'Best play:'
}

test_a_bug_at_one_size_is_caught() {
    caught simd,at_fifteen --random 5000 --shrink-time 0.4
    json 1.json '.finding | [.subject, (.cases | map(length)), .minimal]' '["at_fifteen",[15],false]'
    json 1.json '.finding | [.expected, .actual]' '[["Bob"],["Alice"]]'
}

test_a_large_case_is_shrunk_to_the_smallest() {
    caught sliced,pattern --random 500 --n 18
    json 1.json '.finding | [.cases, .minimal]' '[[[3,2,1]],true]'
}

test_stale_state_is_caught_as_a_sequence() {
    caught stale,simd --random 500 --n 6-7
    json 1.json '.finding | [(.cases | map(length)), .passes_alone, .minimal]' '[[4,4],true,true]'
    contains told 'The last case passes alone'
}

test_the_facts_alone_catch_a_bug() {
    expect 1 "$PLANTED" verify --solvers pattern --exhaustive 5 --json r.json
    json r.json .finding.cases '[[3,2,1]]'
    local n
    for n in 20 22; do # wrong about a padded copy, and about the case itself
        expect 1 "$PLANTED" verify --solvers large --random 1 --n $n --shrink-time 0.2 --json r.json
        json r.json '.finding.cases | map(length)' '[22]'
    done
}

test_a_bug_that_does_not_recur_is_flaky() {
    expect 1 "$PLANTED" verify --solvers simd,once --exhaustive 5 --json r.json
    json r.json '[.verdict, .finding.subject, (.finding.cases | length)]' '["flaky","once",120]'
}

test_an_answer_that_is_wrong_only_in_a_batch_of_facts_can_be_replayed() {
    expect 1 "$PLANTED" verify --solvers after_larger,simd --random 50 --n 7 --json r.json
    json r.json '[.verdict, .finding.subject, (.finding.cases | length)]' '["wrong-answer","after_larger",2]'
    expect 1 "$PLANTED" verify --solvers after_larger,simd --input "$(jq -r .finding.input_file r.json)"
}

test_a_broken_fact_that_does_not_recur_saves_the_true_answer() {
    expect 1 "$PLANTED" verify --solvers worn,simd --random 50 --n 7 --json r.json
    json r.json '[.verdict, .finding.subject]' '["flaky","worn"]'
    permgame solve "$(jq -r .finding.input_file r.json)" >right
    equal "$(cat permgame-findings/*.ans)" "$(cat right)"
}

test_census_counts() {
    expect 0 permgame census --n 11 -j 3 --json r.json --junit r.xml
    contains err 'iB of memory'
    json r.json '[.sizes[].bob]' '[1,1,2,5,52,132,2257,11559,134606,1481357,11473014]'
    json r.json '[.command, all(.sizes[]; .exhaustive and .cross_checked > 0)]' '["census",true]'
    expect 0 permgame census --n 1
    expect 3 permgame census --n 19
    contains err 'TiB of memory'
    expect 2 permgame census --n 21
    expect 2 permgame census
}

test_census_notices_a_wrong_table() {
    PLANT=table expect 1 "$PLANTED" census --n 12 --json r.json
    json r.json '[.verdict, .finding.subject, .sizes[-1].n]' '["wrong-answer","table",10]'
}

test_a_wrong_table_is_replayed() {
    export PLANT=table
    caught sliced,table --random 300 --n 10 --table-memory 1
    json 1.json '.finding | [.subject, (.cases | map(length)), .minimal]' '["table",[10],true]'
    contains told '--table-memory 1'
}

test_a_named_solver_that_saw_nothing_leaves_no_verdict() {
    expect 3 permgame verify --solvers rules,simd --random 4 --n 14
    tail -1 out | grep -q '^incomplete: rules was not checked'
}

test_the_summary_fits_one_screen() {
    expect 0 permgame verify --exhaustive 6 --random 300 --n 2-27 --isa all --solver-threads 2
    (($(wc -l <out) <= 20 && $(wc -L <out) <= 100))
    contains out 'Compared with one another: rules, memo, '
    contains out 'Covered: every case up to n = 6, and '
    contains out 'No independent check: '
    contains out 'any case above n = 27'
}

test_junit_names_tell_plans_apart() {
    expect 0 permgame verify --exhaustive 3 --junit a.xml
    expect 0 permgame verify --exhaustive 3 --solvers memo,simd --junit b.xml
    equal "$(xmllint --xpath 'string(//testcase/@name)' a.xml)" 'verify --exhaustive 3'
    equal "$(xmllint --xpath 'string(//testcase/@name)' b.xml)" 'verify --exhaustive 3 --solvers memo,simd'
}

test_reports_overwrite_no_input() {
    permgame gen --seed 1 --n 5 | tee in >before
    expect 2 permgame verify --input in --json ./in
    expect 2 permgame check --junit in -- cat in
    expect 2 permgame verify --exhaustive 3 --json ./new --checkpoint new
    # shellcheck disable=SC2094
    expect 2 permgame verify --input - --json in <in
    cmp in before
    expect 0 permgame verify --input - --json - <in
    json out .cases 100
    cp out shard.json
    expect 2 permgame merge shard.json --json shard.json
}

test_time_bounds_even_one_large_case() {
    expect 3 permgame verify --time 0.01 --n 29 --solvers bottomup --family uniform -j 1
    contains out 'nothing was checked'
}

test_too_little_memory_for_the_default_plan_is_no_pass() {
    [[ -z $SANITIZE ]] || skip "sanitizers need a large address space"
    expect 3 bash -c 'ulimit -v 350000; permgame verify -j 1 2>&1'
    contains out '--n 10-28 leaves out the largest sizes'
}

test_wrong_winning_moves_are_told_with_their_case() {
    printf '3\n3 2 1 3\n4 4 2 3 1\n2 2 1\n' >in
    PLANT=moves expect 1 "$PLANTED" verify --input in --solvers moves --shrink-time 0 --json r.json
    json r.json .verdict bad-output
    contains out 'for 4 2 3 1 it got the moves'
}

# As the replay of a finding in pg_winning_moves does.
test_the_solvers_of_few_runs_need_no_other_beside_them() {
    echo "1 34 $(seq -s ' ' 31) 34 33 32" >few
    expect 0 permgame verify --input few --solvers moves --json r.json
    json r.json '.sizes | map([.n, .alice])' '[[34,1]]'
    permgame gen --n 30 >many
    expect 2 permgame verify --input many --solvers runs
    contains err 'expected fewer for the solver runs'
}

test_the_default_plan_says_when_it_has_no_cases_for_runs() {
    expect 2 permgame verify --solvers runs
    contains err 'need another solver beside them'
    expect 2 permgame verify --solvers runs,simd --n 10
    contains err 'no --n or --family'
}

run_tests
