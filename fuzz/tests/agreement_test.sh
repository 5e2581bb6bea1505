#!/usr/bin/env bash
# Every command that runs a solution gives the same verdict on the same fault, under the same limits.
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/../../core/tests/harness.sh"

# shellcheck source=fuzz/tests/solutions.sh
source "$(dirname "$0")/solutions.sh"

LIMITS=(--time-limit 0.25 --memory-limit 64)

# NAME|VERDICT|what the solution does on every case of size 6, which each command sends.
FAULTS=(
    'wrong|wrong-answer|return alice ? "Bob" : "Alice"'
    'crashing|crash|abort()'
    'hanging|time-limit|for (volatile int stay = 1; stay;) {}'
    'slow|time-limit|while (clock() < 0.6 * CLOCKS_PER_SEC) {}'
    'hungry|memory-limit|static char *volatile block; if (!block) memset(block = malloc(80 << 20), 1, 80 << 20)'
    'flooding|output-limit|static char line[1 << 16]; for (;;) fwrite(line, 1, sizeof line, stdout)'
    'forking|time-limit|if (fork() == 0) for (note_process(); ; ) {} pause()'
    'leaving|pass|static int done; if (!done++ && fork() == 0) { setsid(); note_process(); pause(); } usleep(done == 1 ? 5000 : 0)'
)

# write_solution FILE STATEMENT
write_solution() {
    printf '#include <%s.h>\n' stdio stdlib string time unistd >"$1"
    cat >>"$1" <<END
static void note_process(void) {
    FILE *list = fopen("$PWD/processes", "a");
    fprintf(list, "%d\n", getpid());
    fclose(list);
}
static signed char memo[1 << 15];
static int wins(const int *a, int set) {
    int falls = 0, won = 0;
    if (memo[set]) return memo[set] > 0;
    for (int rest = set; (rest & (rest - 1)) && !falls; rest &= rest - 1)
        falls = a[__builtin_ctz(rest)] > a[__builtin_ctz(rest & (rest - 1))];
    for (int rest = set; falls && rest && !won; rest &= rest - 1)
        won = !wins(a, set ^ (rest & -rest));
    memo[set] = won ? 1 : -1;
    return won;
}
char *permutationGame(int n, int *a) {
    memset(memo, 0, 1 << n);
    const int alice = wins(a, (1 << n) - 1);
    if (n == 6) { $2; }
    return alice ? "Alice" : "Bob";
}
END
}

# for_each_fault FUNCTION: calls it with each solution's file and verdict, and the exit code for that.
for_each_fault() {
    long_test
    local row name verdict
    mkdir -p class
    for row in "${FAULTS[@]}"; do
        IFS='|' read -r name verdict _ <<<"$row"
        write_solution "class/$name.c" "${row#*|*|}"
        "$1" "class/$name.c" "$verdict" "$([[ $verdict == pass ]] && echo 0 || echo 1)"
    done
}

by_check() {
    expect "$3" permgame check "$1" --random 5 --n 6 --shrink-time 0 "${LIMITS[@]}" --json r.json --out "$2"
    json r.json .verdict "$2"
}

by_fuzz() {
    expect "$3" permgame fuzz "$1" --time 0 --shrink-time 0 "${LIMITS[@]}" --json r.json
    json r.json .verdict "$2"
}

by_bench() {
    expect "$3" permgame bench "$1" --n 6 --solvers bottomup --benchmark_min_time=1x "${LIMITS[@]}"
    [[ $2 == pass ]] || contains err ": $2: $1"
}

by_compare() {
    write_solution right.c ''
    expect "$3" permgame compare right.c "$1" --n 6 --cases 5 --rounds 2 --allow '*' --ci "${LIMITS[@]}"
    [[ $2 == pass ]] || contains out "$2: $1"
}

in_the_folder() { json r.json ".solutions[] | select(.name == \"$1\") | .verdict" "$2"; }
in_the_suite() { grep -qE "^$1 +$2 " out || fail "expected $2 for $1"; }

test_check() { for_each_fault by_check; all_gone processes; }
test_bench() { for_each_fault by_bench; all_gone processes; }
test_compare() { for_each_fault by_compare; all_gone processes; }

test_fuzz() {
    need_libfuzzer
    for_each_fault by_fuzz
    all_gone processes
}

test_a_folder() {
    for_each_fault true
    expect 1 permgame check class --random 5 --n 6 --shrink-time 0 "${LIMITS[@]}" --json r.json
    for_each_fault in_the_folder
    all_gone processes
}

test_suite() {
    for_each_fault true
    expect 0 permgame suite class -o tests --time 0.01 "${LIMITS[@]}"
    for_each_fault in_the_suite
    all_gone processes
}

run_tests
