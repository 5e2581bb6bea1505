#!/usr/bin/env bash
# What people read: where the verdict is, -q and -v, and that all the forms of a report agree.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# page REPORT: writes its page as page.html, and the text of that as page.txt.
page() {
    permgame report "$1" -o page.html
    sed '1,/<\/style>/d; s/<[^>]*>//g' page.html >page.txt
}

# once FILE WORDS...
once() {
    local words
    for words in "${@:2}"; do equal "$(grep -cF -- "$words" "$1") $words" "1 $words"; done
}

title() { sed -n 's/^<title>\(.*\)<\/title>$/\1/p' page.html | head -n 1; }

test_a_pass_ends_with_its_verdict_and_q_prints_only_that() {
    permgame verify --exhaustive 3 --json shard.json >/dev/null
    local command
    for command in 'check --exhaustive 3 --seed random -- permgame solve' 'verify --exhaustive 3' \
        'merge shard.json' 'census --n 4'; do
        read -ra words <<<"$command"
        expect 0 permgame "${words[0]}" -q "${words[@]:1}"
        equal "$(cut -d ' ' -f 1 out)$(cat err)" pass:
        expect 0 permgame "${words[0]}" -v "${words[@]:1}"
        equal "$(grep -c '^pass:' out) $(tail -n 1 out | cut -d ' ' -f 1)" '1 pass:'
        contains out 'n  cases  Alice  Bob'
    done
}

test_a_finding_opens_with_its_verdict_and_says_each_thing_once() {
    printf '1\n3\n1 3 2\n' >cases.txt
    expect 1 permgame check --input cases.txt -v --json r.json --markdown r.md -- "$SOLUTION" parity
    equal "$(head -n 1 out | cut -d ' ' -f 1)" wrong-answer:
    page r.json
    local form
    for form in out r.md page.txt; do
        once $form 'Winning first moves' 'check --input' ', but Alice wins'
        lacks $form 'Not covered'
    done
    equal "$(title)" "Check of $SOLUTION parity: wrong-answer"
    contains page.txt "$(jq -r .date r.json)"
    [[ $(jq -r .date r.json) == 2???-??-?? ]]
    page "$SAMPLES/0.3.0/check.json"
    once page.txt 'Winning first moves' 'check --input' 'run --debug' 'always deletes the largest'

    expect 1 permgame check --input cases.txt -q --json r.json -- "$SOLUTION" parity
    equal "$(cat err)" ''
    cmp out "$(jq -r '.finding.input_file | sub("in$"; "txt")' r.json)"
}

test_the_page_of_a_pass_says_what_the_terminal_says() {
    expect 0 permgame verify --solvers simd,bottomup --exhaustive 4 --random 9 --n 7 --json r.json
    page r.json
    while read -r line; do contains page.txt "$line"; done <out
    contains page.txt 'Nothing needs attention'
    page "$SAMPLES/0.3.0/fuzz.json"
    contains page.txt 'Nothing needs attention'
    equal "$(title)" 'Fuzzing of good.c: pass'
    jq '.warnings = ["it is slow."]' "$SAMPLES/0.3.0/fuzz.json" >warned.json
    page warned.json
    once page.txt 'Needs attention' 'Warning: it is slow.'
    equal "$(title)" 'Fuzzing of good.c: pass, but needs attention'
}

test_a_plugin_is_credited_only_with_what_it_saw() {
    sed 's/define MAX_N .*/define MAX_N 4/' "$SAMPLES/0.3.0/plugin.c" >mine.c
    expect 0 permgame verify --solvers ./mine.c,simd,bottomup --exhaustive 6
    contains out 'Covered by ./mine.c: every case up to n = 4.'
    contains out 'Not covered by ./mine.c: any case above n = 4.'
    lacks out 'up to n = 6'
    contains out 'of which ./mine.c saw 33'
}

test_a_row_of_a_folder_tells_its_author_what_to_do_in_every_form() {
    mkdir class
    printf 'input()\nprint(1 // 0)\n' >class/crashes.py
    printf 'int main(void)\n{ return getchar() }\n' >class/typo.c
    printf '#!/bin/sh\n"%s" | head -n 1\n' "$SOLUTION" >class/first
    chmod +x class/first
    expect 1 permgame check class --exhaustive 3 -j 1 -q --json r.json --csv r.csv --junit r.xml \
        --markdown r.md
    equal "$(cat err)$(tail -n 1 out | cut -d , -f 1)" 'crash: 0 of 3 solutions passed'
    page r.json
    local form words
    for form in out r.csv r.xml r.md page.txt; do
        for words in class/crashes.py:2 class/typo.c:2: 'It answers only the first case.' '2 1'; do
            contains $form "$words"
        done
    done
}

test_a_lone_solution_that_does_not_build_says_so_in_every_form() {
    echo 'int main(void) { return getchar() }' >typo.c
    echo pass | tee r.json r.csv r.xml >r.md
    expect 2 permgame check typo.c --json r.json --csv r.csv --junit r.xml --markdown r.md
    equal "$(cat out)" ''
    once err 'does not build'
    json r.json .verdict build-error
    page r.json
    local form
    for form in r.csv r.xml r.md page.txt; do
        contains $form build-error
        contains $form typo.c:1:
    done
    CC=no-such-compiler expect 3 permgame check typo.c --json r.json
    json r.json .verdict incomplete
}

test_a_build_error_names_the_line_of_the_error_and_not_of_a_warning() {
    mkdir class
    printf '#warning early\nint main(void) { return getchar() }\n' >class/late.c
    printf '#warning early\nint getchar(void), missing(void);\nint main(void) { return missing() + getchar(); }\n' \
        >class/unlinked.c
    expect 1 permgame check class -j 1 --json r.json --csv r.csv
    json r.json '.solutions | map(.location)' '[{"file":"class/late.c","line":2},null]'
    json r.json '.solutions[0].headline' 'class/late.c does not build'
    grep -q 'build-error .* class/late.c:2$' out
    contains r.csv ',class/late.c:2,class/late.c does not build,'
    jq '.solutions[].message = "other words"' r.json >changed.json
    page changed.json
    contains page.txt 'class/late.c does not build'
    contains page.txt 'class/late.c:2:'
}

test_a_verify_that_cannot_start_leaves_no_earlier_pass() {
    printf '\nint broken(void) { return 0 }\n' >mine.c
    echo pass | tee r.json >r.md
    expect 2 permgame verify --solvers ./mine.c --json r.json --markdown r.md
    equal "$(cat out)" ''
    json r.json '[.verdict, .location.line]' '["build-error",2]'
    contains r.md build-error
    echo junk >checkpoint
    expect 2 permgame verify --checkpoint checkpoint --json r.json
    json r.json .verdict incomplete
}

test_quiet_says_nothing_of_a_file_that_is_passed_over() {
    mkdir permgame-findings
    echo 'not input' >permgame-findings/check-junk.in
    expect 0 permgame check -q --random 1 --n 5 -- "$SOLUTION"
    equal "$(cat err)" ''
}

test_each_command_and_input_of_a_page_is_selected_by_a_click() {
    expect 1 permgame check --exhaustive 3 --shrink-time 0 --json r.json -- echo Bob
    page r.json
    contains page.html '<pre class="copy">permgame check'
    grep -q '<pre class="copy">[0-9]*$' page.html
}

run_tests
