#!/usr/bin/env bash
# permgame fuzz. Its slower tests are in scripts_test.sh.
# shellcheck source=core/tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../core/tests/harness.sh"
# shellcheck source=fuzz/tests/solutions.sh
source "$SOURCE_DIR/fuzz/tests/solutions.sh"

test_a_whole_program_passes_whatever_it_calls_its_globals() {
    need_libfuzzer
    { echo 'int read, open, wait;' && program_in_c 'read++'; } >right.c
    expect 0 permgame fuzz right.c --time 0 --seed 7 --json report.json
    contains out 'seed 7'
    json report.json '[.command, .verdict, .fuzz.runs >= 15, .fuzz.edges > 10]' '["fuzz","pass",true,true]'
    json report.json '.subjects[1].cases == .cases' true
    [[ ! -e permgame-findings ]]
}

test_coverage_leads_through_nested_tests() {
    need_libfuzzer
    function_in_c 'if (n == 10) if (a[0] == 4) if (a[2] == 9) if (a[3] == 1) if (a[5] == 7)
        if (a[7] == 2) if (a[9] == 5) return "Carol"' >rare.c
    expect 1 permgame fuzz rare.c --time 250 --seed 1 -j 1 --shrink-time 0 --json report.json
    json report.json '[.verdict, .fuzz.runs < 10000]' '["bad-output",true]'
    grep -Eq '^4 [0-9]+ 9 1 [0-9]+ 7 [0-9]+ 2 [0-9]+ 5$' permgame-findings/*.in
}

# In a file, the count of the loop's edge tells how many entries of each case are the right ones.
test_each_case_of_a_whole_program_has_its_own_coverage() {
    need_libfuzzer
    program_in_c 'static int calls; int i = 0;
        while (n == 11 && i < n && a[i] == (int[]){4, 9, 1, 11, 7, 2, 10, 5, 3, 8, 6}[i]) i++;
        if (calls++ > 0 && i == n) return "Carol"' >rare.c
    expect 1 permgame fuzz rare.c --time 250 --seed 1 -j 1 --shrink-time 0 --json report.json
    json report.json '[.verdict, .cases < 200000]' '["bad-output",true]'
}

test_a_fault_of_the_first_call_alone_is_followed() {
    long_test
    need_libfuzzer
    function_in_c 'static int calls; if (calls++ == 0) if (n == 8) if (a[0] == 4) if (a[2] == 8)
        if (a[3] == 1) if (a[5] == 7) if (a[7] == 2) return "Carol"' >first.c
    expect 1 permgame fuzz first.c --time 250 --seed 1 -j 1 --shrink-time 0 --json report.json
    json report.json '[.verdict, .fuzz.runs < 5000]' '["bad-output",true]'
}

test_a_fault_of_a_short_file_is_followed() {
    long_test
    need_libfuzzer
    program_in_c 'static int calls; if (calls++ == 2) if (total == 3) if (n == 7) if (a[0] == 5)
        if (a[3] == 1) if (a[6] == 2) return "Carol"' 'scanf("%d", &total); rewind(stdin)' |
        sed '3i int total;' >third.c
    expect 1 permgame fuzz third.c --time 250 --seed 1 -j 1 --shrink-time 0 --json report.json
    json report.json '[.verdict, .fuzz.runs < 10000]' '["bad-output",true]'
}

test_a_corpus_keeps_the_ending_of_its_files() {
    need_libfuzzer
    program_in_c 'if (n == 5 && a[0] == 3 && a[1] == 5 && a[2] == 1 && feof(stdin)) return "Carol"' >last.c
    mkdir kept
    printf '1\n5\n3 5 1 4 2\n' >kept/1.txt
    printf '1\n5\n3 5 1 2 4' >kept/2.txt
    expect 1 permgame fuzz last.c --time 0 --corpus kept --shrink-time 0 --json report.json
    cmp kept/2.txt "$(jq -r .finding.input_file report.json)"
    cmp kept/2.txt "$(grep -l '3 5 1 2 4' kept/*.in)"
}

test_files_have_up_to_100_cases_and_both_builds_get_them() {
    need_libfuzzer
    function_in_c 'static int calls; if (++calls > 100) abort()' >right.c
    expect 0 permgame fuzz right.c --time 0.3 -j 1 --json report.json
    json report.json '[.subjects[].cases > 100]' '[true,true]'
    function_in_c 'static char seen[99]; static int calls; seen[calls++] = 1' >overrun.c
    expect 1 permgame fuzz overrun.c --time 0 --shrink-time 0
    function_in_c $'\n#ifdef __has_feature\n#if __has_feature(address_sanitizer)\n#define __SANITIZE_ADDRESS__\n#endif\n#endif
#ifndef __SANITIZE_ADDRESS__\nif (n == 9) return "Carol";\n#endif\n' >ordinary.c
    expect 1 permgame fuzz ordinary.c --time 0 --shrink-time 0
}

test_a_corpus_is_started_from_and_added_to() {
    need_libfuzzer
    function_in_c 'if (n == 5 && !memcmp(a, (int[]){3, 5, 1, 4, 2}, 5 * sizeof *a)) return "Carol"' >rare.c
    expect 0 permgame fuzz rare.c --time 0 --corpus kept
    local first=(kept/*.in)
    expect 0 permgame fuzz rare.c --time 0 --corpus kept
    contains out "from ${#first[@]} inputs of the corpus"
    equal "$(echo kept/*)" "${first[*]}"
    mkdir renamed # inputs that it has under other names are not added again
    for file in "${first[@]}"; do cp "$file" "renamed/$(basename "$file" .in).dat"; done
    expect 0 permgame fuzz rare.c --time 0 --corpus renamed
    equal "$(find renamed -name '*.in')" ''
    printf '1\r\n5\r\n3 5 1 4 2' >kept/mine.txt
    expect 1 permgame fuzz rare.c --time 0 --corpus kept --shrink-time 0
    grep -qx '3 5 1 4 2' kept/*.in
    rm -r kept && mkdir -p kept/deep/er kept/.hidden
    echo 'not cases' >kept/.hidden/notes.txt
    printf '2\n2\n2 1\n5\n3 5 1 4 2\n' >kept/deep/er/seed.dat
    expect 1 permgame fuzz rare.c --time 0 --corpus kept --shrink-time 0
    printf '2\n2\n2 1\n' >kept/deep/er/seed.dat
    expect 2 permgame fuzz rare.c --time 0 --corpus kept
    contains err 'seed.dat'
    rm -r kept/deep
    echo '1 2 1 2' >kept/mine.txt
    expect 2 permgame fuzz rare.c --time 0 --corpus kept
    contains err 'kept/mine.txt: in case 1'
}

test_coverage_has_lines_that_the_optimiser_made_no_branch_of() {
    long_test
    need_libfuzzer
    function_in_c $'static volatile int seen; int k = 0;\nif (a[0] * 16 + n == 6 * 16 + 6)\nk = 1;\nseen += k' >flat.c
    expect 0 permgame fuzz flat.c --time 2 --seed 1 -j 1 --coverage lcov.info --json report.json
    json report.json .fuzz.coverage.unreached '[]'
}

test_coverage_names_the_lines_that_no_input_reached() {
    need_libfuzzer
    function_in_c $'if (n > 15)\n puts("too large");\n n += 0' >right.c
    expect 0 permgame fuzz right.c --time 0 --coverage lcov.info
    local line
    line=$(grep -n 'too large' right.c | cut -d: -f1)
    equal "$(grep '^  right.c:' out)" "  right.c:$line: puts(\"too large\");"
    equal "$(grep -e '^SF:' -e ',0$' lcov.info)" "SF:$(realpath right.c)"$'\n'"DA:$line,0"
    equal "$(find . -name '*.gc*')" ''
    function_in_c $'if (n == 3)\n abort()' >crash.c
    expect 1 permgame fuzz crash.c --time 0 --coverage lcov.info --shrink-time 0
    contains out 'Coverage leaves out'
}

test_coverage_survives_any_exit_and_two_sources_of_one_name() {
    need_libfuzzer
    mkdir -p mine/a mine/b
    { echo '#include <unistd.h>' && program_in_c 'void one(int), two(int); one(n), two(n)'; } |
        sed '$s/}/    fflush(out), n == 2 ? _exit(0) : n == 3 ? _Exit(0) : quick_exit(0); }/' >mine/main.c
    printf 'void one(int n) {\n if (n > 20)\n  n++;\n}\n' >mine/a/util.c
    printf 'void two(int n) {}\nvoid never(int n) { n--; }\n' >mine/b/util.c
    expect 0 permgame fuzz --together mine --time 0 -j 1 --coverage lcov.info --json r.json --markdown r.md
    json r.json '.fuzz.coverage | [.lines - .reached, .inputs_left_out, (.unreached[] | [.file, .line, .source])]' \
        '[2,0,["mine/a/util.c",3,"n++;"],["mine/b/util.c",2,"void never(int n) { n--; }"]]'
    contains r.md 'mine/a/util.c:3: n++;'
    if [[ -x $BUILD_DIR/bin/permgame-bench ]]; then
        expect 0 permgame report r.json -o r.html
        contains r.html 'mine/a/util.c:3: n++;'
    fi
    equal "$(sed -n '/b.util.c/,/^FNH/{s/^FNDA:[1-9][0-9]*/FNDA:N/;/^FN/p}' lcov.info | xargs)" \
        'FN:1,two FN:2,never FNDA:N,two FNDA:0,never FNF:2 FNH:1'
    if command -v genhtml >/dev/null; then
        expect 0 genhtml -o html lcov.info
        contains out '4 of 5 functions'
    fi
}

