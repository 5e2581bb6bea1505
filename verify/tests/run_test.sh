#!/usr/bin/env bash
# permgame run, with and without a debugger.
# shellcheck source=verify/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# talkative FILE STATEMENT: a function that is right up to n = 2.
talkative() {
    echo "char *permutationGame(int n, int *a) { printf(\"n is %d\", n); $2; return \"Alice\"; }" >"$1"
}

test_a_function_runs_once_with_its_answers_on_stdout() {
    talkative mine.c ''
    printf '\xef\xbb\xbf1\r\n2\r\n2 1\r\n' >input.txt
    expect 0 permgame run mine.c input.txt
    equal "$(cat out)" Alice
    equal "$(cat err)" 'n is 2'
    expect 0 permgame run -q mine.c input.txt
    equal "$(cat out err)" Alice
    expect 0 permgame run -v mine.c input.txt
    equal "$(tail -n 1 err)" 'permgame: pass: 1 case'
    expect 1 permgame run mine.c <<<'1 3 3 2 1'
    equal "$(cat out)" Alice
    contains err 'wrong-answer: mine.c'
}

# repeated COUNT CASE
repeated() { awk -v count="$1" -v one="$2" 'BEGIN { print count; while (count--) print one }'; }

test_the_drivers_arrays_are_not_charged_to_the_function() {
    long_test
    [[ -z $SANITIZE ]] || skip 'a sanitized parent counts towards the peak memory'
    repeated 200000 "15 $(seq -s ' ' 15 -1 1)" >long.txt
    echo 'const char *permutationGame(int n, int *a) { return n % 2 ? "Bob" : "Alice"; }' |
        tee mine.c >mine.cpp
    expect 0 permgame run mine.c long.txt --memory-limit 10
    expect 0 permgame run mine.cpp long.txt --memory-limit 10
}

test_a_function_may_free_or_keep_its_array_in_a_long_file() {
    repeated 300 '2 2 1' >long.txt
    local statement
    for statement in 'free(a)' 'static int *last; free(last); last = a' \
        'static int *first; if (!first) *(first = a) = 7; if (*first != 7) return "Bob"'; do
        talkative mine.c "$statement"
        expect 0 permgame run mine.c long.txt
        equal "$(uniq -c out | xargs)" '300 Alice'
    done
    talkative mine.c 'static int calls; if (++calls == 200) return "Bob"'
    expect 1 permgame run mine.c long.txt
}

test_what_cannot_be_run_is_told_why() {
    talkative mine.c ''
    echo '1 3 1 1 2' >bad.txt
    expect 2 permgame run mine.c bad.txt
    contains err 'bad.txt:1:'
    expect 2 permgame run mine.c --debug
    contains err 'needs the input as a FILE'
    echo '1 2 2 1' >input.txt
    echo 'puts "Alice"' >mine.rb
    expect 2 permgame run mine.rb input.txt --debug
    contains err 'this is Ruby'
    expect 2 permgame run mine.c mine.rb input.txt
    contains err 'expected one'
}

test_the_line_of_a_finding_stops_gdb_at_the_fault() {
    long_test
    gdb -batch -ex run true 2>&1 | grep -q 'exited normally' || skip 'gdb cannot run programs here'
    talkative "it's mine.c" 'int sizes[2] = {0}; sizes[n] = 1'
    expect 1 permgame check "it's mine.c" --n 2 --out "a \$folder" --json report.json
    contains out "Debug:  $(jq -r .finding.run report.json)"
    printf '%s\n' 'print a[0] * 100 + n' continue backtrace >commands
    expect 0 sh -c "$(jq -r .finding.run report.json) <commands"
    contains out '= 202'
    grep -q "^#.* in permutationGame (n=2" out
    echo '1 3 2 3 1' >input.txt
    expect 0 permgame run "$SOURCE_DIR/docs/example/plugin.c" input.txt --debug <<<'print cases->n * 111'
    contains out '= 333'
}

test_pdb_stops_in_the_function_and_at_an_exception() {
    command -v python3 >/dev/null || skip 'no python3'
    printf 'def permutationGame(arr):\n    beyond = len(arr)\n    return arr[beyond]\n' >mine.py
    echo '1 3 2 3 1' >input.txt
    printf '%s\n' 'p arr' continue 'p beyond * 11' quit >commands
    expect 0 permgame run mine.py input.txt --debug <commands
    contains out '[2, 3, 1]'
    contains out '(Pdb) 33'
    if "${PYTHON2:-python2}" --version &>/dev/null; then
        cp mine.py mine.py2
        expect 0 permgame run mine.py2 input.txt --debug <commands
        contains out '-> return arr[beyond]'
    fi
    printf 'first = input()\nprint("Alice")\n' >whole.py
    printf '%s\n' 'tbreak 2' continue 'p first * 3' continue >commands
    expect 0 permgame run whole.py input.txt --debug <commands
    contains out "'111'"
    printf 'import threading\ndef main():\n    first = input()\n    first[9]\nthreading.Thread(target=main).start()\n' >thread.py
    printf '%s\n' continue 'p first * 4' continue >commands
    expect 0 permgame run thread.py input.txt --debug <commands
    contains out "'1111'"
}

run_tests
