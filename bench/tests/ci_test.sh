#!/usr/bin/env bash
# The GitHub action's script and the manual's GitLab job, on repositories laid out as runners do.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The real commands, with less to do. Each run is logged.
permgame() {
    echo "$1" >>"$LOG"
    case $1 in
    check) command permgame "$@" --exhaustive 4 --random 10 --n 5 --shrink-time 1 ;;
    fuzz) command permgame "${@/#30/0}" ;; # --time 30 becomes --time 0
    compare) command permgame "$@" --family uniform --rounds 4 --n 12 --cases 10 ;;
    esac
}
export -f permgame

needs_the_fuzzer() {
    long_test
    [[ -z $SANITIZE && $(command -v clang) ]] || skip "needs clang, and no sanitizer"
}

# Makes the repository "origin" and enters it. Its solution is a script, which builds at once.
start_origin() {
    export LOG=$PWD/log
    git init -qb main origin
    cd origin
    script 0 && commit First
}

# script SECONDS: a right solution that first sleeps for that long.
script() { printf '#!/bin/sh\nsleep %s\nexec permgame solve\n' "$1" >solve && chmod +x solve; }

# check_out COMMIT: what actions/checkout does in a new workspace, which is then entered.
check_out() {
    local origin=$PWD commit
    commit=$(git rev-parse "$1")
    rm -rf ../workspace
    git init -qb main ../workspace
    cd ../workspace
    git remote add origin "file://$origin"
    git fetch -q --depth 1 origin "$commit"
    git checkout -q --detach FETCH_HEAD
}

# action CODE EVENT PAYLOAD
action() {
    echo "$3" >../event.json
    rm -f ../summary ../outputs ../c.json
    GITHUB_EVENT_NAME=$2 GITHUB_EVENT_PATH=$PWD/../event.json GITHUB_STEP_SUMMARY=$PWD/../summary \
        GITHUB_OUTPUT=$PWD/../outputs SOLUTION=${SOLUTION:-solve} \
        COMPARE_OPTIONS="${COMPARE_OPTIONS:---metric real --threshold 100} --json ../c.json" \
        expect "$1" bash "$SOURCE_DIR/.github/actions/solution/run.sh"
}

# compared_with COMMIT
compared_with() { json ../c.json '.old | split(":")[0]' "$1"; }

# pull_request CODE: the event names the commits in $base and $head.
pull_request() {
    action "$1" pull_request "{\"pull_request\": {\"base\": {\"sha\": \"$base\", \"ref\": \"main\"},
        \"head\": {\"sha\": \"$head\"}}}"
}

test_a_pull_request_whose_base_has_moved() {
    start_origin
    script 0.2 && commit Slow
    local base head moved
    base=$(git rev-parse HEAD)
    git checkout -qb topic
    echo words >README && commit Words
    head=$(git rev-parse HEAD)
    git checkout -q main
    script 0 && commit 'Fast again'
    moved=$(git rev-parse HEAD)
    git checkout -qb merged && git merge -q --no-commit topic 2>/dev/null
    script 0.1 && commit Merge # faster than the event's base, and slower than the real one
    check_out merged
    pull_request 1
    compared_with "$moved"
    contains ../summary '**Regression:** 1 slower'
    grep -q '^::error::Regression' out

    # A workflow may check out the pull request's own commit, or leave it out altogether.
    cd ../origin && check_out topic
    COMPARE_OPTIONS='--threshold 1e9' pull_request 0
    compared_with "$base"
    cd ../origin && check_out main
    pull_request 1
    grep -q '^::error::.*does not hold the commits of the pull request' out
}

test_a_push_and_a_merge_queue() {
    start_origin
    local before
    before=$(git rev-parse HEAD)
    git checkout -qb topic
    script 0.1 && commit $'Slower\n\nAllow-Regression: solve'
    git commit -q --allow-empty -m Later
    check_out topic
    action 0 push "{\"before\": \"$before\"}"
    json ../c.json '.benchmarks[0].status' allowed
    export COMPARE_OPTIONS='--threshold 1e9'
    action 0 merge_group "{\"merge_group\": {\"base_sha\": \"$before\"}}"
    compared_with "$before"
    BASE=origin/topic~2 action 0 schedule '{}'
    compared_with "$before"
    action 0 push '{"before": "0000000000", "repository": {"default_branch": "main"}}'
    compared_with "$before"
    action 0 push '{"before": "0000000000", "repository": {"default_branch": "topic"}}'
    grep -q '^::warning::There is no commit to compare with' out
    action 1 schedule '{}'
    grep -q "^::error::.*'schedule' has no base" out
    contains ../summary '**No verdict**'
    BASE=nonsense action 1 schedule '{}'
    cp solve added && git add added
    SOLUTION=added action 0 push "{\"before\": \"$before\"}"
    grep -q '^::warning::permgame compare has no verdict on added' out
}

test_the_projects_own_build() {
    long_test
    start_origin
    # shellcheck disable=SC2016 # make expands this
    printf 'BUILD ?= bin\nall:\n\tinstall -D solve $(BUILD)/game\n' >Makefile && commit
    script 0.1 && commit Slower
    check_out main
    export SOLUTION=bin/game BASE=HEAD^
    BUILD='make' action 1 push '{}'
    equal "$(xargs <"$LOG")" 'check compare'
    contains ../summary '**pass:**'
    contains ../summary '**Regression:** 1 slower'
    [[ ! -e bin ]]
    BUILD='make && sed -i "s/exec.*/echo Bob/" bin/game' action 1 push '{}'
    grep -Eq '^::error::(wrong-answer|bad-output)' out
    contains ../summary ' ./bin/game'
    lacks ../summary /copy/
    BUILD='echo the cause; false' action 1 push '{}'
    contains ../summary '    the cause'
    BUILD='true' action 1 push '{}'
    contains ../summary '    The build succeeded, but did not make bin/game'
    BUILD='sleep 1000' COMPARE_OPTIONS='--build-time-limit 0.2' action 1 push '{}'
    contains ../summary '    The build did not finish within 0.2 seconds'
}

