#!/usr/bin/env bash
# permgame compare --builds and --programs. Where a time decides, a scripted worker makes it up.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

subject=solve/bottomup/uniform/6
builds() { expect "$1" permgame compare --builds --benchmarks $subject --json c.json "${@:2}"; }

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
    hello) echo 'ok 1 {}' ;;
    open) echo '${3:-ok 1 1}' ;;
    run) echo "ok \$(($2))" ;;
    esac
done
EOF
    chmod +x "$1/permgame-bench"
}

test_the_worker_speaks_version_1() {
    sed -n 's/^> //p' "$SAMPLES/protocol-1.txt" | permgame-bench worker >out
    local pattern reply
    while read -r pattern; do
        read -r reply <&3
        # shellcheck disable=SC2053
        [[ $reply == $pattern ]] || fail "found '$reply', expected '$pattern'"
    done < <(sed -n 's/^< //p' "$SAMPLES/protocol-1.txt") 3<out
}

test_the_default_set_is_measured() {
    expect 0 permgame compare --builds "$BUILD_DIR/bin" "$BUILD_DIR/planted" --rounds 4 \
        --threshold 1e9 --json c.json
    json c.json '[.benchmarks[] | .samples == 4 and .old > 0 and .new > 0] | [length, all]' '[8,true]'
}

test_a_slowdown_is_a_regression_unless_declared() {
    worker old 2000000
    worker new 2200000
    builds 1 old new --rounds 3 --confirm
    contains out '+10.0%'
    contains out 'measured twice'
    builds 0 old new --rounds 3 --allow 'solve/*'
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
    printf '#!/bin/sh\ntee -a inputs | permgame solve\n' >"it's (v2) Σ/run"
    chmod +x "it's (v2) Σ/run"
    local program="\"it's (v2) Σ/run\""
    expect 0 permgame compare --programs "$program" "$program" --cases 1 --rounds 3 --threshold 1e9
    equal "$(sort -u inputs | wc -l)" 3
    expect 1 permgame compare --programs 'echo Alice' 'echo Bob' --cases 1 --n 2
    contains out 'old says Alice for 2 1, new says Bob'
    expect 1 permgame compare --programs 'permgame solve' "sh -c 'echo oops >&2; exit 4'"
    contains out 'status 4; its stderr ends: oops'
    expect 2 permgame compare --programs 'permgame solve' ./missing
    expect 2 permgame compare --programs 'permgame solve' 'cat | cat'
}

test_instructions_are_counted() {
    [[ -z $SANITIZE && $(command -v valgrind) ]] || skip "needs valgrind, and no sanitizer"
    builds 0 "$BUILD_DIR/bin" "$BUILD_DIR/bin" --instructions
    json c.json '.benchmarks[0] | [.unit, .change, .old > 64]' '["instructions",0,true]'
    expect 1 permgame compare --instructions --n 10 --programs "permgame solve --solver simd" \
        "permgame solve --solver rules"
    contains out '1 slower'
}

run_tests
