# shellcheck shell=bash
# Sourced by the tests of `permgame fuzz`: small solutions, into which a test puts its fault.

need_libfuzzer() {
    [[ $SANITIZE != thread ]] || skip "ThreadSanitizer does not follow fork()"
    clang++ -fsanitize=fuzzer -x c++ - -o probe 2>/dev/null \
        <<<'extern "C" int LLVMFuzzerTestOneInput(const char *, unsigned long) { return 0; }' ||
        skip "no clang with libFuzzer"
}

# The body of a right solution, for n entries in `a`. It leaks, as contest code does. $1 runs first.
body() {
    cat <<EOF
    ${1:-};
    char *wins = (char *)calloc(1 << n, 1);
    for (int set = 0; set < 1 << n; set++) {
        int last = 0, falls = 0;
        for (int i = 0; i < n; i++)
            if (set >> i & 1) falls |= a[i] < last, last = a[i];
        for (int i = 0; falls && !wins[set] && i < n; i++)
            wins[set] = (set >> i & 1) && !wins[set ^ 1 << i];
    }
    return wins[(1 << n) - 1] ? "Alice" : "Bob";
EOF
}

# The judge's function alone. $1 is on line 3.
function_in_c() {
    printf '#include <stdlib.h>\nchar *permutationGame(int n, int *a) {\n%s\n}\n' "$(body "$@")"
}

# A whole program, which writes to OUTPUT_PATH and has debug text on stdout. $2 runs first in main.
program_in_c() {
    cat <<EOF
#include <stdio.h>
#include <stdlib.h>
const char *solve(int n, int *a) {
$(body "${1:-}")
}
int main(void) {
    int t, n, a[15];
    ${2:-};
    FILE *out = fopen(getenv("OUTPUT_PATH"), "w");
    for (scanf("%d", &t); t-- > 0 && scanf("%d", &n) == 1; fprintf(out, "%s\n", solve(n, a)))
        for (int i = 0; i < n; i++) scanf("%d", &a[i]), puts("debug");
}
EOF
}
