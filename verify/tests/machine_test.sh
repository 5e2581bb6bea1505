#!/usr/bin/env bash
# A right solution is never blamed for the machine, and what the machine kept from us is no pass.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

RIGHT=$SOURCE_DIR/core/tests/solutions

# with_tmpdir MOUNT_OPTIONS COMMAND...: runs it with a file system of its own as TMPDIR.
with_tmpdir() {
    mkdir -p tmp
    # shellcheck disable=SC2016
    TMPDIR=$PWD/tmp unshare -rm sh -c 'mount -t tmpfs -o "$0" none tmp && exec "$@"' "$@"
}

need_mounts() { with_tmpdir rw true 2>/dev/null || skip "cannot mount a file system here"; }

test_a_runtime_that_does_not_start_is_no_finding() {
    # Like an interpreter under too low a ulimit: it can check a file, but dies when it runs one.
    cat >ruby <<'END'
#!/bin/sh
case $1 in --version | -W0) exit 0 ;; esac
echo 'cannot reserve the heap' >&2
exit 1
END
    chmod +x ruby
    local command
    for command in check 'suite -o tests' bench "compare $RIGHT/free.rb"; do
        [[ $command == [cs]?[ei]* ]] || command -v permgame-bench >/dev/null || continue
        # shellcheck disable=SC2086
        RUBY=$PWD/ruby expect 3 permgame $command "$RIGHT/free.rb"
        cat out err >said
        contains said 'even an empty Ruby program fails'
        contains said 'cannot reserve the heap'
    done
    [[ ! -e permgame-findings ]]
}

test_a_jvm_that_refuses_its_options_says_why() {
    command -v javac >/dev/null || skip "needs Java"
    JAVA_TOOL_OPTIONS=-XX:+NoSuchOption expect 3 permgame check --exhaustive 2 "$RIGHT/free.java"
    contains err NoSuchOption
    JAVA_TOOL_OPTIONS=-XX:+UseG1GC expect 3 permgame check --exhaustive 2 "$RIGHT/free.java"
    contains err 'Multiple garbage collectors'
}

test_a_noexec_tmpdir_is_named() {
    need_mounts
    expect 3 with_tmpdir noexec permgame check --exhaustive 2 "$RIGHT/free.c"
    contains err 'mounted noexec'
    expect 3 with_tmpdir noexec permgame verify --exhaustive 2 --solvers "$RIGHT/plugin.c,simd"
    contains err 'mounted noexec'
}

test_no_room_for_the_sanitized_build_is_no_pass() {
    need_mounts
    # Only that build has the megabytes of this array in its file.
    echo '#ifdef __SANITIZE_ADDRESS__
char ballast[4 << 20] = {1};
#endif' | cat - "$RIGHT/free.c" >large.c
    CC=gcc expect 3 with_tmpdir size=2m permgame check -j 1 --exhaustive 2 large.c
    contains err 'No space left'
}

test_too_few_descriptors_give_a_pass_or_no_verdict() {
    local limit code verdicts=
    for limit in 6 8 10 12 14 16 18 20 24 64; do
        code=0
        (ulimit -n "$limit" && exec permgame check -j 2 --exhaustive 3 --json - "$RIGHT/free.c") \
            >out 2>err || code=$?
        [[ $code == [03] ]] || fail "exit $code with $limit descriptors"
        lacks err '(install'
        ((code == 3)) || json out .warnings '[]'
        verdicts+=$code
    done
    [[ $verdicts == 3*0 ]] || fail "the exit codes were $verdicts"
}

run_tests
