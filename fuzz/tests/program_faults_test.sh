#!/usr/bin/env bash
# Each allocation, thread creation, read and write of solve and verify fails in turn, in copies of
# the programs that are linked with fuzz/faults. Under AddressSanitizer a leak fails a run too.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

# fail_each_call CHECK PROGRAM ARG...: after each run, CHECK judges what it left, with `code` set.
# At every eighth call the fault also lasts. A run may do without the call and succeed;
# otherwise it has no verdict, and says why.
fail_each_call() {
    local check=$1 program=$BUILD_DIR/faulty/$2 call=0 refusals=0 lasting code said
    shift 2
    while ((++call)); do
        for lasting in '' +; do
            [[ -z $lasting ]] || ((call % 8 == 1)) || continue
            code=0
            PERMGAME_FAULT=$call$lasting "$program" "$@" >out 2>err || code=$?
            IFS= read -rd '' said <err || true
            [[ $said == *'fault: '* ]] || break 2
            [[ $code == 0 || ($code == 3 && $said =~ (permgame|input):\ .*(memory|cannot)) ]] ||
                fail "exit $code with PERMGAME_FAULT=$call$lasting: $*"
            "$check" || fail "$check with PERMGAME_FAULT=$call$lasting: $*"
            refusals=$((refusals + (code != 0)))
        done
    done
    equal "$code" 0
    "$check" || fail "$check without a fault: $*"
    ((refusals > 0)) || fail "no fault had any effect: $*"
    printf '%d calls failed in turn: %s\n' $((call - 1)) "$*"
}

# All the answers, or after a failure a first part of them.
right_answers() {
    if ((code == 0)); then
        cmp -s out expected
    else
        cmp -s -n "$(wc -c <out)" out expected
    fi
}

test_solve_on_threads() {
    permgame gen --cases 6000 --n 2-14 --seed 1 >input
    permgame solve --solver simd input >expected
    fail_each_call right_answers permgame solve -j 3 input
}

test_solve_with_tables() {
    permgame gen --cases 30 --n 2-9 --seed 1 >input
    permgame solve input >expected
    fail_each_call right_answers permgame solve --solver table -j 1 input
}

# Each file is as it was or whole, no other is left, and a pass is the whole pass.
whole_files() {
    local json xml files=(*)
    IFS= read -rd '' json <report.json || true
    IFS= read -rd '' xml <report.xml || true
    printf old | tee report.json >report.xml
    [[ ${files[*]} == "err out report.json report.xml" ]] || return
    if ((code == 0)); then
        [[ $xml == *$'</testsuites>\n' && $(summary <<<"$json") == "$expected" ]]
    else
        [[ $xml == old || $xml == *$'</testsuites>\n' ]] && [[ $json == old || $json == *$'\n}\n' ]]
    fi
}

summary() { sed '/"seconds"/d'; }

test_verify_with_reports() {
    local plan=(verify --random 6 --n 5 --family uniform --solvers "memo,simd" -j 2) expected
    expect 0 permgame "${plan[@]}" --json report.json
    expected=$(summary <report.json)
    printf old | tee report.json >report.xml
    fail_each_call whole_files permgame-verify "${plan[@]}" --json report.json --junit report.xml
}

# Whatever a failed run left as its checkpoint, the next run can go on from it.
resumes() {
    local left files=(*)
    IFS= read -rd '' left <checkpoint || true
    [[ ${files[*]} == "checkpoint err out" ]] || return
    [[ $left == "$saved" ]] || permgame "${plan[@]}" >out 2>err || return
    printf %s "$saved" >checkpoint
}

test_verify_from_a_checkpoint() {
    local plan=(verify --exhaustive 1 --solvers "rules,bottomup" -j 1 --checkpoint checkpoint) saved
    expect 0 permgame "${plan[@]}"
    IFS= read -rd '' saved <checkpoint || true
    fail_each_call resumes permgame-verify "${plan[@]}"
}

run_tests
