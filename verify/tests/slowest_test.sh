#!/usr/bin/env bash
# The search for the slowest file, which follows a pass that comes near the time limit.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

# checks CODE ON_COPIES OPTION...: checks a right solution that spends 0.3 s on its first batch of
# 100 cases with n = 6, and that runs ON_COPIES on 100 copies of one case.
checks() {
    cat >program <<'END'
cat >input
mode=
if [[ $(head -n 2 input) == $'100\n6' ]]; then
    [[ -e slowed ]] || mode=busy
    touch slowed
    (($(sort -u input | wc -l) > 3)) || eval "$1"
fi
exec "$SOLUTION" $mode <input
END
    rm -f slowed
    expect "$1" permgame check -j 1 --n 6 --shrink-time 0 --json r.json "${@:3}" \
        -- bash program "$2"
}

# shellcheck disable=SC2016
test_the_slowest_file_is_saved_and_reported() {
    checks 0 'mode=busy; "$SOLUTION" busy <<<0' --time 0.01 --time-limit 0.85
    local file
    file=$(jq -r .slowest_file.file r.json)
    contains out "saved as $file"
    json r.json '.slowest_file | .seconds > 1.5 * .plan_seconds' true
    json r.json '.slowest_file.seconds == .program.slowest_batch_seconds' true
    expect 0 permgame solve --strict "$file"
    equal "$(sort -u "$file" | wc -l)" 3
    expect 0 permgame check --exhaustive 2 --json r.json -- "$SOLUTION"
    json r.json .program.saved_cases 0
}

test_a_file_past_the_limit_is_a_finding() {
    checks 1 mode=spin --time 0.01 --time-limit 0.5
    json r.json '[.verdict, .slowest_file]' '["time-limit",null]'
    expect 1 replay r.json
}

test_its_answers_are_checked() {
    checks 1 mode=third-case --time 0.01 --time-limit 0.5
    json r.json .verdict wrong-answer
}

test_no_search_follows_a_quick_pass_or_a_counted_plan() {
    checks 0 mode=spin --time 0.01
    json r.json .slowest_file null
    checks 0 mode=spin --random 100 --time-limit 0.5
    json r.json .slowest_file null
}

run_tests
