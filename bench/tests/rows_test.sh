#!/usr/bin/env bash
# The rows of a comparison of two solutions, and what counts as their time. Most programs here state
# their own time, so that no verdict depends on the machine.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PROGRAM=$(mktemp)
trap 'rm -f "$PROGRAM"' EXIT
cc -O2 -o "$PROGRAM" "$SAMPLES/stated_time.c" "$SOURCE_DIR/docs/example/good.c"

# stated CODE OLD_ARGUMENTS NEW_ARGUMENTS [OPTION...]
stated() {
    PLANTED_FAULT=stated-time expect "$1" "$BUILD_DIR/planted/permgame-bench" compare \
        --programs "$PROGRAM $2" "$PROGRAM $3" --json c.json "${@:4}"
}

slower_rows() { jq -r '[.benchmarks[] | select(.status == "slower") | .name] | join(" ")' c.json; }
holds() { json c.json ".benchmarks[0] | .low < $1 and $1 < .high" true; }

test_every_kind_of_input_has_a_row_and_those_that_are_the_same_are_folded() {
    stated 0 '1 0.1' '1 0.11' --n 10 --rounds 2 --allow run/uniform/10
    local families
    families=$(permgame families | awk 'NR > 1 { printf "run/%s/10 ", $1 }')
    equal "$(jq -r '.benchmarks[].name' c.json | xargs)" \
        "${families}run/uniform/5 run/repeated/10 run/related/10 run/start-up"
    json c.json '[.benchmarks[].status] | [first, (.[1:] | unique)]' '["allowed",["same"]]'
    contains out '14 other rows are the same: +0.9% to +10.0%.'
    lacks out run/layered
    expect 0 permgame report c.json -o c.html
    contains <(words_of c.html) 'for other kinds of input 20%'
}

test_named_families_replace_the_rows_and_are_held_to_the_threshold() {
    stated 1 '1 0.1' '1 0.11' --n 6-7 --rounds 2 --family layered,padded
    equal "$(slower_rows)" 'run/layered/6 run/layered/7 run/padded/6 run/padded/7'
    json c.json '.benchmarks | length' 4
}

test_a_slowdown_on_one_kind_of_input_is_found() {
    stated 1 '1 0.1' '1 0.1 small' --n 10 --rounds 2
    equal "$(slower_rows)" run/uniform/5
    stated 1 '1 0.1' '1 0.1 repeated' --n 10 --rounds 2
    json c.json '.benchmarks[] | select(.name == "run/repeated/10") | .change | round' 100
    stated 1 '1 0.1' '1 0.1 falling' --n 12 --rounds 6 -v
    contains <(slower_rows) run/nearly-reversed/12
    contains out run/nearly-sorted/12
}

test_the_start_up_hides_nothing_and_is_not_hidden() {
    stated 1 '100 0.05' '100 0.055' --n 6 --family uniform
    json c.json '.benchmarks[0] | [(.change | round), .cases > 100]' '[10,true]'
    stated 1 '100 0.5' '90 0.55' --n 2 --rounds 2
    equal "$(slower_rows)" run/uniform/2
    stated 1 '100 0.5' '115 0.5' --n 2 --rounds 2
    equal "$(slower_rows)" run/start-up
    stated 1 '100 0.5' '115 0.5' --n 2 --rounds 2 --family uniform
    stated 1 '1 0.01' '100 0.015' --n 2 --allow run/start-up # only the new start-up hides it
}

test_a_solution_need_not_take_longer_files_than_the_judges() {
    stated 0 '100 0.05' '100 0.05 at-most-100' --n 6 --family uniform
    json c.json '.benchmarks[0] | [.status, .cases]' '["same",100]'
    contains out 'the figures keep some of the start-up'
}

test_a_slow_solution_gets_fewer_and_smaller_cases() {
    stated 0 '1 0.05 exponential' '1 0.05 exponential' --rounds 2
    json c.json '[.benchmarks[:2][] | .name, .cases]' '["run/uniform/10",4,"run/nearly-sorted/8",4]'
    contains out 'A slow solution gets smaller cases'
    stated 1 '1 0.05' '1 0.05 exponential' --rounds 2 --family uniform
    equal "$(slower_rows)" run/uniform/15
}

