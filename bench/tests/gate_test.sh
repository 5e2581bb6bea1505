#!/usr/bin/env bash
# permgame compare --builds and --programs. Where a time decides, a scripted worker makes it up.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

subject=solve/bottomup/uniform/6
builds() { expect "$1" permgame compare --builds --benchmarks "$subject" --json c.json "${@:2}"; }

# worker DIR NANOSECONDS [REPLY_TO_OPEN]: the first may use `launch`, which counts from 0.
worker() {
    mkdir -p "$1"
    : >"$1/launches"
    cat >"$1/permgame-bench" <<EOF
#!/bin/sh
launch=\$(wc -l <$1/launches)
echo >>$1/launches
while read -r verb rest; do
    case \$verb in
    hello) echo 'ok ${VERSION:-2} {}' ;;
    memory) echo 'ok 0' ;;
    open) echo '${3:-ok 1 1}' ;;
    run) echo "ok \$(($2))" ;;
    esac
done
EOF
    chmod +x "$1/permgame-bench"
}

test_the_worker_speaks_the_protocol() {
    local pattern reply
    sed -n 's/^> //p' "$SAMPLES/protocol.txt" | permgame-bench worker >out
    while read -r pattern; do
        read -r reply <&3
        # shellcheck disable=SC2053
        [[ $reply == $pattern ]] || fail "found '$reply', expected '$pattern'"
    done < <(sed -n 's/^< //p' "$SAMPLES/protocol.txt") 3<out
}

test_a_worker_of_another_version_is_refused() {
    VERSION=1 worker old 1
    builds 2 old "$BUILD_DIR/bin"
    contains err 'old/permgame-bench: does not speak version 2'
}

test_the_default_set_has_every_solver() {
    expect 0 permgame compare --builds "$BUILD_DIR/bin" "$BUILD_DIR/planted" --rounds 2 --ci \
        --threshold 1e9 --json c.json
    json c.json '[.benchmarks[] | select(.name | test("^pool") | not) | .old > 0 and .new > 0] | all' true
    local solver
    for solver in $(permgame bench --n 4 --benchmark_list_tests | cut -d / -f 2); do
        contains out "solve/$solver/"
    done
    contains out parse/
}

test_twice_the_memory_is_a_finding_only_if_asked() {
    local sides=("$BUILD_DIR/bin" "$BUILD_DIR/planted" --rounds 4 --threshold 1e9)
    export PLANTED_IN=$subject PLANTED_FAULT=memory
    builds 0 "${sides[@]}"
    contains out '(+100.0%)'
    builds 1 "${sides[@]}" --memory-threshold 10 --confirm
    json c.json '.benchmarks[0].status' more-memory
}

test_memory_that_a_solver_reserves_as_it_goes_counts_too() {
    local subject=solve/gambit/uniform/15
    PLANTED_IN=$subject PLANTED_FAULT=memory builds 1 "$BUILD_DIR/bin" "$BUILD_DIR/planted" \
        --rounds 4 --threshold 1e9 --memory-threshold 10
    json c.json '.benchmarks[0].status' more-memory
}

# Threads can be timed only while both CPUs are free. Where they were not, this test is skipped.
test_a_pool_that_runs_one_job_at_a_time_is_slower() {
    [[ ! ${LLVM_PROFILE_FILE:-} ]] || skip 'threads that share coverage counters are slower than one'
    local subject=pool/bottomup/uniform/15/2 code=0
    permgame bench --benchmark_list_tests | grep "$subject/" >/dev/null || skip "needs two CPUs"
    PLANTED_IN=$subject PLANTED_FAULT=serial permgame compare --builds --benchmarks "$subject" \
        "$BUILD_DIR/bin" "$BUILD_DIR/planted" --rounds 6 --json c.json >out 2>err || code=$?
    [[ $(jq -r '.benchmarks[0].status' c.json) != @(busy|noisy) ]] || skip "the machine is busy"
    json c.json '.benchmarks[0].status' slower
    equal "$code" 1
}

test_threads_that_never_run_at_once_get_no_verdict() {
    local subject=pool/bottomup/uniform/15/2
    (($(nproc) > 1)) || skip "needs two CPUs"
    worker old 1000000 # which starts no threads
    builds 3 old old --rounds 2
    json c.json '.benchmarks[0].status' busy
}

