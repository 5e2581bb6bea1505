#!/usr/bin/env bash
# The search for the slowest file, which follows a pass that comes near the time limit.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# A right solution that seems to take 0.1 s on the plan's full batch at n = 5: the planted permgame
# believes what a program says of its time. On 100 copies of one case, which only the search sends,
# it seems to take the seconds of its first argument, and has the fault that its second names.
write_program() {
    cat >program <<'END'
#!/bin/sh
input=$(cat)
seconds=0 fault=
case $input in "100
5"*) seconds=0.1 ;; "100
"*) [ "$(echo "$input" | sort -u | wc -l)" != 3 ] || seconds=$1 fault=$2 ;; esac
[ "$fault" != hangs ] || while :; do :; done
echo "pretend seconds: $seconds" >&2
echo "$input" | "$SOLUTION" "$fault"
END
    chmod +x program
}

# checks CODE SECONDS FAULT OPTION...
checks() {
    write_program
    expect "$1" "$PLANTED" check -j 1 --n 6 --shrink-time 0 --json r.json "${@:4}" -- ./program "$2" "$3"
}

test_the_slowest_file_is_saved_and_reported() {
    checks 0 0.15 none --time 0.01 --time-limit 0.29
    local file
    file=$(jq -r .slowest_file.file r.json)
    contains out "saved as $file"
    json r.json '[.slowest_file.seconds, .program.slowest_batch_seconds]' '[0.15,0.15]'
    expect 0 permgame solve --strict "$file"
    equal "$(sort -u "$file" | wc -l)" 3
    expect 0 permgame check --exhaustive 2 --json r.json -- "$SOLUTION"
    json r.json .program.saved_cases 0
}

test_a_file_past_the_limit_is_a_finding() {
    checks 1 0 hangs --time 0.01 --time-limit 0.29
    json r.json '[.verdict, .slowest_file]' '["time-limit",null]'
    expect 1 replay r.json
}

test_its_answers_are_checked() {
    checks 1 0 third-case --time 0.01 --time-limit 0.29
    json r.json .verdict wrong-answer
}

test_no_search_follows_a_quick_pass_or_a_counted_plan() {
    checks 0 0 third-case --time 0.01
    checks 0 0 third-case --exhaustive 5 --random 1 --time-limit 0.29
}

run_tests
