#!/usr/bin/env bash
# permgame bench. No test asserts on a time.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

quick=(--solvers bottomup --n 5 --benchmark_min_time=0.001)

# Programs seem to take SECONDS a case, so that a busy machine cannot change how they are timed.
at_pace() { PLANTED_CASE_SECONDS=$1 "$BUILD_DIR/planted/permgame-bench" bench "${@:2}"; }

# plugin FILE STATEMENT: a right plug-in, which runs the statement after each case.
plugin() { { echo "#define AFTER_EACH_CASE $2" && cat "$SAMPLES/plugin.c"; } >"$1"; }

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
        --benchmark_repetitions=2 --benchmark_out=r.json -v
    contains out 'Speed-up over bottomup'
    lacks r.json NaN
    lacks err 'built as DEBUG'
    json r.json '.context | [has("commit", "compiler", "flags", "isa", "cpu")] | all' true
    json r.json '[.benchmarks[] | select(.run_type == "iteration") | has("memory")]' \
        '[true,true,true,true]'
    expect 0 permgame report r.json -o page.html
}

test_released_benchmarks_keep_their_cases() {
    local labels='[.benchmarks[] | select(.run_type == "iteration") | [.name, .label]] | unique'
    expect 0 permgame bench --benchmark_min_time=1x --benchmark_out=r.json \
        "--benchmark_filter=$(jq -r '[.benchmarks[].run_name + "$"] | unique | join("|")' \
            "$SAMPLES/0.1.0/bench.json")"
    json r.json "$labels" "$(jq -c "$labels" "$SAMPLES/0.1.0/bench.json")"
}

test_google_benchmarks_flags_work_as_documented() {
    expect 0 permgame bench "${quick[@]}" --benchmark_context=mine=1,commit=abc \
        --benchmark_out=/dev/stdout
    json out '.context | [.mine, .commit]' '["1","abc"]'
    lacks err Failed
    expect 0 permgame bench --benchmark_list_tests -- touch ran
    contains out solve/program/uniform/15
    [[ ! -e ran ]]
}

test_an_input_is_never_overwritten() {
    echo before | tee a.py >a.c
    expect 2 permgame bench --benchmark_out=a.py -- python3 a.py
    expect 2 permgame bench --benchmark_out=a.py -- sh -c 'exec python3 ./a.py'
    expect 2 permgame bench --benchmark_out=a.c .
    lacks err 'does not build'
    equal "$(cat a.py a.c)" $'before\nbefore'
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
    contains err 'solve/bottomup/uniform/5: wrong-answer: bottomup answers'
    equal "$(cat r.json)" before
}

test_an_interrupt_leaves_no_file() {
    permgame bench "${quick[@]}" --benchmark_min_time=600 --benchmark_out=r.json -v >out 2>err &
    eventually grep -qs '^compiler: ' err # Google Benchmark has begun
    kill -TERM $!
    expect 143 wait $!
    [[ ! -e r.json ]]
}

test_a_program_is_timed_and_checked() {
    expect 0 at_pace 1e-3 --solvers bottomup --n 11 --benchmark_min_time=1x \
        --benchmark_out=r.json -- permgame solve
    json r.json '[.benchmarks[].name] | join(" ")' \
        'startup/program/manual_time solve/program/uniform/11/manual_time solve/bottomup/uniform/11'
    contains out "The program's start-up"
    expect 1 permgame bench "${quick[@]}" -- echo Bob
    contains err 'echo Bob answers Bob for 2 1, but Alice wins'
    expect 2 permgame bench "${quick[@]}" -- ./missing
}