test_a_slowdown_is_a_regression_unless_declared() {
    worker old 2000000
    worker new 2200000
    builds 1 old new --rounds 3 --confirm
    contains out '+10.0%'
    contains out 'measured twice'
    builds 0 old new --rounds 3 --allow 'solve/*'
    git init -q .
    git commit -q --allow-empty -m first -m 'Allow-Regression: *'
    git commit -q --allow-empty -m second -m 'allow-regression: parse/*, solve/bottomup/*'
    builds 0 old new --rounds 3 --since HEAD^ --allow other
    builds 1 old new --rounds 3 --since HEAD
    builds 0 new old --rounds 3
    json c.json '.benchmarks[0].status' faster
}

test_a_slowdown_that_does_not_repeat_is_no_verdict() {
    worker old 2000000
    worker new 'launch <= 3 ? 3000000 : 2000000'
    builds 3 old new --rounds 3 --confirm
    json c.json '.benchmarks[0].status' unconfirmed
}

test_noise_gets_more_rounds_and_then_no_verdict() {
    worker old 2000000
    worker new 'launch % 2 ? 1000000 : 4000000'
    builds 3 old new
    json c.json '.benchmarks[0] | [.status, .samples]' '["noisy",40]'
}

test_other_cases_and_other_benchmarks() {
    worker old 1000000 'ok 2 2'
    worker new 9000000
    builds 3 old new
    contains out 'workloads differ'
    worker old 1000000 'unknown name'
    builds 2 old new
    contains err "only new: $subject"
    builds 2 missing new
    contains err missing/permgame-bench
}

test_wrong_answers_and_crashes_are_findings() {
    export PLANTED_IN=$subject
    PLANTED_FAULT=crash builds 1 "$BUILD_DIR/bin" "$BUILD_DIR/planted"
    contains out 'on the new side: the worker was killed by signal 9'
    PLANTED_FAULT=crash builds 3 "$BUILD_DIR/planted" "$BUILD_DIR/bin"
    PLANTED_FAULT=answer builds 1 "$BUILD_DIR/bin" "$BUILD_DIR/planted"
    json c.json .verdict wrong-answer
}

test_an_unwritable_path_fails_before_measuring() {
    worker old 1
    builds 2 old old --markdown no/such/file.md
    contains err no/such/file.md
    [[ ! -s old/launches ]]
}

test_programs_get_the_same_input() {
    mkdir "it's (v2) Σ"
    # shellcheck disable=SC2016 # the script expands it
    printf '#!/bin/sh\ntee -a "$1" | permgame solve\n' >"it's (v2) Σ/run"
    chmod +x "it's (v2) Σ/run"
    local program="\"it's (v2) Σ/run\""
    expect 0 permgame compare --programs "$program old" "$program new" --family uniform --cases 1 \
        --rounds 3 --threshold 1e9
    cmp old new
    equal "$(awk 'NF >= 15' old | cut -d ' ' -f -14 | sort -u | wc -l)" 3 # a new case in each round
    expect 1 permgame compare --programs 'echo Alice' 'echo Bob' --cases 1 --n 2
    contains out 'echo Bob answers Bob for 2 1, but Alice wins'
    expect 1 permgame compare --programs 'permgame solve' "sh -c 'echo oops >&2; exit 4'"
    contains out 'status 4: oops'
    expect 2 permgame compare --programs 'permgame solve' ./missing
    expect 2 permgame compare --programs 'permgame solve' 'cat | cat'
    echo before >c.py
    expect 2 permgame compare --programs 'permgame solve' 'python3 c.py' --markdown c.py
    expect 2 permgame compare --programs "sh -c 'python3 c.py'" 'permgame solve' --junit ./c.py
    equal "$(cat c.py)" before
}

test_instructions_are_counted() {
    [[ -z $SANITIZE && $(command -v valgrind) ]] || skip "needs valgrind, and no sanitizer"
    builds 0 "$BUILD_DIR/bin" "$BUILD_DIR/bin" --instructions
    json c.json '.benchmarks[0] | [.unit, (.change | fabs) < 0.1, .old > 64]' '["instructions",true,true]'
    VALGRIND_OPTS=--nonsense expect 1 permgame compare --instructions --family uniform --cases 100 --n 10 --programs "permgame solve --solver simd" \
        "permgame solve --solver rules"
    contains out '1 slower'
    local wrapped
    for wrapped in 'env permgame solve' "sh -c 'permgame solve; true'"; do
        expect 3 permgame compare --instructions --family uniform --cases 100 --n 4 --programs 'permgame solve' "$wrapped"
        contains out 'starts another program or process'
    done
}

run_tests
