#!/usr/bin/env bash
# permgame suite. Making the standard files is the dear part, so one test does much.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# solution NAME PART CODE: an executable that is right, but runs CODE on an input with that part.
solution() {
    cat >"class/$1" <<END
#!/bin/sh
input=\$(cat)
case \$input in *"$2"*) $3 ;; esac
echo "\$input" | permgame solve
END
    chmod +x "class/$1"
}

test_a_suite_alone_and_then_for_solutions() {
    expect 0 permgame suite -q -o tests --layout hackerrank
    equal "$(cut -d ' ' -f 1 out)$(cat err)" Wrote
    equal "$(cat tests/input/input00.txt tests/output/output00.txt | xargs)" \
        '2 3 1 3 2 5 5 3 2 1 4 Alice Bob'
    expect 0 permgame verify --solvers bottomup,sliced --input tests/input/input04.txt --json r.json
    json r.json '[.sizes[] | select(.alice > 0 and .bob > 0) | .n] == [range(3; 16)]' true
    cat tests/input/* >standard

    mkdir class
    solution on-sample $'\n5 3 2 1 4' 'exit 1'
    solution one-case $'\n5\n2 5 1 4 3' 'exit 1'
    solution same-case $'\n5\n2 5 1 4 3' 'echo Carol; exit'
    solution two-cases $'\n4 1 3 2 5\n5\n4 1 3 5 2' 'exit 1'
    cat >class/overrun.c <<'END'
#include <stdlib.h>
#include <unistd.h>
int main(void)
{
    volatile char *block = malloc(10);
    block[10] = 1;
    return execlp("permgame", "permgame", "solve", (char *)NULL);
}
END
    echo notes >class/notes.txt
    expect 1 permgame suite class -o tests --time 0.01 --shrink-time 5
    contains out 'they catch 4 of 5'
    contains out 'A judge could not catch: class/overrun.c: built with sanitizers'
    contains out 'Left out: class/notes.txt'
    grep -qE 'class/on-sample +crash +00-sample.in' out
    grep -qE 'class/same-case +bad-output +23-added.in$' out
    grep -qE 'class/two-cases +crash +24-added.in$' out
    equal "$(echo ./* tests/*)" './class ./err ./out ./r.json ./standard ./tests tests/permgame-suite.json tests/sample tests/secret'

    local files=(tests/*/*.in) file
    equal "${#files[@]}" 25
    cat "${files[@]:0:23}" | cmp - standard
    for file in "${files[@]}"; do
        permgame solve --strict "$file" | cmp - "${file%.in}.ans"
    done
    equal "$(xargs <tests/secret/24-added.in)" '2 5 4 1 3 2 5 5 4 1 3 5 2'
    expect 0 permgame verify --solvers sliced --input tests --json r.json
    json r.json '[.inputs[].exact] | [length, all]' '[25,true]'
}

test_bad_usage() {
    expect 2 permgame suite
    contains err '-o tests'
    expect 2 permgame suite -o tests --layout other
    expect 2 permgame suite missing.c -o tests
    [[ ! -e tests ]]
}

run_tests
