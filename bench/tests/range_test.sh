#!/usr/bin/env bash
# compare --rev A..B: which commit made a solution slower.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The solution seems to take as many milliseconds as its header says, so the verdicts
# are the same on a busy machine.
range() {
    local code=$1
    shift
    PLANTED_FAULT=stated-time expect "$code" "$BUILD_DIR/planted/permgame-bench" compare \
        --family "${FAMILIES:-uniform}" --rounds 2 --n 2 --cases 1 --json ../c.json --rev "$@"
}

# takes MILLISECONDS SUBJECT: a commit that changes only the header.
takes() { echo "#define TIME \"$1\" /* $2 */" >time.h && commit "$2"; }

start_repository() {
    git init -qb main repo
    cd repo
    printf '#include <stdio.h>\n#include "time.h"\n%s\n' \
        'int main(void) { getchar(); fputs(TIME, stderr); puts("Alice"); }' >a.c
    takes 100 Start
    git tag start
}

rows() { json ../c.json '[.commits[] | "\(.subject): \(.status) \(.change // 0 | round)"] | join(", ")' "$1"; }

test_the_guilty_commit_is_named() {
    start_repository
    takes 100 'Tidy <b>'
    echo words >README && commit 'Not the solution'
    takes 110 Guilty
    local guilty
    guilty=$(git rev-parse HEAD)
    echo '/* a */' >>a.c && commit Comment
    takes 500 'After the range'
    range 1 start..HEAD^ a.c --markdown ../c.md --junit ../c.xml
    rows 'Tidy <b>: same 0, Guilty: slower 10, Comment: same 0'
    json ../c.json '[.verdict, .commits[1].commit, (.benchmarks[0].change | round)]' \
        "[\"regression\",\"$guilty\",10]"
    grep -Eq '^run/uniform/2 .* \+10.0%' <(grep -A 3 '^The whole range' out)
    contains out "it got worse at ${guilty:0:7}"
    contains err 'commit 2 of 3'
    contains ../c.md '| Tidy &#60;b&#62; |'
    contains ../c.xml Guilty
    expect 0 permgame report ../c.json -o page.html
    contains page.html 'Tidy &lt;b&gt;'
    contains page.html '<polyline'
}

test_only_the_ends_decide() {
    start_repository
    takes 104 One && takes 108 Two
    range 1 start.. a.c
    rows 'One: same 4, Two: same 4'
    contains out 'no single commit'
    takes 200 Three && takes 100 Four
    range 0 HEAD~2..HEAD a.c
    rows 'Three: slower 85, Four: faster -50'
}

test_a_declared_regression_excuses_only_its_own_commit() {
    start_repository
    takes 200 $'Declared\n\nAllow-Regression: a.c'
    range 0 start..HEAD a.c
    json ../c.json '.benchmarks[0].status' allowed
    git commit -q --allow-empty -m 'Allow-Regression: a.c'
    takes 220 Undeclared
    range 1 start..HEAD a.c
    rows 'Declared: allowed 100, Undeclared: slower 10'
    contains out 'commits declared +100.0%, and without that the change is +10.0%'
    takes 100 Revert && takes 200 'Undeclared again'
    range 1 start..HEAD a.c
    json ../c.json '.benchmarks[0].status' slower
}

test_a_declaration_excuses_only_the_rows_that_it_names() {
    start_repository
    takes 200 $'Declared\n\nAllow-Regression: run/uniform/2'
    FAMILIES=uniform,layered range 1 start..HEAD a.c
    json ../c.json '[.benchmarks[].status, .commits[0].name]' '["allowed","slower","run/layered/2"]'
    contains out 'this is for run/layered/2'
}

test_declarations_count_however_git_lays_them_out() {
    start_repository
    git checkout -qb topic
    takes 200 $'Slower\n\nAllow-Regression: other.c,\n  a.c\nReviewed-by: b.c'
    git checkout -q main
    git merge -q --squash topic >/dev/null && git commit -q --no-edit
    git log -1 --format=%B | grep -q '^    Allow-Regression'
    range 0 start a.c
    git mv a.c b.c
    range 1 start b.c
}

test_a_shallow_clone_revives_no_old_declaration() {
    start_repository
    git commit -q --allow-empty -m 'Allow-Regression: a.c'
    git checkout -qb topic
    takes 200 Undeclared
    git checkout -q main
    git commit -q --allow-empty -m Base
    git merge -q --no-ff topic -m Merge
    git branch base HEAD^
    git clone -q --depth 3 "file://$PWD" ../clone
    cd ../clone
    git fetch -q --depth 1 origin base
    range 1 HEAD^ a.c
    contains err 'fetch the whole history'
    git commit -q --allow-empty -m 'Allow-Regression: a.c'
    range 0 HEAD~2 a.c
}

