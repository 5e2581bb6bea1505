#!/usr/bin/env bash
# Plug-ins as the solutions of `compare` and `bench`.
# shellcheck source=bench/tests/common.sh
source "$(dirname "$0")/common.sh"

# plugin FILE PERCENT [SED_SCRIPT]: the example, which solves that share of its cases twice.
plugin() {
    sed "s/^const pg_plugin.*//; ${3:-}" "$SOURCE_DIR/docs/example/plugin.c" >"$1"
    cat >>"$1" <<END
static void (*volatile once)(void *, const pg_perm *, size_t, pg_winner *) = solve;
static void again(void *state, const pg_perm *cases, size_t count, pg_winner *winners)
{
    once(state, cases, count, winners);
    once(state, cases, count * $2 / 100, winners);
}
const pg_plugin permgame_plugin = {PG_PLUGIN_VERSION, "again", MAX_N, 1 << MAX_N, again};
END
}

# library NAME PERCENT [SED_SCRIPT]: the same as NAME.so, whose soname is that of no file.
library() {
    plugin "$1.c" "$2" "${3:-}"
    cc -O2 -shared -fPIC -Wl,-soname,libgame.so.1 -I "$SOURCE_DIR/core/include" "$1.c" -o "$1.so"
    rm "$1.c"
}

test_libraries_are_timed_without_their_start_up() {
    local slow_start='1a #include <time.h>\
__attribute__((constructor)) static void start(void) { while (clock() < CLOCKS_PER_SEC / 100) {} }'
    library old 0 "$slow_start"
    library new 100 "$slow_start"
    expect 1 permgame compare ./old.so ./new.so --n 3 --family uniform --rounds 30 --json r.json
    json r.json '.benchmarks | map([.name, .status, .old < 1e-3])' '[["run/uniform/3","slower",true]]'
}

test_a_tenth_more_instructions_shows_at_the_smallest_size() {
    long_test
    command -v valgrind >/dev/null || skip 'needs valgrind'
    plugin old.c 0
    plugin new.c 10
    expect 1 permgame compare old.c new.c --n 2 --family uniform --instructions --json r.json
    json r.json '.benchmarks[0].change | . > 9 and . < 11' true
}

test_no_case_is_larger_than_a_plug_in_takes() {
    plugin old.c 0
    library new 0 's/MAX_N 20/MAX_N 5/'
    local quick=(--family uniform --rounds 4 --threshold 100000)
    expect 3 permgame compare old.c new.so "${quick[@]}" --ci --json r.json
    json r.json .verdict incomplete
    contains out 'its max_n has fallen'
    expect 0 permgame compare new.so old.c "${quick[@]}"
    contains out run/uniform/5
    expect 2 permgame compare old.c new.so "${quick[@]}" --n 6
    contains err 'expected at most 5 for new.so'
}

test_a_library_that_fails_is_told() {
    library old 0
    library wrong 0 's/wins\[all\] ?/wins[all] || all == 15 ?/'
    expect 1 permgame compare old.so wrong.so --n 4 --family uniform
    contains out wrong-answer
    expect 1 permgame check wrong.so --exhaustive 4 -j 1 --shrink-time 0 --json r.json
    json r.json '[.verdict, .finding.subject]' '["wrong-answer","wrong.so"]'
    library unlinked 0 's/bool \*wins = state;/extern bool *missing(void); bool *wins = missing();/'
    expect 2 permgame check unlinked.so
    contains err 'undefined symbol: missing'
}

test_a_library_is_told_from_a_program_by_its_contents() {
    library mine 0
    mv mine.so libmine.so.1
    expect 0 permgame check libmine.so.1 --exhaustive 3 -j 1 --json r.json
    json r.json '.program | [.entry, .time_limit_seconds]' '["function",2]'
    echo 'int puts(const char *); int main(void) { puts("Alice"); }' >alice.c
    cc -static-pie alice.c -o alice || skip 'needs a static C library'
    expect 0 permgame check alice --exhaustive 2 -j 1
}

test_an_operand_has_the_flags_of_a_solver() {
    plugin mine.c 0
    expect 0 permgame bench mine.c --solvers ./mine.c --n 3 --benchmark_filter=^solve \
        --benchmark_out=r.json --benchmark_min_time=0.01
    json r.json '.solutions | map(.flags) | [length, (unique | length), (.[0] | test("-O3"))]' '[2,1,true]'
}

test_bench_times_a_library_at_a_small_size() {
    library mine 0
    expect 0 permgame bench mine.so --n 6 --benchmark_filter=^solve/mine --benchmark_out=r.json \
        --benchmark_min_time=0.02
    json r.json '.benchmarks | map(.run_name) | unique' '["solve/mine.so/uniform/6/manual_time"]'
}

run_tests
