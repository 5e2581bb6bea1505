#!/usr/bin/env bash
# Trouble on the machine, such as a full disk or a kill -9: nothing is lost, no program is blamed
# for it, and nothing is left behind.
# shellcheck disable=SC2016 # the scripts in single quotes are for another shell
# shellcheck source=core/tests/harness.sh
source "$(dirname "$0")/harness.sh"

has_ended() { [[ ! -e /proc/$1 ]] || grep -qs ') Z' "/proc/$1/stat"; }
is_empty() { [[ -z $(ls -A "$1") ]]; }
need_mounts() { unshare -rm true 2>/dev/null || skip "cannot make a private mount"; }

test_stderr_as_an_output_is_appended_to() {
    echo earlier | tee log >log3
    permgame verify --exhaustive 3 --json /dev/stderr --junit /dev/fd/3 >out 2>>log 3>>log3
    equal "$(head -qn 1 log log3 | xargs)" 'earlier earlier'
    contains log '"verdict"'
    contains log3 '<testsuite'
}

test_a_bind_mounted_output_is_written() {
    need_mounts
    touch outside inside
    expect 0 unshare -rm sh -c 'mount --bind outside inside &&
        permgame verify --exhaustive 3 --json inside'
    json outside .verdict pass
    equal "$(echo inside*)" inside
}

test_an_output_past_the_file_size_limit_keeps_its_old_content() {
    [[ $SANITIZE != thread ]] || skip "ThreadSanitizer writes a file before main"
    echo earlier >report.json
    local code=0
    (ulimit -f 0 && exec permgame verify --exhaustive 3 --json report.json) 2>&1 | cat >out || code=$?
    equal "$code" 3
    contains out 'report.json: cannot write'
    equal "$(cat report.json*)" earlier
}

test_a_full_tmpdir_is_not_the_programs_fault() {
    need_mounts
    mkdir small
    TMPDIR=$PWD/small expect 3 unshare -rm sh -c 'mount -t tmpfs -o size=128k tmpfs small &&
        { cat /dev/zero >small/filler 2>/dev/null
          permgame check --exhaustive 2 -- sh -c "permgame solve >\$OUTPUT_PATH; true"; }'
    cat out err >all
    contains all "$PWD/small"
    lacks all bad-output
}

test_time_spent_suspended_does_not_count() {
    printf '1\n2\n2 1\n' >cases
    # Unless the gap is left out, it is over the 1.5 s that the program may sit idle.
    permgame check --input cases --time-limit 0.25 -- \
        sh -c 'touch started; until [ -e resumed ]; do sleep 0.1; done; sleep 0.1; echo Alice' >out 2>err &
    eventually test -e started
    kill -STOP $!
    sleep 1.6
    touch resumed
    kill -CONT $!
    wait $! || fail "exit $?"
}

test_nothing_outlives_a_kill() {
    mkdir tmp
    TMPDIR=$PWD/tmp permgame check -j 1 --exhaustive 2 -- \
        sh -c 'setsid -f sh -c "echo \$\$ >daemon; exec sleep 600"; sleep 600 & echo $! >child; wait' &
    eventually test -s daemon -a -s child
    ! is_empty tmp || fail "expected the file for OUTPUT_PATH"
    disown
    kill -KILL $!
    eventually has_ended "$(cat daemon)"
    eventually has_ended "$(cat child)"
    eventually is_empty tmp
}

test_an_ordinary_exit_leaves_no_temporary_file() {
    mkdir tmp
    TMPDIR=$PWD/tmp expect 0 permgame check --exhaustive 2 --json report.json -- permgame solve
    is_empty tmp
    [[ -n $SANITIZE ]] || json report.json '[.. | .peak_memory_bytes? | numbers] | max > 0' true
}

test_a_script_whose_tests_were_all_skipped_does_not_pass() {
    ONLY='' expect 77 bash -c 'source "$SOURCE_DIR/core/tests/harness.sh"; test_a() { skip why; }; run_tests'
}

run_tests
