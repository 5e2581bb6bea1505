#!/usr/bin/env bash
# check --raw and run --raw, and what the verdict says when a file is rewritten without them.
# shellcheck source=verify/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# script FILE COMMANDS: an executable. The input is in the file "$in", and `solve` is right.
script() {
    cat >"$1" <<SCRIPT
#!/bin/sh
in=\$(mktemp -p "$PWD") && cat >"\$in"
solve() { permgame solve "\$in"; }
$2
SCRIPT
    chmod +x "$1"
}

bytes_of() { od -An -v -tx1 "$1" | tr -d ' \n'; }

test_only_a_change_of_layout_leaves_the_answers_checked() {
    local bytes
    for bytes in '1\n2\n2 1\n' '1\r\n2\r\n2 1\r\n' '\n 1\t\n\n2\n2   1 ' '1 2 2 1' '1\r2\r2\r1'; do
        printf '%b' "$bytes" >legal.in
        expect 1 permgame check --raw --input legal.in --shrink-time 0 -- echo Bob
        contains out 'wrong-answer: '
    done
    mkdir malformed
    local number=0
    for bytes in '' '0\n' '1\n2\n1 2\n' '1\n2\n02 1\n' '1\n2\n2,1\n' '\xef\xbb\xbf1\n2\n2 1\n' '1\n2\n2\f1\n' \
        '1\n2\n2 1\n\0' '2\n2\n2 1\n' '1\n2\n2 1\n7\n' '1\n2\n2 2\n' "1\n16\n$(seq -s ' ' 16 -1 1)\n" \
        "$(permgame gen --cases 101 --n 2 --seed 1)"; do
        number=$((number + 1))
        printf '%b' "$bytes" >"malformed/$number.in"
    done
    expect 0 permgame check --raw --input malformed --json r.json -- echo Bob
    contains out 'no answers were checked'
    json r.json '[.raw, .cases]' '[{"checked":0,"malformed":13},0]'
    expect 0 permgame check --raw --input malformed --input legal.in -- echo Alice
    contains out 'answers were checked on 1 input, and not on the 13'
}

test_a_refusal_passes_but_a_signal_or_a_limit_does_not() {
    echo 'no number' >words.in
    printf '1\r\n2\r\n2 1\r\n' >windows.in
    script refuses 'echo "panic: runtime error: bad input" >&2; exit 101'
    expect 0 permgame run --raw ./refuses words.in
    contains err 'pass: no answers were checked'
    contains err 'status 101'
    expect 1 permgame run --raw ./refuses windows.in
    contains err 'crash: '
    script right solve
    expect 0 permgame run --raw ./right windows.in
    contains err 'pass: 1 case, whose answers were checked'
    script aborts 'kill -ABRT $$'
    expect 1 permgame run --raw ./aborts words.in
    expect 1 permgame check --raw --input words.in --shrink-time 0 -- yes
    contains out 'output-limit: '
    script spins "! grep -q m \"\$in\" || while :; do :; done"
    expect 1 permgame check --raw --input words.in --time-limit 0.1 --json r.json ./spins
    json r.json '[.verdict, .finding.raw.hex]' '["time-limit","6d"]'
}

test_a_pass_says_why_the_file_is_not_legal_and_only_c_has_sanitizers() {
    printf '1\n3\n2 1\n3\n' >split.in
    echo 'import sys; sys.exit("input:3:1: runtime error: " + sys.stdin.read())' >refuses.py
    expect 0 permgame run --raw refuses.py split.in
    contains err 'not a legal file (input:3:'
}

test_an_overrun_is_shrunk_to_where_the_sanitizers_see_it() {
    long_test
    cat >word.c <<'SOURCE'
#include <stdio.h>
int main(void) {
    volatile char word[300];
    for (int c, length = 0; (c = getchar()) != EOF;) word[length++] = c;
    return 1;
}
SOURCE
    head -c 200000 /dev/zero | tr '\0' x >long.in
    expect 1 permgame check --raw --input long.in --json r.json word.c
    json r.json '[.verdict, .finding.raw.size]' '["crash",301]'
    expect 1 bash -c "$(grep -o '[^ ]*permgame run .*' out | head -n 1 | sed 's/ --debug//')"
}

test_a_block_that_malloc_refuses_is_no_finding_but_an_abort_is() {
    cat >refuses.cpp <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
int main() {
    long n;
    if (scanf("%ld", &n) != 1) throw 1;
    void *volatile row = n < 0 ? malloc(n) : calloc(n, 1L << 40);
    return row ? 0 : 2;
}
SOURCE
    echo -1 >1.in
    echo 99999999999 >2.in
    echo t >3.in
    expect 1 permgame check --raw --input . --shrink-time 0 --json r.json refuses.cpp
    json r.json '[.inputs[].result]' '["pass","pass","crash"]'
}

