# shellcheck shell=bash
# Sourced by every shell test. A test script defines functions named test_*, then calls
# run_tests. Each runs in an empty directory of its own, with the built programs on the PATH, and
# fails at its first failing command. ONLY=name runs the ones that match.
set -uo pipefail

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export SOURCE_DIR PATH="${BUILD_DIR:?}/bin:$PATH" CC="${CC:-cc}" SANITIZE="${SANITIZE:-}"

unset GITHUB_ACTIONS # so that the programs print the same on a runner

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    local file
    for file in out err; do
        if [[ -s $file ]]; then
            printf -- '--- %s\n' "$file" >&2
            head -c 4000 "$file" >&2
        fi
    done
    exit 1
}

# expect CODE COMMAND...: runs it with stdout in ./out and stderr in ./err.
expect() {
    local wanted=$1 code=0
    shift
    "$@" >out 2>err || code=$?
    [[ $code == "$wanted" ]] || fail "exit $code, expected $wanted: $*"
}

# contains FILE TEXT, lacks FILE TEXT
contains() { grep -qF -- "$2" "$1" || fail "expected '$2' in $1"; }
lacks() {
    [[ -f $1 ]] || fail "expected a file $1"
    ! grep -qF -- "$2" "$1" || fail "did not expect '$2' in $1"
}

# equal ACTUAL EXPECTED
equal() { [[ $1 == "$2" ]] || fail "found '$1', expected '$2'"; }

# json FILE FILTER EXPECTED: what jq prints, on one line and with strings unquoted.
json() { equal "$(jq -rc "$2" "$1")" "$3"; }

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local tries
    for ((tries = 0; tries < 3000; tries++)); do
        "$@" && return
        sleep 0.02
    done
    fail "never true: $*"
}

is_gone() { [[ $(ps -o stat= -p "$1" || true) != [^Z]* ]]; }

# all_gone FILE: it lists at least one process, and none of them is left.
all_gone() {
    local pid
    [[ -s $1 ]] || fail "$1 lists no process"
    while read -r pid; do
        is_gone "$pid" || fail "process $pid is still running"
    done <"$1"
}

# interrupt PID: Ctrl-C, after which it must end with the exit code for that.
interrupt() {
    local code=0
    kill -INT "$1"
    wait "$1" || code=$?
    equal "$code" 130
}

# Ends the test without a verdict. scripts/test lists these lines, even where the other tests pass.
skip() {
    printf 'skipped: %s, %s: %s\n' "$(basename "$0")" "$CURRENT_TEST" "$*"
    exit 77
}

# For a test that takes too long for every run. .ci/run sets this variable.
long_test() { [[ ${PERMGAME_LONG_TESTS:-} ]] || skip "set PERMGAME_LONG_TESTS to run it"; }

run_tests() {
    local name scratch passed=0 failed=0 skipped=0
    for name in $(compgen -A function test_ | grep -e "${ONLY:-}"); do
        scratch=$(mktemp -d)
        (
            set -eE
            trap 'fail "line $LINENO: $BASH_COMMAND"' ERR
            cd "$scratch"
            CURRENT_TEST=$name
            "$name"
        ) </dev/null
        case $? in
        0) passed=$((passed + 1)) ;;
        77) skipped=$((skipped + 1)) ;;
        *) failed=$((failed + 1)) && printf '^^^ in %s\n' "$name" ;;
        esac
        rm -rf "$scratch"
    done
    printf '%d passed, %d failed, %d skipped\n' "$passed" "$failed" "$skipped"
    ((failed == 0 && passed + skipped > 0)) || return 1
    ((passed > 0)) || return 77 # CTest shows this as skipped
}
