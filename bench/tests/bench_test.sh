#!/usr/bin/env bash
# permgame bench. No test asserts on a time.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

quick=(--solvers bottomup --n 5 --benchmark_min_time=0.001)

test_the_default_set_has_every_solver_and_task() {
    expect 0 permgame bench --benchmark_list_tests
    local name
    for name in solve/{rules,memo,bitmask,bottomup,simd,sliced,table}/uniform/8 parse/uniform/15 \
        generate/balanced/15 pool/bottomup/uniform/15/1/real_time; do
        contains out "$name"
    done
}

test_results_are_strict_json_with_their_context() {
    expect 0 permgame bench --solvers rules,bottomup --n 4 --benchmark_min_time=0.001s \
        --benchmark_repetitions=2 --benchmark_out=r.json
    contains out 'Speed-up over bottomup'
    lacks r.json NaN
    json r.json '.context | [has("commit", "compiler", "flags", "isa", "cpu")] | all' true
    json r.json '[.benchmarks[] | select(.run_type == "iteration") | has("memory")]' \
        '[true,true,true,true]'
    expect 0 permgame report r.json -o page.html
}

test_the_other_tasks_run_and_print_json() {
    expect 0 permgame bench '--benchmark_filter=^parse|^generate/uniform|^pool/bottomup/.*/1/' \
        --benchmark_min_time=1x --benchmark_format=json
    json out '.benchmarks | length' 3
}

test_bad_flags_are_errors() {
    local flag
    for flag in filter=nothing min_time=soon repetitions=0 format=xml colour=red out=no/such/dir; do
        expect 2 permgame bench "${quick[@]}" "--benchmark_$flag"
        lacks out solve/
    done
}

test_a_wrong_answer_fails_the_run_and_keeps_the_old_file() {
    echo before >r.json
    PLANTED_IN=solve/bottomup/uniform/5 PLANTED_FAULT=answer expect 1 \
        "$BUILD_DIR/planted/permgame-bench" bench "${quick[@]}" --benchmark_repetitions=3 \
        --benchmark_out=r.json
    contains err 'solve/bottomup/uniform/5: the solver says'
    equal "$(cat r.json)" before
}

test_an_interrupt_leaves_no_file() {
    permgame bench "${quick[@]}" --benchmark_min_time=600 --benchmark_out=r.json >out 2>err &
    eventually grep -qs '^compiler: ' err # Google Benchmark has begun
    kill -TERM $!
    expect 143 wait $!
    [[ ! -e r.json ]]
}

test_a_program_is_timed_and_checked() {
    expect 0 permgame bench --solvers bottomup --n 11 --benchmark_min_time=1x \
        --benchmark_out=r.json -- permgame solve --solver rules -j 1
    json r.json '[.benchmarks[].name] | join(" ")' \
        'startup/program/manual_time solve/program/uniform/11/manual_time solve/bottomup/uniform/11'
    contains out "The program's start-up"
    expect 1 permgame bench "${quick[@]}" -- echo Bob
    contains err 'the program says Bob for 2 1'
    expect 2 permgame bench "${quick[@]}" -- ./missing
}

test_past_the_judges_limit_only_a_long_file_is_forgiven() {
    # Wrong on the 150th line of any file, or on that case wherever it stands.
    cat >solution <<'EOF'
#!/bin/sh
cat >input
[ "$(head -n 1 input)" -lt 150 ] || sed -n 301p input >chosen
line=150
[ "$1" = line ] || line=$(awk -v row="$(cat chosen)" '$0 == row { print (NR - 1) / 2 }' input)
permgame solve input | awk -v line="$line" 'NR == line { $0 = /Bob/ ? "Alice" : "Bob" } 1'
EOF
    local run=(permgame bench --solvers simd --n 10 --benchmark_list_tests -- sh solution)
    expect 0 "${run[@]}" line
    contains err 'fewer than 1000 cases a run'
    : >chosen
    expect 1 "${run[@]}" case
    contains err "for $(cat chosen), permgame says"
}

run_tests