test_a_sanitizers_complaint_is_a_finding_where_the_plain_build_refuses() {
    cat >overruns.c <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
int main(void) { char *word = malloc(4); return scanf("%s", word) + 1; }
SOURCE
    printf 'abcdefghij klm' >long.in
    expect 1 permgame check --raw --input long.in --shrink-time 5 --json r.json overruns.c
    json r.json '[.verdict, .finding.sanitized, .finding.raw.size]' '["crash",true,4]'
    expect 1 sh -c "$(jq -r .finding.run r.json | sed 's/ --debug//')"
    contains err heap-buffer-overflow
}

test_any_bytes_are_shrunk_shown_stored_and_replayed() {
    script fragile "od -An -v -tx1 \"\$in\" | tr -d '\n' | grep -q '00 ff 0a 3c 5c 22 20' && cat \"\$in\" >&2 && kill -SEGV \$\$"
    printf '1\n\xc3\0\xff\n<\\" ]]>\n' >bytes.in
    expect 1 permgame check --raw --input bytes.in --json r.json --junit r.xml --markdown r.md --csv r.csv ./fragile
    json r.json .finding.raw '{"size":7,"hex":"00ff0a3c5c2220"}'
    equal "$(bytes_of "$(jq -r .finding.input_file r.json)")" 00ff0a3c5c2220
    cmp bytes.in "$(jq -r .finding.original_file r.json)"
    local file
    for file in out r.md permgame-findings/*.txt; do
        contains "$file" '"\x00\xff\n"'
        contains "$file" '"<\\\" "'
    done
    for file in out r.json r.xml r.md r.csv; do
        equal "$(LC_ALL=C tr -d '\n -~' <"$file" | wc -c)" 0
    done
    contains r.xml '&quot;&lt;\\\&quot; &quot;'
    if [[ -x $BUILD_DIR/bin/permgame-bench ]]; then
        expect 0 permgame report r.json -o r.html
        contains r.html '&quot;\x00\xff\n&quot;'
    fi
    expect 1 replay r.json --json again.json
    json again.json .finding.raw.hex 00ff0a3c5c2220
    expect 0 permgame check --exhaustive 2 "$SOLUTION" # which must not take it for a file of cases
    lacks err 'passing over'
}

test_a_fault_of_layout_is_shrunk_to_a_legal_file() {
    script no_tabs "grep -q '$(printf '\t')' \"\$in\" && sed -n '2~2s/.*/Bob/p' \"\$in\" || solve"
    permgame gen --cases 20 --n 6 --seed 1 | sed -e '2~2s/$/\r/' -e '15s/ /\t/2' >mixed.in
    expect 1 permgame check --raw --input mixed.in --json r.json ./no_tabs
    json r.json '[.verdict, .finding.cases, .finding.cause.id]' '["wrong-answer",[[2,1]],"layout"]'
    contains out '"2\t1\n"'
    expect 1 permgame check --raw --input mixed.in --json r.json -- sh -c 'permgame solve | sed s/Bob/Alice/'
    json r.json '[.finding.cases, .finding.raw, .finding.cause.id == "layout"]' '[[[3,2,1]],null,false]'
}

test_without_raw_the_verdict_says_that_the_layout_was_changed() {
    script no_returns "! grep -q '$(printf '\r')' \"\$in\" && solve"
    printf '1\r\n2\r\n2 1\r\n' >windows.in
    printf '1\n2\n1 2' >increasing.in
    expect 0 permgame check --input windows.in --input increasing.in ./no_returns
    tail -n 1 out | grep -q "^pass: .*(windows.in was rewritten in the judge's layout"
    expect 1 permgame check --input windows.in --shrink-time 0 -- echo Bob
    head -n 1 out | grep -q '^wrong-answer: .*windows.in was rewritten'
    expect 0 permgame check --input windows.in ./no_returns "$SOLUTION"
    grep -q '^pass: 2 of 2 .*windows.in was rewritten' out
    expect 0 permgame run ./no_returns windows.in
    contains err 'pass: 1 case (the input was rewritten'
    expect 0 permgame run ./no_returns increasing.in
    equal "$(cat err)" ''
    script right solve
    expect 1 permgame check --raw --input windows.in --shrink-time 0 ./no_returns ./right
    contains out '"1\r\n2\r\n2 1\r\n"'
    lacks out rewritten
}

test_raw_is_refused_where_no_parser_of_the_users_would_get_it() {
    echo 'char *permutationGame(int n, int *a) { return "Alice"; }' >function.c
    echo '1 2 2 1' >input.txt
    expect 2 permgame run --raw function.c input.txt
    contains err 'our driver reads'
    expect 2 permgame check --raw --input input.txt "$SOURCE_DIR/docs/example/plugin.c"
    contains err 'our driver reads'
    expect 2 permgame check --raw "$SOLUTION"
    contains err 'needs --input'
}

run_tests
