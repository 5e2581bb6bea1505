#!/usr/bin/env bash
# Solutions as they were written: several files, a folder for each author, and a stated entry.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

FUNCTION=$(sed '/main part/,$d; s/^static //' "$SOURCE_DIR/core/tests/solutions/template.c")

# author FOLDER [SED_SCRIPT]: a main part in one file, and the function in another.
author() {
    mkdir -p "$1"
    sed "${2:-}" <<<"$FUNCTION" >"$1/game.c"
    cat >"$1/play.c" <<'END'
#include <stdio.h>
const char *permutationGame(int n, int *entries);
int main(void) {
    int left, n, entries[64];
    for (scanf("%d", &left); left > 0 && scanf("%d", &n) == 1; left--) {
        for (int i = 0; i < n; i++) scanf("%d", &entries[i]);
        puts(permutationGame(n, entries));
    }
}
END
}

demo() { printf '%s\nint main(void) { puts("an example"); }\n' "$FUNCTION" >"$1"; }

test_a_folder_of_folders_leaves_nobody_out() {
    author class/ann
    author class/bob/src 's/"Bob"/"Alice"/'
    mkdir -p class/{cy,dee,__MACOSX/ann,.git,permgame-findings}
    echo 'print("Alice")' | tee class/{cy/main.swift,__MACOSX/ann/a.py,.git/a.py} >class/permgame-findings/a.py
    echo 'print(1, 2, 2, 1)' >class/cy/gen.py
    demo class/dee/demo.c
    expect 1 permgame check class --exhaustive 4 --n 4 --random 1 --json r.json --csv r.csv --junit r.xml
    json r.json '.solutions | sort_by(.name) | map([.name, .verdict, .program.entry])' \
        '[["class/ann","pass","program"],["class/bob","wrong-answer","program"],["class/cy","incomplete",null],["class/dee","pass","function"]]'
    contains out '2 of 4 solutions passed (for 1, only the function was checked), 1 failed, 1 got no verdict'
    contains out 'pass (function only)'
    grep -q '^,class/cy,incomplete,' r.csv
    grep -q ',class/dee,pass,.*,only the function was checked' r.csv
    [[ $(xmllint --xpath 'string(//testcase[error]/@name)' r.xml) == *class/cy ]]

    local input
    input=$(jq -r '.solutions[2].finding.input_file' r.json)
    [[ $input == permgame-findings/bob-*/check-bob-*.in ]]
    contains "${input%.in}.txt" 'wrong-answer: class/bob answers Alice'
    contains "${input%.in}.txt" 'Replay: '
    expect 1 bash -c "$(jq -r '.solutions[2].finding.replay' r.json)"
    contains out 'class/bob answers Alice'
}

test_files_side_by_side_are_one_solution_only_on_request() {
    author kim 's/"Bob"/"Alice"/'
    expect 1 permgame check kim --exhaustive 3
    contains out "undefined reference to \`permutationGame'"
    contains out 'name them all with --together'
    expect 2 permgame check --together kim --json kim/game.c

    cd kim
    cp game.c second.c # which would be defined twice
    expect 1 permgame check --together play.c game.c --exhaustive 3 --json r.json
    contains out 'wrong-answer: kim answers'
    expect 1 replay r.json
    rm second.c
    expect 0 permgame suite --together . -o tests --time 0.1
    contains out 'they catch 1 of 1'
    grep -q '^kim  *wrong-answer' out
}

test_the_table_names_the_files_between_which_the_entry_is_unclear() {
    author class/kim
    cp class/kim/play.c class/kim/again.c
    expect 3 permgame check class --exhaustive 3
    contains out 'which of class/kim/again.c and class/kim/play.c is the entry'
    expect 0 permgame check class/kim --together --exhaustive 3 --entry function
    contains out 'also passed under AddressSanitizer'
}

test_a_pass_says_when_only_the_function_was_checked() {
    demo demo.c
    expect 0 permgame check demo.c --exhaustive 3 --json r.json --junit r.xml
    [[ $(tail -1 out) == 'pass: '*'only the function was checked'* ]]
    contains r.xml 'only the function was checked'
    json r.json '[.program.entry, (.warnings[0] | contains("no code in it to read input"))]' '["function",true]'
    expect 1 permgame check demo.c --entry program --json r.json
    json r.json '[.verdict, .program.entry]' '["bad-output","program"]'
    expect 1 replay r.json
    expect 2 permgame check --entry function -- "$SOLUTION"
    expect 2 permgame check --entry main demo.c
}

