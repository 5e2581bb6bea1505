#!/usr/bin/env bash
# scripts/fuzz as its users run it, and the slower tests of permgame fuzz. It needs
# clang, and so is a step of .ci/run and not of CTest.
BUILD_DIR=/nonexistent # the script builds for itself
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"
# shellcheck source=fuzz/tests/solutions.sh
source "$SOURCE_DIR/fuzz/tests/solutions.sh"

PATH=${PERMGAME_BUILDS:-$SOURCE_DIR/build}/release/bin:$PATH
"$SOURCE_DIR/scripts/run" --version >/dev/null || exit

fuzz() { "$SOURCE_DIR/scripts/fuzz" --seed 1 "$@"; }

test_contest_cxx_that_only_gcc_builds_passes() {
    cat >right.cpp <<EOF
#include <cstdlib>
#include <string>
#include <vector>
#define int long long
std::string permutationGame(const std::vector<int> &a) {
    int n = a.size();
$(body 'int unused[n] = {0}')
}
EOF
    CXX=g++ expect 0 permgame fuzz right.cpp --seed 1 --time 1
    grep -Eq 'runs reached [1-9][0-9]+ edges' out
}

test_a_huge_block_a_large_stack_and_a_scratch_file_are_no_findings() {
    program_in_c '' 'volatile char *big = calloc(2200, 1 << 20), local[16 << 20]; big[9] = local[9] = 1;
        if (!fopen("scratch", "wx")) abort()' >roomy.c
    expect 0 permgame fuzz roomy.c --time 0
}

test_an_overrun_with_right_answers_is_found_and_replays_from_any_path() {
    mkdir "it's here" && cd "it's here"
    function_in_c 'static int seen[15]; for (int i = 0; i < n; i++) seen[a[i]] += 1' >"over run.c"
    expect 1 permgame fuzz "over run.c" --shrink-time 1 --json report.json --junit report.xml
    json report.json .verdict crash
    contains out 'over run.c:3'
    contains report.xml '<failure'
    expect 1 bash -c "$(grep -o '[^ ]*permgame check .*--input.*' out)"
    sed -i 's/\[15]/[16]/' "over run.c"
    expect 0 permgame fuzz "over run.c" --replay "$(jq -r .finding.input_file report.json)"
}

test_a_trap_behind_seven_tests_is_found_under_either_compiler() {
    function_in_c 'int x = a[0], y = a[n / 2], z = a[n - 1];
        if (n == 15) if (x == 7) if (y == 12) if (z == 1) if (a[3] == 9) if (a[5] == 3)
        if (a[11] == 5) abort()' >trap.c
    local compiler
    for compiler in gcc clang; do
        CC=$compiler expect 1 permgame fuzz trap.c --time 250 --seed 1 -j 1 --shrink-time 0 --json report.json
        json report.json '[.verdict, .fuzz.runs < 10000]' '["crash",true]'
    done
}

test_state_between_cases_shrinks_to_two_cases() {
    program_in_c 'static int last; if (last == 6 && n == 6) return "Bob"; last = n' >stale.c
    expect 1 permgame fuzz stale.c --time 250 --seed 1 --shrink-time 2 --json report.json
    json report.json .verdict wrong-answer
    contains out 'passes alone'
    lacks out sanitizers
    equal "$(head -n 1 "$(jq -r .finding.input_file report.json)")" 2
}

# The first run is under the fork server, and the second is the judge's own.
test_a_failure_that_does_not_come_again_is_kept() {
    program_in_c '' "if (fopen(\"$PWD/1\", \"wx\") || fopen(\"$PWD/2\", \"wx\")) return 3" >twice.c
    expect 1 permgame fuzz twice.c -j 1 --json report.json
    json report.json .verdict flaky
    [[ -s $(jq -r .finding.input_file report.json) ]]
    rm 1 # a failure under the server alone is not the solution's
    expect 0 permgame fuzz twice.c -j 1 --time 0
}

test_an_endless_loop_is_a_time_limit() {
    function_in_c 'for (volatile int stuck = n == 3; stuck;)' >loop.c
    expect 1 permgame fuzz loop.c -j 1 --time-limit 0.5 --shrink-time 0 --json report.json
    json report.json .verdict time-limit
}

test_a_plug_in_is_fuzzed_up_to_its_own_size() {
    cat >plugin.c <<EOF
#include <permgame/permgame.h>
#include <stdlib.h>
static const char *winner(int n, const uint8_t *a) {
$(body 'if (n > 9) abort()')
}
static void solve(void *state, const pg_perm *cases, size_t count, pg_winner *winners) {
    for (size_t i = 0; i < count; i++)
        winners[i] = *winner(cases[i].n, cases[i].entries) == 'A' ? PG_ALICE : PG_BOB;
}
const pg_plugin permgame_plugin = {PG_PLUGIN_VERSION, "small", 9, 0, solve};
EOF
    expect 0 permgame fuzz plugin.c --time 1
}

# As release 1 saved it: three bytes of settings, then each case's size and entries.
test_saved_bytes_replay() {
    printf '\0\0\0\3\3\1\2' >source-0123456789.input
    function_in_c 'if (n == 3 && a[0] == 3 && a[1] == 1) return "Carol"' >rare.c
    expect 1 permgame fuzz rare.c --replay source-0123456789.input
    contains out '3 1 2'
}

is_fuzzing() { pgrep -f "^$PWD/tmp/" >running && (($(wc -l <running) >= 2)); }

test_an_interruption_leaves_a_report_and_nothing_else() {
    function_in_c 'for (volatile int stuck = n == 9; stuck;)' >loop.c
    mkdir tmp
    TMPDIR=$PWD/tmp permgame fuzz loop.c -j 2 --json report.json >out 2>err &
    eventually is_fuzzing
    local code=0
    kill -TERM $! && wait $! || code=$?
    equal "$code" 143
    json report.json .verdict incomplete
    equal "$(pgrep -f "^$PWD/tmp/" || true)$(ls tmp)" ''
}

test_a_file_that_does_not_build_gets_the_compilers_words() {
    echo 'char *permutationGame(int n, int *a) { return undefined_name; }' >broken.c
    expect 2 permgame fuzz broken.c
    contains err undefined_name
}

test_bad_usage() {
    expect 2 fuzz parsers
    contains err 'parser'
    expect 2 fuzz --time soon
    contains err "found 'soon'"
    expect 2 fuzz --source a.c
    expect 2 fuzz --replay "$0"
    expect 2 fuzz reports --msan
}

test_a_target_replays_its_corpus_and_then_fuzzes() {
    expect 0 fuzz parser --time 1 -j 1
    grep -Eq '^parser +[1-9][0-9]+ +[1-9][0-9]+ +[0-9]+ +0$' out
}

run_tests