test_a_solution_gets_only_files_that_the_judge_could_send() {
    printf '#!/bin/sh\ncat >input\nhead -n 3 input | xargs >>seen\npermgame solve input\n' >solution
    expect 0 at_pace 1e-5 --solvers simd --n 10 --benchmark_filter=solve/program \
        --benchmark_min_time=150x --benchmark_repetitions=2 --benchmark_out=r.json -- sh solution
    equal "$(cut -d ' ' -f 1 seen | sort -nu | xargs)" '1 10 100'
    equal "$(grep '^100 ' seen | sort -u | wc -l)" 4 # each round has new cases
    json r.json '[.benchmarks[] | select(.run_type == "iteration") | [.iterations, (.real_time | round)]]' \
        '[[200,10000],[200,10000]]'
    jq 'del(.rounds)' r.json >long-files.json
    expect 3 permgame compare long-files.json r.json --json c.json
    json c.json '[.benchmarks[].status]' '["not-comparable"]'
}

test_a_solution_that_fails_in_a_later_round_leaves_the_others_timed() {
    solution good.c
    cat >late <<END
#!/bin/sh
echo >>'$PWD/runs'
[ \$(wc -l <'$PWD/runs') -lt 12 ] && permgame solve
END
    chmod +x late
    expect 1 at_pace 1e-3 late good.c --n 6 --benchmark_min_time=1x --benchmark_out=r.json
    contains out 'late is not timed: uniform/6: crash'
    json r.json '[(.solutions | length), (.rounds | keys)]' '[2,["solve/good.c/uniform/6"]]'
}

# on_one_screen OPTION...
on_one_screen() {
    solution a.c
    expect 0 at_pace 1e-4 a.c --solvers simd --benchmark_min_time=1x "$@"
    (($(cat out err | wc -l) <= 40))
    lacks out solve/
}

test_one_solution_fits_on_one_screen() {
    on_one_screen --n 2-15
    on_one_screen --n 6 -q
    equal "$(cat out err)" 'Timed: a.c takes 100 us a case at n = 6, on uniform input.'
}

test_every_family_fits_on_one_screen() {
    long_test
    on_one_screen --n 3-13 --family "$(permgame families | awk 'NR > 1 { print $1 }' | paste -sd ,)"
    contains out no-increasing-triple
}

test_a_time_that_the_start_up_hides_is_not_stored() {
    expect 0 at_pace 0 --solvers simd --n 6 --benchmark_min_time=1x --benchmark_out=r.json -- permgame solve
    json r.json '[.benchmarks[].name] | join(" ")' 'startup/program/manual_time solve/simd/uniform/6'
    contains out 'solves too fast to be timed beside its start-up; give a larger --n'
}

test_solutions_are_named_and_set_against_the_limit() {
    git init -q .
    mkdir ann bob
    solution ann/a.c
    solution bob/a.c
    echo 'int main( {' >bob/broken.c
    git add . && git commit -qm first
    expect 1 at_pace 0.03 ann/a.c bob --n 15 --benchmark_min_time=1x --benchmark_out=r.json
    contains out 'bob/broken.c is not timed: it does not build'
    json r.json '[.benchmarks[].name | split("/")[1]] | unique | join(" ")' \
        'ann:a.c auto bob:a.c bottomup'
    contains out 'times slower than our fastest'
    contains out "takes 3.00 s: 1.5 times the judge's limit of 2 s"
    json r.json .context.commit "$(git rev-parse --short=12 HEAD)"
    json r.json '.context | [(.flags | test("-O2")), .commit != .permgame_commit]' '[true,true]'
    expect 2 permgame bench bob/broken.c
}

test_the_page_says_what_the_terminal_says() {
    solution slow.c
    expect 0 at_pace 0.03 slow.c --n 15 --benchmark_min_time=1x --benchmark_out=r.json -q
    equal "$(cat out err)" 'Over the time limit: slow.c'
    jq 'del(.solutions, .notes)' r.json >released.json
    local file
    for file in released.json r.json; do
        expect 0 permgame report $file -o page.html
        contains page.html '<title>Benchmarks of slow.c: Over the time limit</title>'
        words_of page.html >words
        contains words 'Needs attention'
        contains words "takes 3.00 s: 1.5 times the judge's limit of 2 s"
    done
    jq '.solutions[0].judge_seconds = 4' r.json >lenient.json
    expect 0 permgame report lenient.json -o page.html
    lacks page.html 'Needs attention'
}

