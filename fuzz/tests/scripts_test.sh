#!/usr/bin/env bash
# scripts/fuzz as its users run it. It needs clang, and so is a step of .ci/run and not of CTest.
BUILD_DIR=/nonexistent # the script builds for itself
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"

fuzz() { "$SOURCE_DIR/scripts/fuzz" --seed 1 "$@"; }

# Writes the body of a right solution, for n entries in `a`. It leaks, as contest code does. $1
# runs for each entry a[i].
body() {
    cat <<EOF
    char *wins = (char *)calloc(1 << n, 1);
    for (int i = 0; i < n; i++) { ${1:-}; }
    for (int set = 0; set < 1 << n; set++) {
        int last = 0, falls = 0;
        for (int i = 0; i < n; i++)
            if (set >> i & 1) falls |= a[i] < last, last = a[i];
        for (int i = 0; falls && i < n; i++)
            wins[set] |= (set >> i & 1) && !wins[set ^ 1 << i];
    }
    return wins[(1 << n) - 1] ? "Alice" : "Bob";
EOF
}

in_c() {
    printf '#include <stdlib.h>\nchar *permutationGame(int n, int *a) {\n%s\n}\n' "$(body "$@")"
}

test_a_right_solution_in_c_passes_whatever_it_calls_its_globals() {
    { echo 'int read, finding;' && in_c 'read++'; } >right.c
    expect 0 fuzz --source right.c --time 2
    grep -Eq '^source +[1-9][0-9]+ +[1-9][0-9]+ +[0-9]+ +0$' out
    [[ ! -e permgame-findings ]]
}

test_a_right_solution_in_contest_cxx_passes() {
    cat >right.cpp <<EOF
#include <string>
#include <vector>
#define int long long
using namespace std;
string permutationGame(const vector<int> &a) {
    int n = a.size();
$(body)
}
signed main() { abort(); }
EOF
    expect 0 fuzz --source right.cpp --time 1
}

test_an_overrun_with_right_answers_is_found_and_replays_from_any_path() {
    mkdir "it's here" && cd "it's here"
    in_c 'static int seen[15]; seen[a[i]] += 1' >"over run.c"
    expect 1 fuzz --source "over run.c" --time 60
    contains out 'over run.c:4:'
    equal "$(head -n 2 permgame-findings/*.txt | xargs)" '1 15'
    local replay
    replay=$(grep -e --replay out)
    cd ..
    expect 1 bash -c "$replay"
    contains err 'out of bounds'
    sed -i 's/\[15]/[16]/' "it's here/over run.c"
    expect 0 bash -c "$replay"
}

test_a_rare_bad_answer_is_found() {
    in_c 'if (n == 5) if (a[0] == 4) if (a[1] == 2) if (a[2] == 5) return "Carol"' >rare.c
    expect 1 fuzz --source rare.c --time 300
    contains out "returned 'Carol', expected Alice or Bob"
    grep -q '^4 2 5 ' permgame-findings/*.txt
}

test_stale_state_shrinks_to_two_cases() {
    in_c 'static int calls; if (i == 0 && calls++) return "Bob"' >stale.c
    expect 1 fuzz --source stale.c --time 60
    contains out 'permutationGame says Bob, but permgame says Alice'
    equal "$(head -n 1 permgame-findings/*.txt)" 2
}

test_exit_is_a_finding() {
    in_c 'exit(0)' >leaves.c
    expect 1 fuzz --source leaves.c --time 0
    contains out 'called exit()'
}

# refused FILE TEXT MESSAGE
refused() {
    printf '%s\n' "$2" >"$1"
    expect 2 fuzz --source "$1"
    contains err "$3"
}

test_a_file_that_does_not_fit_is_told_why() {
    refused whole.c 'int main(void) { return 0; }' 'found no function permutationGame'
    refused whole.cpp 'int main() {}' 'expected string permutationGame(vector<int> arr)'
    refused number.c 'int permutationGame(int n, int *a) { return 1; }' 'of another type'
    refused swapped.c 'char *permutationGame(int *a, int n) { return 0; }' 'of another type'
    refused broken.c 'char *permutationGame(' 'does not compile'
    refused part.c 'char *other(void); char *permutationGame(int n, int *a) { return other(); }' \
        'found no definition of other'
    refused script.py 'print("Bob")' 'permgame check'
}

test_bad_usage() {
    expect 2 fuzz parsers
    contains err 'parser'
    expect 2 fuzz --time soon
    contains err "found 'soon'"
    expect 2 fuzz --source missing.c
    expect 2 fuzz --replay "$0"
    expect 2 fuzz reports --msan
}

test_a_target_replays_its_corpus() {
    expect 0 fuzz parser --time 0
    grep -Eq '^parser +[1-9][0-9]+ +[1-9][0-9]+ +[0-9]+ +0$' out
}

run_tests
