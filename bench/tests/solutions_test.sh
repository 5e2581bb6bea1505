#!/usr/bin/env bash
# permgame compare on two solutions, and on a solution and its version in git.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Forty times the work shows on any machine.
quick=(--family uniform --rounds 4 --n 12 --cases 10 --json c.json)


test_two_source_files() {
    solution old.c
    solution new.c 40
    expect 1 permgame compare old.c new.c "${quick[@]}" --confirm
    json c.json '[.method, .verdict, .benchmarks[0].name]' '["solutions","regression","run/uniform/12"]'
    contains out 'measured twice'
    expect 2 permgame compare old.c new.c --json old.c
    echo 'int main( {' >new.c
    expect 2 permgame compare old.c new.c --ci --json c.json
    contains err 'new.c:1:'
    json c.json .verdict build-error
    expect 2 permgame compare old.c c.json
}

test_executables_on_a_given_input() {
    printf '#!/bin/sh\n(cat && echo) | tee -a %q/seen | permgame solve\n' "$PWD" >run
    chmod +x run
    printf '2\r\n3\r\n1 3 2\r\n2\r\n2 1\r\n' >my.in
    expect 0 permgame compare run ./run --input my.in --rounds 3 --threshold 1e9 --ci
    contains out 'run/my.in'
    contains out 'Name the source files'
    equal "$(sort -u seen | xargs)" '1 3 2 2 2 1 3'
    expect 2 permgame compare run run --input my.in --json my.in
    printf '1\n3\n1 1 2\n' >my.in
    expect 2 permgame compare run run --input my.in
    contains err 'my.in:3:'
}

test_the_old_side_comes_from_git_with_the_files_beside_it() {
    git init -qb main repo
    mkdir "repo/my dir"
    cd repo
    echo '#define PASSES 1' >passes.h
    echo '* export-ignore' >.gitattributes
    { echo '#include "../passes.h"' && cat "$SAMPLES/solution.c"; } >"my dir/a.c"
    commit
    git checkout -qb topic
    echo '#define PASSES 40' >passes.h
    commit 'Allow-Regression: other/*, a.c'
    cd ..
    cp -r repo before
    expect 0 permgame compare --rev main "repo/my dir/a.c" "${quick[@]}"
    json c.json '[.old, .benchmarks[0].status]' '["main:repo/my dir/a.c","allowed"]'
    diff -r before repo
}

test_relative_flags_and_allowed_paths_from_a_subfolder() {
    git init -qb main .
    mkdir -p src/include
    echo '#define PASSES 1' >src/include/passes.h
    { echo '#include <passes.h>' && cat "$SAMPLES/solution.c"; } >src/a.c
    commit
    echo '#define PASSES 40' >src/include/passes.h
    commit 'Allow-Regression: src/a.c'
    cd src
    CPPFLAGS=-Iinclude expect 0 permgame compare --rev HEAD^ ./a.c "${quick[@]}"
    json c.json '.benchmarks[0].status' allowed
}

test_a_name_with_a_space_is_allowed_as_a_whole() {
    git init -qb main .
    solution sol.c && cp sol.c 'old sol.c' && commit
    solution sol.c 40 && cp sol.c 'old sol.c' && commit 'Allow-Regression: old sol.c'
    expect 0 permgame compare --rev HEAD^ 'old sol.c' "${quick[@]}"
    expect 1 permgame compare --rev HEAD^ sol.c "${quick[@]}" --junit c.xml
    contains <(xmllint --xpath '//failure/text()' c.xml) 'slower: +'
    git commit -q --amend -m 'Allow-Regression: other.c sol.c'
    expect 0 permgame compare --rev HEAD^ sol.c "${quick[@]}"
}

test_in_the_hook_of_a_linked_worktree() {
    git init -qb main repo
    cd repo
    mkdir src
    solution src/a.c
    commit
    git worktree add -q ../linked
    printf '#!/bin/sh\npermgame compare --rev HEAD src/a.c --ci %s\n' "${quick[*]}" >.git/hooks/pre-commit
    chmod +x .git/hooks/pre-commit
    cd ../linked
    solution src/a.c 40
    expect 1 git commit -qam slower
    json c.json .verdict regression
}

test_a_commit_that_mends_an_answer_is_no_finding() {
    git init -qb main .
    printf '1\n2\n2 1\n' >alice.in
    local winner
    for winner in Alice Bob; do
        printf '#!/bin/sh\necho %s\n' $winner >run
        chmod +x run
        commit
    done
    expect 1 permgame compare --rev HEAD^ run --input alice.in --ci
    git checkout -q HEAD^ run
    expect 3 permgame compare --rev HEAD run --input alice.in
    contains out 'the old side is wrong'
}

test_a_commit_that_cannot_be_run_gives_no_verdict() {
    git init -qb main .
    echo 'int main( {' >a.c
    commit
    solution a.c
    expect 3 permgame compare --rev main a.c
    contains err 'main:a.c:1:'
    printf '#!/bin/sh\npermgame solve\n' >added
    chmod +x added && git add added
    GITHUB_ACTIONS=true expect 0 permgame compare --rev main added --ci --junit c.xml
    grep -q '^::warning::.*that commit has no such file' err
    contains c.xml '<skipped message="nothing to compare with; on the old side: that commit has no such file'
    expect 2 permgame compare --rev nonsense added --ci
    contains err 'expected a commit'
}

test_each_author_of_a_folder_has_their_own_verdict() {
    mkdir -p {old,new}/kim
    solution old/kim/main.c
    solution new/kim/main.c 40
    expect 1 permgame compare old new/ "${quick[@]}" --allow 'ada/*'
    solution old/ada.c
    echo 'print(input())' >new/bo.py
    PYTHON=missing expect 3 permgame compare old new "${quick[@]}" --allow 'kim/*' --ci
    json c.json '[.benchmarks[].status]' '["invalid","allowed","removed"]'
}

run_tests