test_a_solution_that_was_not_timed_is_in_the_last_line_and_on_the_page() {
    solution good.c
    echo 'print("Bob", input())' >other.py
    local run=(at_pace 1e-3 good.c other.py --n 6 --benchmark_min_time=1x --benchmark_out=r.json -q)
    PYTHON=./missing expect 3 "${run[@]}"
    equal "$(tail -n 1 out)" 'Not timed: other.py'
    echo 'int main( {' >broken.c
    PYTHON=./missing expect 1 "${run[@]}" broken.c
    equal "$(tail -n 1 out)" 'Failure: broken.c; not timed: other.py'
    contains out 'broken.c is not timed: it does not build'
    expect 0 permgame report r.json -o page.html
    contains page.html ': Failure</title>'
    contains page.html 'other.py is not timed: '
}

test_google_benchmarks_rows_need_verbose_or_a_flag_of_their_own() {
    expect 0 permgame bench "${quick[@]}"
    lacks out solve/
    equal "$(cat err)" ''
    expect 0 permgame bench "${quick[@]}" --benchmark_format=console
    contains out Iterations
    lacks out Spread
    expect 0 permgame bench "${quick[@]}" -v
    contains out Iterations
    contains out Spread
    contains err 'compiler: '
    equal "$(tail -n 1 out)" 'Timed: 1 benchmark.'
}

test_a_slow_solution_skips_the_larger_sizes() {
    expect 0 at_pace 0.4 --n 10-15 --benchmark_filter=program --benchmark_min_time=1x \
        -- permgame solve
    contains out 'would take about 40.0 s'
    expect 0 at_pace 3 --n 10-15 --benchmark_filter=program --benchmark_min_time=1x \
        -- permgame solve
    contains out 'left out at the sizes where a case would take over 5 s'
    contains out 'would take more than'
}

test_a_plugin_gets_the_cases_of_the_baseline_at_any_speed() {
    plugin mine.c ''
    local run=(--solvers './mine.c,bottomup' --n 8 --benchmark_min_time=1x --benchmark_repetitions=2)
    expect 0 at_pace 1e-8 "${run[@]}" --benchmark_out=old.json
    contains out 'At n = 8 it is'
    contains <(tail -n 1 out) 'Timed: ./mine.c takes '
    expect 0 at_pace 1e-3 "${run[@]}" --benchmark_out=new.json -v
    lacks out ' in:'
    equal "$(jq -s '[.[].benchmarks[] | select(.name | startswith("solve/")).label] | unique | length' \
        old.json new.json)" 1
    json new.json '[.benchmarks[].name] | index("pool/mine.c/uniform/8/1/real_time") != null' true
    json new.json '.context | [.compiler != "unknown", (.flags | test("-O3 .*-fPIC"))]' '[true,true]'

    jq '.context += {compiler: "unknown", flags: "unknown", permgame_version: "0.2.0"}' new.json >released.json
    expect 0 permgame compare released.json new.json --threshold 1e9 --ci --json c.json
    json c.json '[.benchmarks[].status] | index("not-comparable")' null
    contains out 'before permgame 0.3.0'
}

test_a_plugin_is_left_out_where_it_cannot_be_timed() {
    plugin mine.c ''
    expect 2 permgame bench --solvers ./mine.c --n 21
    contains err 'its largest n is 16'
    expect 2 at_pace 0.1 --solvers ./mine.c --n 8
    contains err 'its cases would take too long'
    expect 0 at_pace 1e-2 --solvers ./mine.c --benchmark_min_time=1x --benchmark_filter=^solve
    equal "$(grep solve/mine.c/uniform/12 out)" 'solve/mine.c/uniform/12 is left out: its cases would take too long'
    contains out 'a case at n = 15'
}

