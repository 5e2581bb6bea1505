#!/usr/bin/env bash
# Shards, merge and checkpoints.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

PLAN=(--exhaustive 8 --random 3000 --n 9-17 --solvers 'simd,sliced')

test_shards_merge_to_the_whole() {
    expect 0 permgame verify "${PLAN[@]}" --json whole.json
    local i
    for i in 1 2 3; do
        expect 0 permgame verify "${PLAN[@]}" --shard $i/3 -j $i --json $i.json
    done
    expect 0 permgame merge 3.json 1.json 2.json --json merged.json --junit merged.xml
    equal "$(essence merged.json)" "$(essence whole.json)"

    for i in 1 2 3; do
        jq '.warnings = ["memory is short."]' "$i.json" >"warned-$i.json"
    done
    expect 0 permgame merge warned-[123].json --json merged.json
    json merged.json .warnings '["memory is short."]'

    expect 2 permgame merge 1.json 3.json
    contains err 'gap: shard 2/3'
    expect 2 permgame merge 1.json 2.json 3.json 2.json
    contains err overlaps
    expect 2 permgame merge 1.json whole.json
    expect 0 permgame verify "${PLAN[@]}" --shard 3/3 --seed 2 --json other.json
    expect 2 permgame merge 1.json 2.json other.json
    contains err 'other.json: found a different plan from that of 1.json: they differ in the seed'
    jq '.shard.complete = false' 3.json >cut.json
    expect 3 permgame merge 1.json 2.json cut.json
}

test_merge_keeps_the_earliest_finding() {
    local i plan=(--exhaustive 6 --solvers 'simd,pattern')
    expect 1 "$PLANTED" verify "${plan[@]}" --json whole.json
    for i in 1 2; do
        expect 1 "$PLANTED" verify "${plan[@]}" --shard $i/2 --json $i.json
    done
    expect 1 permgame merge 2.json 1.json --json merged.json
    contains out 'Replay: '
    json merged.json .finding "$(jq -c .finding whole.json)"
}

test_merge_refuses_what_is_no_report() {
    expect 2 permgame merge
    head -c 200 "$SAMPLES/shard-1.v1.json" >bad.json
    expect 2 permgame merge bad.json
    grep -qE '^bad.json:[0-9]+:[0-9]+: ' err
    local change
    for change in '[]' '.format = 2' '.command = "census"' '.seed = 1' '.plan = null' '.cases += 1' \
        '.sizes[0].alice = -1' '.sizes[1].bob = 0' '.sizes[0].n = 0' '.subjects = []' '.seconds = -1' \
        '.subjects[0].isa = "mmx"' '.families = [1]' '.shard.index = 0' '.verdict = "crash"' \
        '.verdict = "fine"'; do
        jq "$change" "$SAMPLES/shard-1.v1.json" >bad.json
        expect 2 permgame merge bad.json "$SAMPLES/shard-2.v1.json"
        contains err 'bad.json:'
    done
}

# With HOLD set, the plug-in waits at n = 5 until a save is due, and at n = 12 for ever.
test_a_killed_run_resumes_to_the_same_totals() {
    sed '1a #include <stdlib.h>\n#include <unistd.h>
/winners\[i\] = /a static int waited; if (getenv("HOLD") && cases[i].n == 5 && !waited++) usleep(1100000); \
if (getenv("HOLD") && cases[i].n == 12) pause();' "$SOURCE_DIR/docs/example/plugin.c" >held.c
    local plan=(--exhaustive 6 --random 500 --n 10-12 --solvers 'simd,./held.c') code=0
    HOLD=1 permgame verify "${plan[@]}" --seed random --checkpoint c -j 1 >/dev/null 2>&1 &
    eventually has_progress c
    kill -KILL $!
    wait $! || code=$?
    equal "$code" 137
    equal "$(tail -n +2 c | jq '.cases <= 873')" true
    expect 0 permgame verify "${plan[@]}" --seed random --checkpoint c -j 3 --json resumed.json
    contains err 'resuming from c'
    expect 0 permgame verify "${plan[@]}" --seed "$(jq -r .seed resumed.json)" --json whole.json
    equal "$(essence resumed.json)" "$(essence whole.json)"
}

refuses_checkpoint() {
    cp c before
    expect 2 permgame verify --solvers simd,sliced --checkpoint c "${@:2}"
    contains err "$1"
    cmp c before
}

test_a_bad_checkpoint_is_refused_and_left_alone() {
    expect 0 permgame verify --exhaustive 5 --solvers simd,sliced --checkpoint good
    cp good c && refuses_checkpoint 'differ in the cases' --exhaustive 6
    cp good c && refuses_checkpoint 'differ in the shard' --exhaustive 5 --shard 1/2
    cp good c && refuses_checkpoint 'differ in the solvers' --exhaustive 5 --solvers memo
    sed 's/"bob": 52/"bob": 53/' good >c && refuses_checkpoint damaged --exhaustive 5
    head -c 25 good >c && refuses_checkpoint damaged --exhaustive 5
    sed '1s/ 1 / 2 /' good >c && refuses_checkpoint 'another version' --exhaustive 5
    : >c && refuses_checkpoint 'another kind of file' --exhaustive 5
}

test_a_stored_finding_without_a_message_is_still_reported() {
    expect 0 permgame verify --exhaustive 4 --shard 1/1 --json pass.json
    jq '.verdict = "crash" | .finding = {index: 0} | .message = ""' pass.json >crash.json
    expect 1 permgame merge crash.json --markdown r.md
    contains r.md '**crash:**'
}

run_tests
