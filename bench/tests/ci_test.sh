#!/usr/bin/env bash
# The commands of the GitHub action and of the manual's GitLab job, in a user's repository.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The real commands, with less to do. Each run is logged.
permgame() {
    echo "$1" >>"$LOG"
    case $1 in
    check) command permgame "$@" --exhaustive 4 --random 10 --n 5 ;;
    fuzz) command permgame "$@" --time 0 ;;
    compare) command permgame "$@" --rounds 4 --n 12 --cases 10 ;;
    esac
}
export -f permgame

# A shallow clone, as runners make, whose last commit does forty times the work.
clone_slower_solution() {
    [[ -z $SANITIZE && $(command -v clang) ]] || skip "needs clang, and no sanitizer"
    export LOG=$PWD/log
    git init -qb main origin
    local passes
    for passes in 1 40; do
        solution origin/solution.c $passes
        git -C origin add .
        git -C origin commit -qm "$passes passes"
    done
    base=$(git -C origin rev-parse HEAD^)
    git clone -q "$@" "file://$PWD/origin" clone
    cd clone
}

# action_step NAME: runs that step as a runner would.
action_step() {
    sed -n "/- name: $1/,/^\$/s/^        \([^A-Z].*\)/\1/p" \
        "$SOURCE_DIR/.github/actions/solution/action.yml" >../step
    bash --noprofile --norc -eo pipefail ../step
}

test_the_github_action() {
    clone_slower_solution --depth 1
    mkdir ../workspace # as when actions/checkout is given a path
    cd ../workspace
    mv ../clone .
    export SOLUTION=clone/solution.c FUZZ_TIME=30 COMPARE_OPTIONS='--json c.json'
    export GITHUB_STEP_SUMMARY=$PWD/summary RUNNER_TEMP=$PWD
    expect 0 action_step Check
    expect 0 action_step Fuzz
    BASE=0000000000 expect 0 action_step Compare
    contains out ::warning::
    BASE=$base expect 1 action_step Compare
    contains summary '**Regression: 1 slower'
    json c.json .old "$base:clone/solution.c"
    equal "$(xargs <"$LOG")" 'check fuzz compare'
}

test_the_github_action_on_a_folder_of_folders() {
    clone_slower_solution
    mkdir -p class/{ann,bob}
    solution class/ann/game.c 1
    solution class/bob/game.c 1
    echo 'int unused;' >class/bob/more.c
    git add . && git commit -qm 'Two authors'
    solution class/bob/game.c 40
    export SOLUTION=class FUZZ_TIME=30 GITHUB_STEP_SUMMARY=$PWD/summary RUNNER_TEMP=$PWD
    expect 0 action_step Check
    expect 0 action_step Fuzz
    contains out '2 of 2 solutions passed'
    cp -r class/ann class/cy
    COMPARE_OPTIONS='--threshold 300 --json c.json' BASE=HEAD expect 1 action_step Compare
    equal "$(xargs <"$LOG")" 'check fuzz compare'
    contains summary '**Regression: 1 slower'
    json c.json '.benchmarks | map([.name, .status == "slower", .status == "added"])' \
        '[["ann/run/uniform/12",false,false],["bob/run/uniform/12",true,false],["cy",false,true]]'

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
    contains out /bob/
}

test_the_gitlab_job() {
    clone_slower_solution
    sed -n '/^  script:/,/^  [a-z]*:/s/^    - //p' "$SOURCE_DIR/docs/regressions.md" >../job
    SOLUTION=solution.c CI_MERGE_REQUEST_DIFF_BASE_SHA=$base expect 1 bash -e ../job
    equal "$(xargs <"$LOG")" 'check fuzz compare'
    equal "$(cat permgame-*.xml | grep -c '<testcase')" 3
    contains permgame-compare.xml '<failure message="slower'
}

run_tests
