#!/usr/bin/env bash
# Why a solution fails: its wrong idea, a contradiction, or how its time grows.
# shellcheck source=verify/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# search FILE FIRST [SKIP]: a plain search. FIRST is a statement that precedes it in each position,
# and SKIP a condition under which entry i is not tried.
search() {
    cat >"$1" <<EOF
static int sorted(int n, const int *a, int sign)
{
    for (int i = 1; i < n; i++) if (sign * a[i - 1] > sign * a[i]) return 0;
    return 1;
}
static int wins(int n, const int *a, int depth)
{
    $2;
    if (sorted(n, a, 1)) return 0;
    for (int i = 0, b[16]; i < n; i++) {
        if (${3:-0}) continue;
        for (int k = 0; k < n - 1; k++) b[k] = a[k + (k >= i)];
        if (!wins(n - 1, b, depth + 1)) return 1;
    }
    return 0;
}
char *permutationGame(int n, int *a) { return wins(n, a, 0) ? "Alice" : "Bob"; }
EOF
}

test_each_kind_of_wrong_idea_is_named_in_every_form() {
    mkdir wrong
    search wrong/a.c 'if (sorted(n, a, 1)) return 1'
    search wrong/b.c 'if (depth > 0 && sorted(n, a, -1)) return 0'
    search wrong/c.c 'if (depth == 2) return 0'
    search wrong/d.c 'int odd = 0; for (int i = 1; i < n; i++) odd ^= a[i - 1] > a[i]; return odd'
    search wrong/e.c 'int top = 0; for (int i = 0; i < n; i++) if (a[i] > a[top]) top = i' 'i != top'
    search wrong/f.c '' 'i == 0'
    expect 1 permgame check wrong --n 2-7 --json report.json --csv table.csv
    json report.json '[.solutions | sort_by(.name)[] | .finding.cause.id] | join(" ")' \
        'sorter-loses decreasing-ends-too limited-look-ahead parity-of-descents always-largest never-first'
    local words='like a solver that always deletes the largest entry, on all 867 cases up to n = 6'
    contains out "$words"
    grep -q 'wrong/e.c .* always-largest$' out
    grep -q 'wrong/e.c.*,always-largest' table.csv
    expect 0 permgame report report.json -o page.html
    contains page.html "$words"
}

test_an_idea_that_misses_one_answer_is_not_named() {
    search almost.c 'if (depth == 0 && n == 6 && sorted(n, a, -1)) return 0; return n % 2 == 0'
    expect 1 permgame check almost.c --n 2-6 --json report.json
    json report.json .finding.cause.id contradiction
}

test_a_lone_mistake_is_a_contradiction_and_no_idea() {
    search lone.c 'if (depth == 0 && n == 8 && sorted(n, a, -1)) return 0'
    printf '1\n8\n8 7 6 5 4 3 2 1\n' >input.txt
    expect 1 permgame check lone.c --input input.txt --json report.json
    json report.json .finding.cause.id contradiction
    contains out 'calls 8 7 6 5 4 3 2 1 lost for the player to move'
    contains out 'deleting 8 wins'
}

test_answers_that_earlier_cases_changed_are_no_contradiction() {
    search both.c 'static int calls; if (depth == 0 && n == 8) return 0;
        if (depth == 0 && calls++ > 0) return a[0] > 1'
    printf '1\n8\n2 1 3 4 5 6 7 8\n' >input.txt
    expect 1 permgame check both.c --input input.txt --json report.json
    json report.json '.finding | [(.cases | length), .cause]' '[1,null]'
}

test_without_an_experiment_there_is_no_cause() {
    search leftover.c 'static int calls; if (depth == 0 && calls++ > 0) return 1'
    expect 1 permgame check leftover.c --n 2-5 --json report.json
    json report.json '.finding | [has("cause"), .cause]' '[true,null]'
    search misere.c 'if (sorted(n, a, 1)) return 1'
    expect 1 permgame check misere.c --n 2-5 --shrink-time 0 --json report.json
    json report.json .finding.cause null
}

test_two_rows_that_share_a_hash_are_a_cause() {
    "$CC" -O2 "$SOURCE_DIR/verify/tests/hashed.c" -o hashed
    local collisions=$SOURCE_DIR/verify/plan/collisions.in
    { echo 1 && sed -n 2,3p "$collisions"; } >single.in
    { echo 2 && sed -n 66,69p "$collisions"; } >pair.in
    expect 1 permgame check --input single.in --json report.json -- ./hashed 31 $((1 << 32)) forget
    json report.json .finding.cause.id hash-collision
    contains out 'Two rows that arise in this game share a hash'
    expect 1 permgame check --input pair.in --json report.json -- ./hashed 17 $((1 << 32))
    json report.json .finding.cause.id hash-collision
    contains out 'These two rows share a hash'

    # It fails on the same pair, for another reason. Shrinking gets no time to leave that pair.
    # shellcheck disable=SC2016
    expect 1 permgame check --input pair.in --shrink-time 1e-9 --json report.json -- \
        sh -c '"$0" | awk "NR == 1 { first = \$0 } { print first }"' "$SOLUTION"
    json report.json '.finding | [(.cases | length), .cause]' '[2,null]'
}

test_a_time_limit_says_how_the_time_grows() {
    search slow.c 'long steps = 1; for (int i = 0; i < n; i++) steps *= 3;
        for (volatile long i = 0; i < steps; i++) {} return 0'
    expect 1 permgame check slow.c --n 15 --random 100 -j 1 --time-limit 0.2 --shrink-time 0.1 --json report.json
    json report.json '[.verdict, .finding.growth.to_n > .finding.growth.from_n]' '["time-limit",true]'
    json report.json .finding.cause null
    lacks out memo
}

test_a_memo_is_advised_where_positions_are_solved_again() {
    long_test
    search plain.c 'for (volatile int i = 0; i < 100; i++) {}'
    expect 1 permgame check plain.c --n 15 --random 100 -j 1 --time-limit 0.2 --shrink-time 0.1 --json report.json
    json report.json '[.verdict, .finding.cause.id]' '["time-limit","no-memo"]'
    contains out 'A memo that keeps every position would give about 2'
}

run_tests