test_a_commit_that_does_not_build_costs_its_own_row() {
    start_repository
    echo 'oops(' >time.h && commit Broken
    range 1 start..HEAD a.c
    takes 100 Mended
    range 0 start..HEAD a.c
    rows 'Broken: failed 0, Mended: same 0'
    contains out 'a.c does not build'
    lacks err /tree/
    contains out '; 1 commit is broken'
    range 3 HEAD^..HEAD a.c
}

test_a_broken_commit_shifts_no_blame() {
    start_repository
    takes 200 Guilty
    echo '/* a */' >>a.c && commit Innocent
    sed -i '1i #include "forgotten.h"' a.c && commit Broken
    range 1 start..HEAD a.c
    rows 'Guilty: slower 100, Innocent: same 0, Broken: failed 0'
    touch forgotten.h && takes 400 Mended
    range 1 HEAD~2..HEAD a.c
    contains out "at one of the commits from $(git rev-parse --short=7 HEAD^) to "
    expect 0 permgame report ../c.json -o ../page.html
    equal "$(grep -oP '<polyline[^>]*points="\K[^"]*' ../page.html | wc -w)" 2
}

test_a_broken_and_a_slower_commit_stand_out_though_the_range_passes() {
    start_repository
    takes 200 Slower
    echo 'oops(' >time.h && commit Broken
    takes 100 Mended
    range 0 start..HEAD a.c -q
    lacks err 'commit 1 of'
    equal "$(grep -Eo 'Slower|Broken|Mended' out | xargs)" 'Slower Broken'
    expect 0 permgame report ../c.json -o ../page.html
    contains ../page.html 'needs attention</title>'
    lacks ../page.html 'headline good'
    equal "$(grep -c 'class="mark bad"' ../page.html)" 2
    equal "$(grep -oP '<td class="words bad"[^>]*>\K\w+' ../page.html | xargs)" 'slower failed'
}

test_a_header_that_neither_end_has() {
    start_repository
    git mv time.h inner.h && echo '#include "inner.h"' >time.h && commit Split
    sed -i s/100/200/ inner.h && commit Guilty
    git mv -f inner.h time.h && commit Join
    range 1 start..HEAD a.c
    rows 'Split: same 0, Guilty: slower 100, Join: same 0'
}

test_an_interruption_ends_it_cleanly() {
    start_repository
    takes 100 One && takes 100 Two
    permgame compare --family uniform --n 2 --cases 1 --rounds 100 --threshold 1e9 --rev start..HEAD a.c >../out 2>../err &
    eventually grep -qs 'commit 1 of 2' ../err
    interrupt $!
}

test_branches_and_merges_go_by_first_parents() {
    start_repository
    git checkout -qb topic
    takes 300 'On the topic'
    git checkout -q main
    echo '/* a */' >>a.c && commit 'On main'
    range 1 main..topic a.c
    contains out 'where its end branched off'
    git merge -q topic -m Merge
    range 1 start..main a.c
    rows 'On main: same 0, Merge: slower 200'
}

test_a_range_follows_renames() {
    start_repository
    git mv a.c b.c && takes 200 Rename
    git mv b.c c.c && commit Again
    range 1 start..main c.c
    rows 'Rename: slower 100, Again: same 0'
    cp c.c d.c && commit Add
    range 0 start..main d.c
    contains out 'which added the solution'
}

test_each_commit_is_built_once_and_only_if_it_changes_the_solution() {
    start_repository
    echo 'int unused;' >more.c && echo words >README && commit Ready
    takes 100 One
    echo more >>README && commit Words
    takes 100 Two && takes 100 Three
    printf '#!/bin/sh\necho "$*" >>%q/../builds\nexec %s "$@"\n' "$PWD" "$CC" >../compiler
    chmod +x ../compiler
    CC=$PWD/../compiler range 0 HEAD~4..HEAD --together .
    rows 'One: same 0, Two: same 0, Three: same 0'
    equal "$(grep -c '/more\.c' ../builds)" 4
}

test_bad_ranges_are_refused_before_anything_is_built() {
    start_repository
    local index
    for index in {1..201}; do
        printf 'commit refs/heads/long\ncommitter t <t> %d +0000\ndata 0\n' "$EPOCHSECONDS"
        ((index > 1)) || echo 'from refs/tags/start'
        printf 'M 644 inline a.c\ndata <<E\n%d\nE\n' "$index"
    done | git fast-import --quiet
    export CC=false
    range 2 start..long a.c
    contains err 'found 201 commits that change the solution, expected at most 200'
    range 2 long..start a.c
    contains err 'expected OLDER..NEWER'
    range 2 start...long a.c
    range 2 start..nonsense a.c
    cp a.c b.c
    range 2 start..long b.c
    contains err 'no commit of that range has b.c'
    range 2 start..long .
    contains err 'holds 2 solutions'
}

test_a_broken_start_does_not_excuse_a_slower_commit() {
    start_repository
    echo '#error' >time.h && commit Broken
    takes 100 Mended
    takes 200 Slower
    range 3 HEAD~2..HEAD a.c --ci
}

run_tests
