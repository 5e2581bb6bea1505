#!/usr/bin/env bash
# Users' own solvers as plug-ins, each a variant of the example.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# variant NAME [SED_SCRIPT]
variant() { sed "${2:-}" "$SOURCE_DIR/docs/example/plugin.c" >"$1"; }

# planted NAME STATEMENT: runs it after each case has been answered.
planted() { variant "$1" "1a #include <stdlib.h>\n#include <unistd.h>
/winners\[i\] = /a $2"; }

test_a_right_one_passes_every_kind_of_plan() {
    variant mine.c
    local plan=(--solvers './mine.c,simd' --exhaustive 6 --random 40 --n 12-21)
    expect 0 permgame verify "${plan[@]}" --shard 1/2 --checkpoint c --json 1.json
    expect 0 permgame verify "${plan[@]}" --shard 2/2 --json 2.json
    expect 0 permgame merge 1.json 2.json --json r.json
    json r.json '.subjects | map([.name, .cases])' '[["./mine.c",909],["simd",913]]'

    echo '/* changed */' >>mine.c
    expect 2 permgame verify "${plan[@]}" --shard 1/2 --checkpoint c
    contains err './mine.c has changed'
    expect 2 permgame verify --plan 1.json
    contains err 'name it with --solvers'
    expect 2 permgame verify "${plan[@]}" --json mine.c
}

test_a_checkpoint_and_a_shard_know_the_built_code() {
    planted mine.c 'if (WRONG) winners[i] = PG_ALICE;'
    sed -i '1a #include "switch.h"' mine.c
    echo '#define WRONG 0' >switch.h
    export CFLAGS=-g
    local plan=(--solvers './mine.c,simd' --exhaustive 4)
    expect 0 permgame verify "${plan[@]}" --shard 1/2 --checkpoint c --json 1.json
    expect 0 permgame verify "${plan[@]}" --shard 1/2 --checkpoint c
    contains err 'resuming from c'

    echo '#define WRONG (cases[i].n == 9)' >switch.h
    expect 2 permgame verify "${plan[@]}" --shard 1/2 --checkpoint c
    contains err 'builds to other code'
    expect 0 permgame verify "${plan[@]}" --shard 2/2 --json 2.json
    expect 2 permgame merge 1.json 2.json
    contains err 'built code'
}

test_named_alone_it_gets_a_second_solver() {
    planted mine.c 'winners[i] = cases[i].n == 9 ? PG_ALICE : winners[i];'
    expect 1 permgame verify --solvers ./mine.c --random 200 --n 9 --shrink-time 0 --json r.json
    json r.json '[.finding.subject, (.subjects | map(.name))]' '["./mine.c",["./mine.c","simd"]]'
}

test_a_folder_is_one_plug_in() {
    mkdir mine
    variant mine/game.c 's/^static void solve/void solve/; /^const pg_plugin/d'
    cat >mine/plugin.c <<'END'
#include <permgame/permgame.h>
void solve(void *, const pg_perm *, size_t, pg_winner *);
const pg_plugin permgame_plugin = {PG_PLUGIN_VERSION, "two files", 8, 256, solve};
END
    expect 0 permgame verify --solvers ./mine --exhaustive 5 --checkpoint c
    lacks out 'No independent check'
    contains out './mine also passed 153 of the cases under AddressSanitizer'
    expect 0 permgame check --together mine --exhaustive 3 -j 1
    echo '/* changed */' >>mine/game.c
    expect 2 permgame verify --solvers ./mine --exhaustive 5 --checkpoint c
    contains err './mine has changed'
}

test_clang_builds_it_in_both_forms() {
    command -v clang >/dev/null || skip 'needs clang'
    variant mine.c
    CC=clang expect 0 permgame check mine.c --exhaustive 3 -j 1
    CC=clang expect 0 permgame verify --solvers ./mine.c --exhaustive 3 -j 1
}

test_an_overrun_is_a_finding() {
    planted mine.c 'static volatile char seen[5]; seen[cases[i].n] = 1;'
    expect 1 permgame verify --solvers ./mine.c --exhaustive 5 --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.sanitized, .finding.location.file]' '["crash",true,"./mine.c"]'
    expect 1 replay r.json
}

