#!/usr/bin/env bash
# compare --search.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# stated FILE [COST] [ANSWER]: a right solution that seems to take 20 ms to start and COST ms for a
# case, so that a search takes the same steps on a busy machine. Both are expressions in C.
stated() {
    cat >"$1" <<END
#define TOP_DOWN 1
#define main unused_main
#include "$SAMPLES/solution.c"
#undef main
static int in_place(void)
{
    int count = 0;
    while (count < n && entries[count] == (count * 3 + 4) % 8 + 1)
        count++;
    return count;
}
int main(void)
{
    int cases, time = 20;
    for (scanf("%d", &cases); cases-- > 0 && scanf("%d", &n) == 1; time += ${2:-1}) {
        for (int i = 0; i < n; i++)
            scanf("%d", &entries[i]);
        puts(${3:-solve() == WINNING} ? "Alice" : "Bob");
    }
    fprintf(stderr, "%d", time);
}
END
}

# One uniform case of 8 in 672.
rare='(n == 8 && entries[0] == 5 && entries[1] == 2 && entries[2] == 7 && entries[3] < entries[4])'

# search CODE SECONDS ARGUMENT...: the other rows get one case, which is none of the slow ones.
search() {
    PLANTED_FAULT=stated-time expect "$1" "$BUILD_DIR/planted/permgame-bench" compare --json c.json \
        --rounds 2 --n 8 --family uniform --cases 1 --search "${@:2}"
}

# found FIELD: of the search's row.
found() { jq -r ".benchmarks[] | select(.name | endswith(\"run/search\")) | .$1" c.json; }

# Runs the printed command, which must end in a finding too.
replay() {
    local line
    line=$(found replay)
    PLANTED_FAULT=stated-time expect 1 sh -c "\"\$0\" ${line#*permgame } --rounds 2 --json again.json" \
        "$BUILD_DIR/planted/permgame-bench"
}

test_a_rare_slow_case_is_found_saved_and_repeated() {
    git init -qb main
    stated "it's.c" && commit Start
    stated "it's.c" "$rare ? 10 : 1"
    search 1 600 --rev HEAD "it's.c" --markdown c.md --junit c.xml
    json c.json '[.verdict, .benchmarks[].status, .worst.change > 600]' '["regression","same","slower",true]'
    local file form
    file=$(jq -r .worst.file c.json)
    equal "$(grep -c '^5 2 7 ' "$file")" "$(head -n 1 "$file")"
    expect 0 permgame report c.json -o c.html
    for form in c.md c.xml c.html; do contains "$form" "compare --input $file"; done

    replay
    json again.json '[.worst, .benchmarks[].change]' "$(jq -c '[null, .worst.change]' c.json)"
}

# Each entry in its place costs a little more. Only one case in 40,320 is twice as slow.
test_it_climbs_to_a_structure() {
    long_test
    stated old.c 10 && stated new.c '10 + (in_place() == 8 ? 30 : in_place() * 3 / 2)'
    search 1 600 old.c new.c
    contains "$(found file)" '5 8 3 6 1 4 7 2'
}

test_each_solution_of_a_folder_is_held_to_twice_as_slow() {
    mkdir old new
    stated old/a.c 1000 && stated new/a.c 1900
    stated old/b.c 1000 && stated new/b.c 2200
    search 0 0.001 old new --threshold 95 --allow 'b.c/*'
    equal "$(found status | xargs)" 'same allowed'
    contains out 'a.c/run/search  '
    lacks out 'other kinds of input'
    json c.json '.worst.change | . > 110 and . < 120' true
}

test_a_failure_on_the_way_is_a_finding() {
    stated old.c && stated wrong.c 1 "(solve() == WINNING) != $rare"
    stated endless.c "({ for (volatile int stuck = $rare; stuck;); 1; })"
    "$CC" -w old.c -o old && "$CC" -w wrong.c -o wrong && "$CC" -w endless.c -o endless
    search 1 600 --programs ./old ./wrong
    json c.json '[.verdict, .worst.change]' '["wrong-answer",null]'
    replay
    json again.json .verdict wrong-answer

    local file
    file=$(found file)
    echo mine >"$file"
    search 1 600 --programs ./old ./wrong
    equal "$(cat "$file")" mine
    contains "$(found file)" '5 2 7 '

    search 1 600 --programs ./old ./endless --time-limit 0.2
    equal "$(found status)" failed
    contains out time-limit
    contains "$(found file)" '5 2 7 '
}

test_it_refuses_what_it_cannot_search() {
    solution a.c
    local words
    for words in 'a.json b.json' '--builds a b' '--rev A..B a.c' '--instructions a.c a.c'; do
        # shellcheck disable=SC2086
        expect 2 permgame compare --search 1 $words
        contains err '--search'
    done
}

run_tests
