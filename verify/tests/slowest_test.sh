#!/usr/bin/env bash
# The search for the slowest file, which follows a pass that comes near the time limit.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# A right solution that spends 0.1 s on the plan's full batch at n = 5. On 100 copies of one case,
# which only the search sends, it spends the seconds of its first argument, and then runs the
# solution with the fault that its second names.
build_program() {
    "$CC" -x c -o program - <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    static char input[8192];
    FILE *again = tmpfile();
    const size_t size = fread(input, 1, sizeof input - 1, stdin), row = strlen("6\n1 2 3 4 5 6\n");
    const int copies = size == 4 + 100 * row && memcmp(input + 4, input + 4 + row, 99 * row) == 0;
    const double seconds = copies ? atof(argv[1]) : strncmp(input, "100\n5\n", 6) == 0 ? 0.1 : 0;
    while (clock() < seconds * CLOCKS_PER_SEC)
        continue;
    fwrite(input, 1, size, again);
    rewind(again);
    dup2(fileno(again), 0);
    return execl(getenv("SOLUTION"), "solution", copies ? argv[argc - 1] : "", (char *)NULL);
}
END
}

# checks CODE SECONDS FAULT OPTION...
checks() {
    [[ -x program ]] || build_program
    expect "$1" permgame check -j 1 --n 6 --shrink-time 0 --json r.json "${@:4}" -- ./program "$2" "$3"
}

test_the_slowest_file_is_saved_and_reported() {
    checks 0 0.15 none --time 0.01 --time-limit 0.29
    local file
    file=$(jq -r .slowest_file.file r.json)
    contains out "saved as $file"
    json r.json '.slowest_file.seconds > 0.14' true
    json r.json '.slowest_file.seconds == .program.slowest_batch_seconds' true
    expect 0 permgame solve --strict "$file"
    equal "$(sort -u "$file" | wc -l)" 3
    expect 0 permgame check --exhaustive 2 --json r.json -- "$SOLUTION"
    json r.json .program.saved_cases 0
}

test_a_file_past_the_limit_is_a_finding() {
    checks 1 100 none --time 0.01 --time-limit 0.2
    json r.json '[.verdict, .slowest_file]' '["time-limit",null]'
    expect 1 bash -c "$(jq -r '.finding.replay | sub(" -- "; " --shrink-time 0 -- ")' r.json)"
}

test_its_answers_are_checked() {
    checks 1 0 third-case --time 0.01 --time-limit 0.25
    json r.json .verdict wrong-answer
}

test_no_search_follows_a_quick_pass_or_a_counted_plan() {
    checks 0 0 third-case --time 0.01
    checks 0 0 third-case --exhaustive 5 --random 1 --time-limit 0.25
}

run_tests