# These two hold their memory for a while, for under a sanitizer we cannot read a process's peak.
test_it_has_the_memory_limit() {
    planted mine.c 'static volatile char *held; if (!held) { held = malloc(60 << 20); \
for (size_t k = 0; k < 60 << 20; k += 4096) held[k] = 1; usleep(200000); }'
    cc -shared -fPIC -I "$SOURCE_DIR/core/include" mine.c -o mine.so
    local plan=(--solvers ./mine.so --exhaustive 2 --shrink-time 0 -j 1)
    expect 0 permgame verify "${plan[@]}"
    expect 1 permgame verify "${plan[@]}" --memory-limit 30 --json r.json
    json r.json '[.verdict, .finding.subject]' '["memory-limit","./mine.so"]'
    expect 1 replay r.json
}

test_the_memory_limit_holds_beyond_the_sample() {
    long_test
    planted mine.c 'if (cases[i].n == 9 && !__builtin_memcmp(cases[i].entries, "\\11\\10\\7\\6\\5\\4\\3\\2", 8)) { \
volatile char *held = malloc(400 << 20); for (size_t k = 0; k < 400 << 20; k += 4096) held[k] = 1; usleep(200000); }'
    expect 1 permgame verify --solvers ./mine.c --exhaustive 9 --memory-limit 100 -j 1 \
        --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.subject]' '["memory-limit","./mine.c"]'
}

test_two_that_agree_confirm_nothing() {
    planted wrong.c 'if (cases[i].n == 4) winners[i] = PG_ALICE;'
    sed '1a /* a copy */' wrong.c >copy.c
    expect 1 permgame verify --solvers ./wrong.c,./copy.c,simd --exhaustive 5 --json r.json
    json r.json '[.verdict, .finding.subject, .finding.confirmed_by]' \
        '["wrong-answer","./wrong.c",["rules","memo"]]'
}

test_whatever_it_does_is_told() {
    local row
    for row in 'crash:abort();' 'crash:exit(0);' 'bad-output:winners[i] = 7;'; do
        planted mine.c "if (cases[i].n == 4) ${row#*:}"
        expect 1 permgame verify --solvers simd,./mine.c --exhaustive 6 --json r.json
        json r.json '[.verdict, .finding.subject, .finding.cases]' "[\"${row%%:*}\",\"./mine.c\",[[1,2,3,4]]]"
    done
}

test_repeating_a_chunk_takes_few_processes() {
    variant mine.c '1a #include <stdio.h>\n#include <stdlib.h>\n#include <sys/stat.h>
/winners\[i\] = /a static bool noted; \
if (!noted) { FILE *log = fopen("processes", "a"); fputs("one\\n", log); fclose(log); } \
noted = true; \
if (cases[i].n == 6 && mkdir("crashed", 0700) == 0) abort();'
    expect 1 permgame verify --solvers ./mine.c,simd --exhaustive 6 -j 1 --json r.json
    json r.json '[.verdict, .finding.subject]' '["flaky","./mine.c"]'
    (($(wc -l <processes) < 20))
}

test_a_kill_from_outside_is_no_verdict() {
    variant mine.c '1a #include <signal.h>\n#include <sys/stat.h>
/winners\[i\] = /a if (cases[i].n == 3 && mkdir("killed", 0700) == 0) raise(SIGKILL);'
    expect 3 permgame verify --solvers ./mine.c,simd --exhaustive 3 -j 1 --solver-threads 2
    contains err 'signal 9'
}

test_one_that_hangs_late_in_every_run_is_a_finding() {
    long_test
    planted mine.c 'static _Atomic int seen; if (++seen > 30000) for (volatile int stay = 1; stay;) {}'
    expect 1 permgame verify --solvers ./mine.c,simd --random 100000 --n 5-6 --time-limit 0.2 \
        --json r.json
    json r.json '[.verdict, .finding.subject]' '["flaky","./mine.c"]'
    contains out 'This time-limit did not happen when the same input was run again'
}

test_a_large_case_that_hangs_is_not_dropped_when_the_time_is_up() {
    long_test
    planted mine.c 'if (cases[i].n == 21) for (volatile int stay = 1; stay;) {}'
    sed -i 's/MAX_N 20/MAX_N 21/' mine.c
    expect 1 permgame verify --solvers ./mine.c,simd --n 21 --time 0.5 --time-limit 2 -j 1 \
        --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.subject]' '["time-limit","./mine.c"]'
}

