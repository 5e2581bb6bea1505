#!/usr/bin/env bash
# solve, explain, gen and the listings, as a user meets them.
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/harness.sh"

sample() { printf '2\n3\n1 3 2\n5\n5 3 2 1 4\n'; }

test_solve_reads_a_file_or_a_pipe() {
    sample >in
    expect 0 permgame solve in
    equal "$(cat out)" $'Alice\nBob'
    equal "$(permgame <in)" $'Alice\nBob'
    equal "$(permgame solve - --strict <in)" $'Alice\nBob'
    equal "$(permgame --solver=rules -j1 <in)" $'Alice\nBob'
}

test_every_solver_thread_count_and_level_gives_the_same_answers() {
    permgame gen --cases 20000 --n 1-8 --seed 5 >in
    permgame solve in -j 1 --solver bottomup >expected
    equal "$(wc -l <expected)" 20000
    local solver isa
    for solver in $(permgame solvers | awk 'NR > 1 { print $1 }'); do
        permgame solve in -j 3 --solver "$solver" | cmp - expected
    done
    for isa in scalar sse2 neon avx2 avx512; do
        PERMGAME_ISA=$isa permgame solve in | cmp - expected
    done
    PERMGAME_ISA=scalar expect 0 permgame solvers
    contains out scalar
    PERMGAME_ISA=mmx expect 2 permgame solvers
}

test_answers_before_a_fault_are_printed() {
    printf '3\n2\n2 1\n3\n3 2 1\n3\n3 1\n' >in
    expect 2 permgame solve in
    equal "$(cat out)" $'Alice\nBob'
    contains err 'in:7:4: found the end of the line after 2 values, expected 3'
    permgame gen --n 13 --cases 1 --seed 1 >in
    expect 2 permgame solve --solver rules <in
    contains err "<stdin>:2:1: found 13, expected the size n of case 1, from 1 to rules's limit of 12"
}

test_an_answer_does_not_wait_for_the_next_case() {
    mkfifo in
    permgame solve in >answers &
    exec 3>in
    printf '2\n3\n1 3 2\n' >&3
    eventually grep -q Alice answers
    printf '1\n1\n' >&3
    exec 3>&-
    wait $!
}

test_bad_usage_is_exit_2() {
    expect 2 permgame solve missing
    contains err 'missing: cannot read: No such file'
    expect 2 permgame solve .
    expect 2 permgame solve a b
    expect 2 permgame solve --solver best
    contains err 'expected one of rules, memo'
    expect 2 permgame solve -j 0
    expect 2 permgame solve --fast
    expect 2 permgame frobnicate
    touch file
    expect 2 permgame file
    contains err "put 'solve' before"
    local bad
    for bad in 0 37 5-4 3- x 99999999999999999999; do
        expect 2 permgame gen --n "$bad"
    done
    expect 2 permgame gen --cases -1
    expect 2 permgame gen --seed 18446744073709551616
    expect 2 permgame gen --family balanced --n 2
}

test_lost_output_is_never_exit_0() {
    sample >in
    local words code
    for words in 'solve in' 'gen --seed 1' 'explain 2 1' solvers --help; do
        code=0
        # shellcheck disable=SC2086
        permgame $words >/dev/full 2>err || code=$?
        equal $code 3
        contains err 'cannot write to stdout'
    done
    for disposition in - ''; do
        (
            # shellcheck disable=SC2064
            trap "$disposition" PIPE
            permgame gen --cases 1000000000 --seed 1 || echo $? >code
        ) | head -n 1 >/dev/null
        equal "$(cat code)" 141
    done
}

test_a_case_too_large_for_the_process_is_refused() {
    [[ -z $SANITIZE ]] || skip "sanitizers need the whole address space"
    {
        printf '4\n2\n2 1\n'
        permgame gen --cases 1 --n 36 --family no-increasing-triple --seed 1 | tail -n 2
        echo 36 {35..1..2} {36..2..2} # gambit needs the whole game for this one
        printf '2\n2 1\n'
    } >in
    (ulimit -v 500000 && expect 3 permgame solve --solver simd in)
    equal "$(cat out)" Alice
    grep -qE 'case 2: solving n = 36 with simd needs [23]\.[0-9] GiB of memory' err
    (ulimit -v 40000 && expect 3 permgame solve -j 2 in)
    equal "$(wc -l <out)" 2
    grep -qE 'case 3: solving n = 36 with gambit needs [1-3]\.[0-9] GiB of memory' err
}