test_a_module_that_fails_alone_is_not_the_program() {
    command -v python3 >/dev/null || skip 'no python3'
    mkdir -p kim/pkg
    echo 'WINNER = "Alice"' >kim/pkg/names.py
    printf 'from .names import WINNER\ndef permutationGame(arr): return WINNER\n' >kim/pkg/solution.py
    printf 'from pkg import solution\nfor _ in range(int(input())): print(solution.WINNER)\n' >kim/run.py
    expect 0 permgame check --together kim --exhaustive 2
}

test_a_comment_is_no_main_part() {
    command -v python3 >/dev/null || skip 'needs python3'
    sed '/main part/q' "$SOURCE_DIR/core/tests/solutions/template.py" >function.py
    expect 0 permgame check function.py --exhaustive 3 --json r.json
    json r.json '[.program.entry, .warnings]' '["function",[]]'
}

test_each_language_has_the_limit_of_the_judge() {
    long_test
    command -v python3 >/dev/null || skip 'needs python3'
    mkdir class
    cp "$SOURCE_DIR"/core/tests/solutions/template.{c,py} "$SOLUTION" class
    local options=(--exhaustive 3 --n 3 --random 1 --json r.json)
    local limits='.solutions | sort_by(.name) | map(.program.time_limit_seconds)'
    expect 0 permgame check class "${options[@]}"
    json r.json "$limits" '[10,2,10]'
    expect 3 permgame check class "${options[@]}" --time-limit judge
    contains out 'which an executable does not tell'
    expect 0 permgame check class/template.c --random 1 --n 16 --json r.json # no file of the judge's
    json r.json .program.time_limit_seconds 10
    expect 2 permgame check --time-limit judge -- "$SOLUTION"

    command -v sbcl >/dev/null && command -v go >/dev/null || return 0
    expect 0 permgame check "$SOURCE_DIR/core/tests/solutions/free.go" "${options[@]}"
    json r.json '.program | [.time_limit_seconds, .memory_limit_bytes / 1048576]' '[4,1920]'
    expect 0 permgame check "$SOURCE_DIR/core/tests/solutions/free.lisp" "${options[@]}"
    json r.json .program.time_limit_seconds 12
    expect 0 permgame check "$SOURCE_DIR/core/tests/solutions/free.lisp" "${options[@]}" --time-limit 10
    json r.json .program.time_limit_seconds 10
}

test_the_replay_line_builds_the_same_folders_and_keeps_the_explanation() {
    author src 's/"Bob"/"Alice"/; 1i #include "game.h"'
    mkdir include && touch include/game.h
    expect 1 permgame check --together src include --exhaustive 3 --json r.json
    expect 1 replay r.json
    contains out 'answers Alice for 3 2 1'
    contains "$(jq -r '.finding.input_file | sub("in$"; "txt")' r.json)" 'always names Alice'
}

# The program drops the last character of each row, which it takes for a newline.
test_a_solution_that_needs_the_last_newline_is_told_so() {
    cat >chop.c <<END
$FUNCTION
#include <stdlib.h>
#include <string.h>
int main(void) {
    char line[99];
    for (int left = atoi(fgets(line, 99, stdin)), entries[15]; left > 0; left--) {
        const int n = atoi(fgets(line, 99, stdin));
        char *at = fgets(line, 99, stdin);
        line[strlen(line) - 1] = 0;
        for (int i = 0; i < n; i++) entries[i] = strtol(at, &at, 10);
        puts(permutationGame(n, entries));
    }
}
END
    expect 1 permgame check chop.c --json r.json
    json r.json '[.verdict, .finding.cause.id]' '["wrong-answer","final-newline"]'
    local input
    input=$(jq -r .finding.input_file r.json)
    [[ $(tail -c 1 "$input") == [0-9] ]]
    expect 1 replay r.json
    expect 1 permgame run chop.c "$input"
    echo >>"$input"
    expect 0 permgame check chop.c --input "$input"
}

run_tests