test_the_thorough_plan_finds_a_count_that_overflows() {
    long_test
    planted mine.c 'if (++((uint16_t *)state)[1 << MAX_N] == 0) winners[i] = !winners[i];'
    sed -i 's/define MAX_N .*/define MAX_N 10/; s/1 << MAX_N, solve/4 << MAX_N, solve/' mine.c
    expect 1 permgame verify --thorough --solvers ./mine.c,memo -j 1 --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.subject]' '["wrong-answer","./mine.c"]'
    expect 1 replay r.json
    expect 2 permgame verify --thorough --exhaustive 3
}

test_a_single_stall_is_a_warning() {
    long_test
    variant mine.c '1a #include <sys/stat.h>\n#include <unistd.h>
/winners\[i\] = /a if (cases[i].n == 3 && mkdir("stalled", 0700) == 0) sleep(4);'
    expect 0 permgame verify --solvers ./mine.c,simd --exhaustive 4 --json 1.json
    json 1.json '.warnings | map(startswith("./mine.c stalled for"))' '[true]'
    expect 0 permgame merge 1.json
    contains out 'Warning: ./mine.c stalled for'
}

test_it_cannot_touch_the_report() {
    planted mine.c 'if (cases[i].n == 4) winners[i] = PG_ALICE;'
    cat >>mine.c <<'END'
__attribute__((constructor)) static void start(void)
{
    system("echo noise; setsid sleep 600 & echo $! >>sleepers");
}
__attribute__((destructor)) static void end(void) { _Exit(0); }
END
    expect 1 permgame verify --solvers ./mine.c,simd --exhaustive 4 --shrink-time 0 --json -
    json out .verdict wrong-answer
    all_gone sleepers
}

test_its_stdin_is_empty() {
    planted mine.c 'if (system("cat") != 0) abort();'
    expect 0 permgame verify --solvers ./mine.c,simd --exhaustive 1 --time-limit 0.2
}

test_one_that_no_case_fits_leaves_no_verdict() {
    variant mine.c 's/MAX_N 20/MAX_N 5/'
    expect 3 permgame verify --solvers ./mine.c,simd,bottomup --random 10 --n 8 --junit r.xml
    contains out 'incomplete: ./mine.c was not checked'
    equal "$(xmllint --xpath 'count(//error)' r.xml)" 1
}

test_the_default_sizes_end_at_its_largest_n() {
    variant small.c 's/MAX_N 20/MAX_N 4/'
    cc -O2 -shared -fPIC -I "$SOURCE_DIR/core/include" small.c -o small.so
    local short="small.so stops at n = 4, short of the judge's 15"
    expect 0 permgame check small.so --time 0.1 -j 1
    contains out "$short"
    expect 0 permgame verify --solvers ./small.so --random 20 -j 1
    expect 0 permgame verify --solvers ./small.so -j 1 --json r.json
    expect 0 permgame merge r.json
    contains out "$short"
    expect 2 permgame check small.so --n 5
}

test_a_small_one_gets_the_same_verdict_in_a_folder() {
    mkdir class
    variant class/small.c 's/MAX_N 20/MAX_N 12/'
    expect 0 permgame check class/small.c --exhaustive 5
    expect 0 permgame check class --exhaustive 5 --json r.json
    json r.json '.solutions[0] | [.verdict, .rank]' '["pass",null]'
}

test_a_file_that_is_no_plug_in_is_bad_input() {
    local row
    # shellcheck disable=SC2016
    for row in 's/MAX_N 20/MAX_N/|error' 's/permgame_plugin =/other =/|no symbol permgame_plugin' \
        's/PG_PLUGIN_VERSION/99/|version 99, expected version 1' \
        '$a __attribute__((constructor)) static void f(void) { __builtin_trap(); }|being loaded' \
        '$a __attribute__((constructor)) static void f(void) { for (;;) {} }|being loaded'; do
        variant mine.c "${row%|*}"
        expect 2 permgame verify --solvers ./mine.c,simd --time-limit 0.5
        contains err "${row#*|}"
    done
    variant mine.c 's/PG_PLUGIN_VERSION/99/'
    expect 2 permgame check mine.c -j 1
    contains err 'mine.c: found a plug-in of version 99, expected version 1'
    expect 2 permgame verify --solvers ./missing.so
    expect 2 permgame verify --solvers mine.c
    contains err './mine.c'
}

run_tests