test_the_change_is_that_of_the_mean_and_its_interval_covers_the_choice_of_cases() {
    stated 1 '1 0.1' '1 0.1 rare' --n 9 --family uniform --rounds 40
    holds 50
    json c.json '.benchmarks[0] | .high - .low > 10' true
    stated 1 '1 0.1' '1 0.1 twentieth' --n 4 --family uniform --rounds 160 --cases 100
    holds 45.5
    json c.json '.benchmarks[0].samples' 160
    contains out 'in 8 of 160 runs the new side took over 3 times as long'
}

# timed FAULT [OPTION...]: the seconds of a real run, in hundredths.
timed() {
    permgame compare --programs "$PROGRAM 0 0" "$PROGRAM 0 0 $1" --family uniform --n 2 --cases 1 \
        --rounds 2 --json c.json "${@:2}" >out || true
    jq '.benchmarks[0].new * 100 | floor' c.json
}

test_waiting_counts_as_time() {
    (($(timed sleeps) >= 5)) || fail "$(cat out)"
    (($(timed sleeps --metric cpu) < 5)) || fail "$(cat out)"
    PROGRAM="sh -c '$PROGRAM 0 0 \$2; true'" # the sleeper is a child
    (($(timed sleeps) >= 3)) || fail "$(cat out)"
}

test_time_kept_off_a_core_does_not() {
    taskset -pc "$(taskset -pc $BASHPID | sed 's/.*[ ,-]//')" $BASHPID >/dev/null
    timeout 20 sh -c 'while :; do :; done' &
    local neighbour=$! alone with_child
    alone=$(timed spins) with_child=$(timed forks)
    kill $neighbour
    ((alone <= 5 && with_child <= 10)) || fail "found $alone and $with_child, expected 4 and 8"
}

# ---- Under Valgrind ----

need_valgrind() {
    long_test
    [[ -z $SANITIZE && $(command -v valgrind) ]] || skip 'needs valgrind, and no sanitizer'
}

# alice FILE CODE: a program in C that runs the code, and is right for n = 2.
alice() {
    printf '#include <stdio.h>\n#include <unistd.h>\nint main(void) { %s\n%s }\n' "$2" \
        'int count; for (scanf("%d", &count); count--;) puts("Alice");' >"$1"
}

counted=(--instructions --family uniform --n 2 --cases 1 --json c.json)

test_counts_that_vary_get_an_interval() {
    long_test
    need_valgrind
    alice a.c 'unsigned char turns; getentropy(&turns, 1); for (volatile int i = 0; i < 20 * turns; i++);'
    expect 0 permgame compare a.c a.c "${counted[@]}" --threshold 50
    json c.json '.benchmarks[0] | [.samples > 1, .low < .high]' '[true,true]'
    contains out Interval
}

test_a_large_stack_is_counted_and_profiled() {
    need_valgrind
    alice a.c 'volatile char large[64 << 20]; for (int i = sizeof large; (i -= 4096) > 0;) large[i] = 1;'
    expect 0 permgame compare a.c a.c "${counted[@]}" --profile
    contains out 'The profile of a.c is of'
    json c.json '.benchmarks[0] | [.samples, .low == .high]' '[1,true]'
}

test_code_that_valgrind_cannot_run_is_no_finding() {
    need_valgrind
    grep -q avx512f /proc/cpuinfo || skip 'needs AVX-512'
    alice a.c '__asm__ volatile("vpxord %zmm0, %zmm0, %zmm0");'
    expect 3 permgame compare a.c a.c "${counted[@]}" --profile
    contains out 'side: it fails only under valgrind'
    contains out 'There is no profile of a.c: it fails only under valgrind'
}

test_go_is_counted() {
    long_test
    need_valgrind
    command -v go >/dev/null || skip 'needs Go'
    cat >a.go <<'END'
package main

import "fmt"

func main() {
	var count int
	fmt.Scan(&count)
	for i := 0; i < 30000000; i++ {
	}
	for ; count > 0; count-- {
		fmt.Println("Alice")
	}
}
END
    expect 0 permgame compare a.go a.go "${counted[@]}"
    json c.json '.benchmarks[0].old > 3e7' true
}

run_tests