test_a_plugin_that_fails_only_on_threads_is_told_why() {
    (($(nproc) > 1)) || skip 'needs two CPUs'
    plugin mine.c 'static _Thread_local int own; static int *first; first = first ? first : &own; if (first != &own) abort()'
    expect 1 permgame bench --solvers ./mine.c --n 12 --benchmark_min_time=1x
    contains err 'pool/mine.c/uniform/12/2: crash'
    contains err 'Threads call a plug-in at the same time'
}

test_a_faulty_plugin_is_a_finding() {
    local run=(at_pace 1e-6 --solvers ./mine.c --n 6 --time-limit 0.2 --benchmark_out=r.json)
    plugin mine.c 'winners[i] = PG_BOB'
    cp mine.c twin.c
    expect 1 "${run[@]}" --solvers ./twin.c
    contains err 'solve/mine.c/uniform/6: wrong-answer: ./mine.c answers Bob'
    plugin mine.c 'abort()'
    expect 1 "${run[@]}"
    contains err 'solve/mine.c/uniform/6: crash'
    plugin mine.c 'for (volatile int stay = 1; stay;) {}'
    expect 1 "${run[@]}"
    contains err 'solve/mine.c/uniform/6: time-limit'
    late_plugin 'abort()'
    expect 1 at_pace 4e-4 --solvers ./mine.c --n 12 --benchmark_out=r.json
    contains err 'crash: while it was timed, it was killed by signal 6'
    [[ ! -e r.json ]]
}

# late_plugin STATEMENT: it passes its trial runs, and then does that while it is timed.
late_plugin() { plugin mine.c "static int calls; if (++calls == 101) { $1; }"; }

test_a_plugin_that_hangs_while_it_is_timed_is_stopped() {
    long_test
    late_plugin 'for (volatile int stay = 1; stay;) {}'
    expect 1 at_pace 4e-4 --solvers ./mine.c --n 16 --time-limit 1
    contains err 'solve/mine.c/uniform/16: time-limit: while it was timed'
    late_plugin 'system("touch hangs"); for (volatile int stay = 1; stay;) {}'
    PLANTED_CASE_SECONDS=1e-3 "$BUILD_DIR/planted/permgame-bench" bench --solvers ./mine.c --n 6 >out 2>err &
    eventually test -e hangs
    interrupt $!
}

test_a_plugin_is_not_blamed_for_our_suspension() {
    plugin mine.c 'work_on()'
    sed -i '/^#define MAX_N/r /dev/stdin' mine.c <<'END'
#include <time.h>
static void work_on(void)
{
    static long calls;
    static clock_t stopped_at;
    if (++calls == 1000 && system("sleep 0.1; kill -STOP $(cat pid)") == 0)
        stopped_at = clock();
    if (stopped_at && clock() - stopped_at > CLOCKS_PER_SEC / 2 && system("touch worked") == 0)
        stopped_at = 0;
}
END
    PLANTED_CASE_SECONDS=1e-3 "$BUILD_DIR/planted/permgame-bench" bench --solvers ./mine.c --n 6 \
        --time-limit 0.3 --benchmark_min_time=100 >out 2>err &
    echo $! >pid
    eventually test -e worked
    kill -CONT $!
    sleep 0.2 # a false verdict would come at once
    interrupt $!
    lacks err time-limit
}

test_a_plugin_cannot_touch_the_results() {
    plugin mine.c 'static int calls; if (calls++ == 0) system("echo noise; sleep 600 & echo $! >>sleepers")'
    echo '__attribute__((destructor)) static void end(void) { _Exit(7); }' >>mine.c
    expect 0 at_pace 1e-3 --solvers ./mine.c --n 6 --benchmark_min_time=1x --benchmark_format=json \
        --benchmark_filter=solve
    json out '[.benchmarks[].name]' '["solve/mine.c/uniform/6"]'
    contains err noise
    all_gone sleepers
}

run_tests