test_a_container_job() {
    start_origin
    local before
    before=$(git rev-parse HEAD)
    script 0.1 && commit Slower
    check_out main
    export GIT_TEST_ASSUME_DIFFERENT_OWNER=1
    expect 128 git status
    action 1 merge_group "{\"merge_group\": {\"base_sha\": \"$before\"}}"
    json ../c.json .verdict regression
}

# As on ubuntu-22.04, whose Google Benchmark is too old. Nothing is installed or built here.
test_a_build_without_compare() {
    mkdir -p copy/{scripts,.github/actions/solution} builds/release/bin
    cp "$SOURCE_DIR/.github/actions/solution/install.sh" copy/.github/actions/solution
    { cat "$SOURCE_DIR/scripts/common.sh" && echo 'need() { :; }'; } >copy/scripts/common.sh
    echo '#!/bin/sh' >copy/scripts/run && chmod +x copy/scripts/run
    cp "$BUILD_DIR/bin/permgame" builds/release/bin
    expect 3 builds/release/bin/permgame compare a.c b.c
    contains err libbenchmark-dev
    export PERMGAME_BUILDS=$PWD/builds GITHUB_PATH=$PWD/path SOLUTION=a.py
    expect 3 bash copy/.github/actions/solution/install.sh
    contains err 'Google Benchmark 1.7 or later'
    ln -s "$BUILD_DIR/bin/permgame-bench" builds/release/bin
    expect 0 bash copy/.github/actions/solution/install.sh
}

test_a_failed_check_hides_nothing() {
    needs_the_fuzzer
    start_origin
    mkdir src && solution src/a,b.c && commit
    { echo '#define PASSES 40' && cat "$SAMPLES/solution.c"; } >src/a,b.c
    echo '__attribute__((destructor)) static void end(void) { int a[2]; volatile int i = 2; a[i] = 0; }' \
        >>src/a,b.c
    commit
    check_out main
    cd .. && mkdir outer && mv workspace outer/path && cd outer # as when the checkout has a `path`
    SOLUTION=path/src/a,b.c BASE=HEAD^ COMPARE_OPTIONS='--threshold 100' action 1 push '{}'
    equal "$(xargs <"$LOG")" 'check fuzz compare'
    equal "$(grep '^## ' ../summary | xargs)" '## Check ## Fuzzing ## Speed'
    contains ../summary '**crash:** path/src/a,b.c'
    contains ../summary 'Input (proven smallest'
    contains ../summary '**Regression:** 1 slower'
    contains ../summary '| Function'
    equal "$(grep -c "^::error file=src/a%2Cb.c,line=$(wc -l <path/src/a,b.c)::crash: " out)" 2
    compgen -G "$(sed -n 's/^findings=//p' ../outputs)/check-*.in" >/dev/null
    [[ -d $(sed -n 's/^corpus=//p' ../outputs) ]]

    echo 'int main( {' >path/src/a,b.c
    SOLUTION=path/src/a,b.c BASE=HEAD^ action 1 push '{}'
    contains ../summary '    path/src/a,b.c:1:'
    grep -q '^::error::.*does not build' out
}

test_a_folder_of_folders() {
    needs_the_fuzzer
    start_origin
    mkdir -p class/{ann,bob}
    solution class/ann/game.c 1
    solution class/bob/game.c 1
    echo 'int unused;' >class/bob/more.c
    commit 'Two authors'
    solution class/bob/game.c 40
    cp -r class/ann class/cy && git add class/cy
    expect 0 permgame check class --markdown c.md
    contains c.md '**pass:** 3 of 3 solutions passed'
    expect 1 permgame compare --rev HEAD class --threshold 300 --json c.json
    json c.json '.benchmarks | map([.name, .status == "slower", .status == "added"])' \
        '[["ann/run/uniform/12",false,false],["bob/run/uniform/12",true,false],["cy/run",false,true]]'

    cp -r class next
    echo 'int broken = ;' >next/ann/more.c
    rm -r next/bob
    expect 1 permgame compare class next --threshold 300
    contains out 'next/ann does not build'
    grep -q '^bob .* removed' out
    expect 2 permgame compare class class/ann/game.c
    contains err 'class holds 3 solutions'
    expect 2 permgame compare "$BUILD_DIR/bin" "$BUILD_DIR/bin"
    contains err 'give --builds'
    cd class/bob
    expect 1 permgame compare --rev HEAD --together game.c more.c
    expect 0 command permgame bench --together . --n 5 --benchmark_list_tests
    contains out solve/class:bob/
}

test_the_gitlab_job() {
    needs_the_fuzzer
    start_origin
    solution solution.c 40 && commit
    solution solution.c && commit 'The target branch moves on'
    solution solution.c 40 && commit 'The merged result'
    sed -n '/^  script:/,/^  [a-z]*:/s/^    - //p' "$SOURCE_DIR/docs/ci.md" >../job
    SOLUTION=solution.c CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD~2 CI_MERGE_REQUEST_TARGET_BRANCH_SHA=HEAD^ \
        expect 1 bash -e ../job
    equal "$(xargs <"$LOG")" 'check fuzz compare'
    equal "$(cat permgame-*.xml | grep -c '<testcase')" 3
    contains permgame-compare.xml '<failure message="slower'
}

run_tests