test_workers_keep_the_order_and_stop_at_a_fault() {
    permgame gen --cases 100000 --n 2-9 --seed 1 >in
    permgame solve -j 1 --solver simd in >expected
    expect 0 permgame solve -j 3 in
    cmp out expected
    sed -i '140003s/^/x/' in
    expect 2 permgame solve -j 3 in
    head -n 70000 expected | cmp - out
    contains err 'in:140003:1: found the text'
}

test_a_plug_in_solves_and_explains() {
    permgame gen --cases 300 --n 2-9 --seed 1 >in
    expect 0 permgame solve --solver "$SOURCE_DIR/docs/example/plugin.c" in
    permgame solve in | cmp - out
    expect 0 permgame explain --solver "$SOURCE_DIR/docs/example/plugin.c" 4 2 3 1
    contains out 'Winning first moves: delete 2, 3'
}

test_memory_is_flat() {
    [[ -z $SANITIZE ]] || skip "sanitizers need the whole address space"
    permgame gen --cases 3000000 --n 9 --seed 1 | (ulimit -v 30000 && permgame solve -j 1) >answers
    equal "$(wc -l <answers)" 3000000
}

test_explain_shows_the_moves() {
    expect 0 permgame explain 4 2 3 1
    contains out 'Alice wins 4 2 3 1.'
    contains out 'Winning first moves: delete 2, 3'
    contains out 'Losing first moves: delete 4, 1'
    equal "$(tail -n 1 out)" '  Alice deletes 3, leaving 1, and wins'
    permgame explain '[4,2,3,1]' | cmp - out
    expect 0 permgame explain 3 2 1
    contains out 'if Alice deletes 2, Bob deletes 3, leaving 1, and wins'
    expect 0 permgame explain 1 2
    contains out 'Bob wins 1 2: it is increasing already'
    expect 2 permgame explain 1 1
    expect 2 permgame explain
    expect 2 permgame explain 4231
    contains err 'put spaces or commas'
}

test_explain_keeps_the_numbers_as_typed() {
    expect 0 permgame explain 4 3 1
    contains out 'Bob wins 4 3 1.'
    expect 0 permgame explain 18446744073709551615 20 300 0
    contains out 'Winning first moves: delete 20, 300'
    contains out 'Alice deletes 20, leaving 18446744073709551615 300 0'
}

test_gen_takes_a_list_of_families() {
    expect 0 permgame gen --family layered,extreme --n 9 --cases 20 --seed 3
    equal "$(sed -n '3~4p' out)" "$(permgame gen --family layered --n 9 --cases 10 --seed 3 | sed -n '3~2p')"
    equal "$(sed -n '5~4p' out)" "$(permgame gen --family extreme --n 9 --cases 10 --seed 3 | sed -n '3~2p')"
    expect 2 permgame gen --family uniform,balanced --n 2
}

test_gen_is_legal_and_repeatable() {
    expect 0 permgame gen
    permgame solve --strict out >/dev/null
    permgame gen --seed "$(sed 's/.*seed //' err)" | cmp - out
    equal "$(permgame gen --cases 2 --n 3-6 --seed 42 | tr '\n' /)" '2/5/2 1 5 3 4/3/2 3 1/'
    equal "$(permgame gen --cases 0 --seed 1)" 0
    local family
    for family in $(permgame families | awk 'NR > 1 { print $1 }'); do
        permgame gen --family "$family" --seed 1 | permgame solve --strict >/dev/null
    done
}

test_every_help_ends_with_examples_and_is_in_the_man_page() {
    [[ -x $BUILD_DIR/bin/permgame-bench ]] || skip 'needs permgame-bench'
    expect 0 permgame --version
    expect 0 permgame --help
    local command
    while read -r command; do
        permgame help "$command" >usage
        contains usage "Usage: permgame $command"
        contains <(tail -n 1 usage) "  permgame $command"
    done < <(awk '/^Commands:/, /^$/ { if (/^  /) print $1 }' out)
    "$SOURCE_DIR/scripts/write-man-page" permgame | diff "$SOURCE_DIR/docs/permgame.1" -
}

run_tests