test_coverage_counts_a_run_that_throws_and_gives_a_lambda_no_record() {
    long_test
    need_libfuzzer
    printf '%s\n' '#include <stdio.h>' 'int main() {' 'auto never = [](int c) {' 'return c; };' \
        'if (getchar() > 999) return never(1);' 'throw 1; }' >throws.cpp
    expect 1 permgame fuzz throws.cpp --time 0 --shrink-time 0 --coverage lcov.info --json r.json
    json r.json '.fuzz.coverage | [.inputs_left_out, .unreached[-1].line]' '[0,4]'
    equal "$(grep '^FN:' lcov.info)" FN:2,main
}

# parser_in_c BLANKS WORD_SIZE: it refuses a bad number, if that fits its buffer.
parser_in_c() {
    cat <<EOF
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
const char *solve(int n, int *a) {
$(body)
}
int number(int most) {
    char word[$2];
    int c, length = 0, value = 0;
    while ((c = getchar()) > 0 && strchr("$1", c)) {}
    for (; c > 0 && !strchr("$1", c) && length < 400; c = getchar()) word[length++] = c;
    for (int i = 0; i < length; i++)
        if (word[i] < '0' || word[i] > '9' || (value = 10 * value + word[i] - '0') > most) exit(4);
    return value;
}
int main(void) {
    int n, a[15];
    for (int t = number(100); t-- > 0; puts(solve(n, a))) {
        n = number(15);
        for (int i = 0; i < n; i++) a[i] = number(n);
    }
}
EOF
}

