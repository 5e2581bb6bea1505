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

test_a_corpus_is_started_from_and_added_to() {
    need_libfuzzer
    function_in_c 'if (n == 5 && !memcmp(a, (int[]){3, 5, 1, 4, 2}, 5 * sizeof *a)) return "Carol"' >rare.c
    expect 0 permgame fuzz rare.c --time 0 --corpus kept
    local first=(kept/*.in)
    expect 0 permgame fuzz rare.c --time 0 --corpus kept
    contains out "from ${#first[@]} inputs of the corpus"
    equal "$(echo kept/*)" "${first[*]}"
    printf '1\r\n5\r\n3 5 1 4 2' >kept/mine.txt
    expect 1 permgame fuzz rare.c --time 0 --corpus kept --shrink-time 0
    grep -qx '3 5 1 4 2' kept/*.in
    echo '1 2 1 2' >kept/mine.txt
    expect 2 permgame fuzz rare.c --time 0 --corpus kept
    contains err 'kept/mine.txt: in case 1'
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
