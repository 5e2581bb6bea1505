#!/usr/bin/env bash
# scripts/regress, in a small repository whose permgame-bench prints what it was asked.
# shellcheck source=bench/tests/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

unset PERMGAME_BUILDS

commit() {
    echo "$1" >repo/version
    git -C repo add .
    git -C repo commit -qm "$1"
}

start_repository() {
    git init -qb main repo
    mkdir repo/scripts
    cp "$SOURCE_DIR"/scripts/{regress,common.sh} repo/scripts
    echo 'need() { :; }' >>repo/scripts/common.sh
    echo /build >repo/.gitignore
    commit first
}

add_benchmarks() {
    mkdir repo/bench
    touch repo/bench/CMakeLists.txt
    cat >repo/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.18)
project(small NONE)
add_custom_target(permgame-bench COMMAND mkdir -p bin
                  COMMAND cp ${PROJECT_SOURCE_DIR}/version ${PROJECT_SOURCE_DIR}/permgame-bench bin)
EOF
    cat >repo/permgame-bench <<'EOF'
#!/bin/sh
echo "$(cat "$3/version") against $(cat "$4/version"): $*"
exit "${CODE:-0}"
EOF
    chmod +x repo/permgame-bench
    commit second
}

test_nothing_to_compare_with() {
    start_repository
    expect 3 repo/scripts/regress
    expect 0 repo/scripts/regress --ci
    contains err 'no earlier commit'
    add_benchmarks
    expect 0 repo/scripts/regress --ci
    contains err 'has no benchmarks'
    expect 2 repo/scripts/regress --ci nonsense
}

test_the_base_the_options_and_the_exit_code() {
    start_repository
    add_benchmarks
    commit third
    CODE=1 expect 1 repo/scripts/regress --ci
    contains out 'second against third'
    contains out "--since $(git -C repo rev-parse HEAD^) --confirm --memory-threshold 10 --ci"

    git -C repo checkout -qb topic
    commit fourth
    commit fifth
    echo uncommitted >repo/version
    expect 0 repo/scripts/regress --ci --allow mine
    contains out 'third against uncommitted'
    contains out '--allow mine'
    CODE=3 expect 3 repo/scripts/regress HEAD
    contains out 'fifth against uncommitted'
    equal "$(git -C repo status --porcelain)" ' M version'
}

# The stand-in for build_for_gate only configures, which is where a missing folder shows.
test_the_calibration_copies_all_that_the_build_reads() {
    mkdir -p repo/scripts
    local part
    for part in CMakeLists.txt bench core docs fuzz verify; do
        cp -r "$SOURCE_DIR/$part" repo
    done
    cp -r "$SOURCE_DIR"/scripts/{calibrate-gate,common.sh,cmake,find_collisions.c} repo/scripts
    cat >>repo/scripts/common.sh <<'EOF'
need() { :; }
build_for_gate() {
    cmake -S "$SOURCE" -B "$BUILDS/$1" -DBUILD_TESTING=OFF -DPERMGAME_MPI=OFF
    exit
}
EOF
    expect 0 repo/scripts/calibrate-gate
}

run_tests
