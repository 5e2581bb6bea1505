#!/usr/bin/env bash
# verify reports whatever a solver does: crashes, endless loops, and faults on the paths of solve.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

test_a_crash_is_a_finding_in_a_shard_too() {
    local plan=(--solvers 'simd,crashes' --random 2000 --n 9)
    expect 1 "$PLANTED" verify "${plan[@]}" --json r.json --junit r.xml
    json r.json '[.verdict, .finding.subject, .finding.cases]' '["crash","crashes",[[5,1,2,3,4]]]'
    equal "$(xmllint --xpath 'string(//failure/@type)' r.xml)" crash
    expect 1 replay r.json
    contains out 'crash: crashes'
    expect 1 "$PLANTED" verify "${plan[@]}" --shard 1/1 --shrink-time 0 --json 1.json
    expect 1 permgame merge 1.json
    contains out 'crash: crashes'
}

test_a_crash_that_does_not_recur_is_flaky() {
    expect 1 "$PLANTED" verify --solvers simd,crashes_once --exhaustive 6 --json r.json
    json r.json '[.verdict, .finding.subject]' '["flaky","crashes_once"]'
}

test_an_endless_loop_is_a_time_limit_even_with_time() {
    long_test
    expect 1 "$PLANTED" verify --solvers simd,spins --n 6 --time 0.1 --time-limit 0.2 -j 1 \
        --shrink-time 200 --json r.json
    json r.json '[.verdict, .finding.subject, (.finding.cases | length)]' '["time-limit","spins",1]'
    json r.json '.finding.replay | contains("--time-limit 0.2")' true
}

test_the_default_plan_runs_solvers_on_threads() {
    PLANT=threads expect 1 "$PLANTED" verify --json r.json
    json r.json '[.verdict, .finding.subject]' '["crash","simd"]'
    contains out '--solver-threads 2'
    PLANT=threads expect 1 replay r.json
}

test_a_kernel_that_is_wrong_at_every_width_is_not_its_own_second_opinion() {
    [[ -z $SANITIZE ]] || skip "the second opinions take minutes"
    echo "1 25 7 $(seq -s ' ' 25 -1 8) 1 2 3 4 5 6" >in
    PLANT=large expect 1 "$PLANTED" verify --solvers simd --input in --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.subject, .finding.confirmed_by]' \
        '["wrong-answer","simd",["bitmask","bottomup","runs"]]'
}

test_a_bad_lane_depends_on_the_place_in_the_batch() {
    expect 1 "$PLANTED" verify --solvers simd,last_lane --random 3000 --n 9 --json r.json
    json r.json '.finding | [.depends_on_place, (.cases | length), (.cases | unique)]' '[true,256,[[1]]]'
    contains out 'depends on the place in the batch'
    (($(sed -n '/^wrong-answer/,$p' out | wc -l) < 25))
    expect 1 replay r.json
}

run_tests