test_raw_passes_a_careful_parser_and_keeps_its_corpus_as_bytes() {
    need_libfuzzer
    parser_in_c ' \t\r\n' 400 >careful.c
    mkdir kept
    printf '1\0\xff' >kept/mine
    expect 0 permgame fuzz --raw careful.c --time 1 --seed 1 -j 1 --corpus kept --coverage lcov.info --json r.json
    contains out 'answers were checked on'
    json r.json '[.raw.checked > 16, .raw.malformed > 2, .raw.checked + .raw.malformed == .fuzz.runs]' '[true,true,true]'
    json r.json .fuzz.coverage.unreached '[]'
    expect 0 permgame fuzz careful.c --time 0 --corpus kept
    contains out 'only --raw sends, were passed over'
    function_in_c >function.c
    expect 2 permgame fuzz --raw function.c
    contains err 'our driver reads'
}

test_raw_finds_a_long_word_and_a_carriage_return() {
    long_test
    need_libfuzzer
    parser_in_c ' \t\r\n' 300 >short.c
    expect 1 permgame fuzz --raw short.c --time 250 --seed 1 -j 1 --shrink-time 0 --corpus kept --json r.json
    json r.json '[.verdict, .finding.raw.size > 300, .finding.cases]' '["crash",true,[]]'
    equal "$(sha256sum kept/* | grep -c "$(sha256sum <"$(jq -r .finding.input_file r.json)" | cut -c -64)")" 1
    expect 1 sh -c "$(jq -r .finding.replay r.json)"
    parser_in_c ' \t\n' 400 >unix.c
    expect 1 permgame fuzz --raw unix.c --time 0 --json r.json
    json r.json '[.finding.cause.id, .finding.raw.size]' '["layout",9]'
}

test_what_cannot_be_fuzzed_is_told_why() {
    echo 'print("Bob")' >script.py
    expect 2 permgame fuzz script.py
    contains err "'permgame check'"
    expect 2 permgame fuzz -- python3 script.py
    contains err "'permgame check'"
    expect 2 permgame fuzz missing.c
    function_in_c >right.c
    expect 2 permgame fuzz right.c --json right.c
    contains err overwrite
}

test_a_missing_clang_or_libfuzzer_is_named() {
    function_in_c >right.c
    expect 3 env CLANG=no-such-clang permgame fuzz right.c
    contains err 'cannot run no-such-clang'
    printf '#!/bin/sh\necho /nowhere/libclang_rt.builtins.a\n' >bare-clang && chmod +x bare-clang
    expect 3 env CLANG=./bare-clang permgame fuzz right.c
    contains err 'has no libFuzzer'
}

run_tests
