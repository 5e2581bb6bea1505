#!/usr/bin/env bash
# --profile, in bench and in compare.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# five_steps FILE TURNS STRIDE: right for n = 2, after five functions, of which `third` varies.
five_steps() {
    cat >"$1" <<EOF
#include <stdio.h>
static volatile int cells[1 << 20];
static void first(void) { for (int i = 0; i < 9000; i++) cells[0] += 1; }
static void second(void) { for (int i = 0; i < 700; i++) cells[1] += 2; }
static void third(void)
{
    for (int i = 0; i < $2; i++) cells[i * $3] += i < 3;
}
static void fourth(void) { for (int i = 0; i < 800; i++) cells[2] += 4; }
static void fifth(void) { for (int i = 0; i < 900; i++) cells[3] += 5; }
int main(void)
{
    int count;
    for (scanf("%d", &count); count > 0; count--)
        first(), second(), third(), fourth(), fifth(), puts("Alice");
}
EOF
}

need_valgrind() { command -v valgrind >/dev/null || skip 'no valgrind'; }

test_a_slowdown_in_one_function_of_five_is_named_first() {
    need_valgrind
    five_steps old.c 1000 2
    five_steps new.c 4000 2
    expect 1 permgame compare old.c new.c --family uniform --n 2 --cases 100 --instructions --profile --json c.json --markdown c.md
    json c.json '.profile[0] | [.function, .file, .new > 3 * .old]' '["third","new.c",true]'
    json c.json '[.profile_lines[] | .line] | unique' '[7]'
    grep -q '^  third  *new.c ' out
    contains c.md '| third '
    contains permgame-profiles/callgrind.out.new.c.old 'fn=third'
    expect 0 permgame report c.json -o page.html
    contains page.html 'i &lt; 4000'
}

test_a_change_that_only_hurts_the_cache_shows() {
    need_valgrind
    five_steps old.c 2000 2
    five_steps new.c 2000 64
    expect 0 permgame compare old.c new.c --family uniform --n 2 --cases 100 --instructions --profile --json c.json
    json c.json '.profile[0] | [.function, .new_cache_misses > 100 * .old_cache_misses]' '["third",true]'
}

test_bench_lists_the_costliest_function_and_line() {
    need_valgrind
    five_steps mine.c 1000 2
    expect 0 permgame bench mine.c --n 2 --profile --benchmark_filter=solve/ --benchmark_min_time=0.01 \
        --benchmark_out=b.json
    json b.json '[.profile[0].function, .profile_lines[0].line]' '["first",3]'
    contains out 'The costliest functions of mine.c'
    expect 0 permgame report b.json -o page.html
    contains page.html 'The costliest lines of'
}

test_lines_with_the_same_text_keep_their_own_counts() {
    need_valgrind
    printf '%s\n' 'char *permutationGame(int n, int *a) { volatile int k = 9000;' \
        'while (k > 0) k--;' 'k = 3000;' 'while (k > 0) k--;' 'return "Alice"; }' >old.c
    sed '1s/9000;/20000;\n/' old.c >new.c
    expect 1 permgame compare old.c new.c --family uniform --n 2 --cases 100 --instructions --profile --json c.json
    json c.json '[.profile_lines[] | [.line, .new > 2 * .old, .old > 0]]' '[[3,true,true]]'
}

test_a_plug_in_and_our_own_builds_are_profiled() {
    need_valgrind
    [[ -z $SANITIZE ]] || skip 'Valgrind cannot run a sanitized build'
    "$CC" -O2 -g -shared -fPIC -I"$SOURCE_DIR/core/include" "$SOURCE_DIR/docs/example/plugin.c" -o mine.so
    expect 0 permgame bench --solvers ./mine.so --n 5 --profile --benchmark_filter=solve/ \
        --benchmark_min_time=0.01 --benchmark_out=b.json
    json b.json '.profile[0].file' plugin.c
    expect 0 permgame compare --builds "$BUILD_DIR/bin" "$BUILD_DIR/bin" --benchmarks solve/bottomup/uniform/5 \
        --instructions --profile
    contains permgame-profiles/callgrind.out.solve-bottomup-uniform-5.new 'fn=worker_counted_steps'
}

test_what_cannot_be_profiled_keeps_its_verdict() {
    five_steps mine.c 1000 2
    "$CC" -w mine.c -o mine
    local options=(--family uniform --n 2 --rounds 2 --threshold 100000 --ci --profile)
    expect 0 env PATH="$BUILD_DIR/bin" permgame compare ./mine ./mine "${options[@]}"
    contains out 'needs Valgrind'
    command -v python3 >/dev/null || skip 'no python3'
    echo 'for _ in range(int(input())): print("Alice")' >mine.py
    expect 0 permgame compare mine.py mine.py "${options[@]}"
    contains out 'needs C, C++ or Rust, and this is Python'
}

test_a_failure_under_valgrind_alone_is_no_finding() {
    five_steps mine.c 1000 2
    cat >>mine.c <<'END'
#include <stdlib.h>
__attribute__((constructor)) static void refuse(void) { if (getenv("VALGRIND_LIB") || getenv("LD_PRELOAD")) abort(); }
END
    expect 3 permgame compare mine.c mine.c --n 2 --instructions
    contains out 'it fails only under valgrind'
}

run_tests
