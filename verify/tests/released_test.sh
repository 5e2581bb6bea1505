#!/usr/bin/env bash
# What a release wrote opens in every later one, whatever has become of the table of solvers.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=fuzz/tests/solutions.sh
source "$SOURCE_DIR/fuzz/tests/solutions.sh"

RELEASED=$SAMPLES/0.1.0

# resumes CHECKPOINT CASES OPTION...
resumes() {
    cp "$1" c
    expect 0 permgame verify "${@:3}" --checkpoint c --json r.json
    contains err 'resuming from c'
    json r.json '[.cases, .plan]' "[$2,$(tail -n +2 "$1" | jq -c .plan)]"
}

# Finishing a released checkpoint takes as long as the default plan, so unless PERMGAME_LONG_TESTS
# is set it only has to move on.
moves_on() {
    if [[ ${PERMGAME_LONG_TESTS:-} ]]; then
        resumes "$@"
        return
    fi
    cp "$1" c
    permgame verify "${@:3}" --checkpoint c --json r.json >out 2>err &
    eventually has_moved_on "$1"
    interrupt $!
    json r.json .plan "$(tail -n +2 "$1" | jq -c .plan)"
}

has_moved_on() { [[ $(grep chunks_done c) != "$(grep chunks_done "$1")" ]]; }

test_a_counted_plan_resumes() {
    resumes "$SAMPLES/checkpoint.v1" 48233 --exhaustive 8 --random 2000 --n 10-11 --solvers simd,memo
    moves_on "$RELEASED/counted-plan.checkpoint" 4042913 --exhaustive 10 --random 5000 --seed 9
    cp "$RELEASED/counted-plan.checkpoint" c
    expect 2 permgame verify --exhaustive 10 --random 5001 --seed 9 --checkpoint c
    expect 2 permgame verify --seed 9 --checkpoint c
    expect 2 permgame verify --exhaustive 10 --seed 9 --checkpoint c
    cp "$SAMPLES/0.2.0/default-plan.checkpoint" c
    expect 2 permgame verify --thorough --checkpoint c
    expect 2 permgame verify --solvers simd,memo --checkpoint c
}

test_the_default_plan_resumes() {
    grep -qw avx2 /proc/cpuinfo || skip "the plan has AVX2 kernels"
    moves_on "$RELEASED/default-plan.checkpoint" 1260053
}

test_a_new_solver_leaves_checkpoints_and_shards_usable() {
    local plan=(--exhaustive 6 --random 3000 --n 9-10)
    expect 0 permgame verify "${plan[@]}" --shard 1/2 --json 1.json
    expect 3 permgame verify "${plan[@]}" --shard 2/2 --checkpoint c --time 1e-9
    export PLANT=new-solver
    expect 0 "$PLANTED" verify "${plan[@]}" --shard 2/2 --json new.json
    json new.json '.subjects[-1].name' added
    expect 0 "$PLANTED" verify "${plan[@]}" --shard 2/2 --checkpoint c --json 2.json
    contains err 'resuming from c'
    expect 0 "$PLANTED" merge 1.json 2.json --json r.json
    json r.json .cases 3873
}

test_shards_merge_or_say_what_to_run() {
    expect 0 permgame merge "$SAMPLES"/shard-[12].v1.json --json merged.json
    json merged.json '[.cases, .sizes[4].bob]' '[253,52]'
    expect 1 permgame merge "$SAMPLES/finding.v1.json"
    contains out '3 2 1'
    expect 0 permgame merge "$RELEASED"/shard-[12]-of-2.json
    contains out 'pass: 48,233 cases'

    cp "$RELEASED/shard-1-of-2.json" 1.json
    PLANT=new-solver expect 0 "$PLANTED" verify --exhaustive 8 --random 2000 --shard 2/2 --json 2.json
    expect 2 permgame merge 1.json 2.json
    contains err 'Releases 0.1.0 and'
    contains err 'permgame verify --plan 1.json --shard 2/2 --json FILE'
    expect 0 permgame verify --plan 1.json --shard 2/2 --json 2.json
    json 2.json '.sizes | map([.cases, .alice])' "$(jq -c '.sizes | map([.cases, .alice])' "$RELEASED/shard-2-of-2.json")"
    expect 0 permgame merge 1.json 2.json
}

test_a_stored_plan_that_leaves_cases_unchecked_is_refused() {
    local change
    for change in '.segments[0].strides[0] |= gsub("1"; "0")' '.segments[1].cases = 3' \
        '.segments[0].chunk = 0' '.subjects[0] = "nobody/best"' '.repeated = 1'; do
        jq ".plan |= ($change)" "$RELEASED/shard-1-of-2.json" >bad.json
        expect 2 permgame verify --plan bad.json
        contains err 'bad.json: '
    done
}

test_a_stored_plan_says_why_its_instruction_set_may_be_missing() {
    jq '.plan.subjects[0] = "simd/avx512"' "$RELEASED/shard-1-of-2.json" >wide.json
    PERMGAME_ISA=avx2 expect 2 permgame verify --plan wide.json
    contains err 'needs avx512, which this processor lacks or PERMGAME_ISA rules out'
}

test_the_report_of_a_folder_opens() {
    command -v permgame-bench >/dev/null || skip "report is not built"
    expect 0 permgame report "$SAMPLES/folder.v1.json" -o page.html
    contains page.html build-error
}

test_findings_go_first_and_replay() {
    cp -r "$RELEASED/findings" permgame-findings
    expect 0 permgame check --random 1 --json r.json -- "$SOLUTION"
    json r.json .program.saved_cases 6
    expect 1 replay "$RELEASED/check.json"
    contains out 'answers Alice for 3 2 1'
}

# has_usable_checkpoints_and_shards RELEASE CASES_OF_ITS_DEFAULT_PLAN
has_usable_checkpoints_and_shards() {
    local from=$SAMPLES/$1
    expect 0 permgame merge "$from"/shard-[12]-of-2.json
    contains out 'pass: 48,233 cases'
    expect 0 permgame verify --plan "$from/shard-1-of-2.json" --shard 2/2 --json 2.json
    expect 0 permgame merge "$from/shard-1-of-2.json" 2.json
    cp "$from/plugin.c" .
    moves_on "$from/plugin.checkpoint" 4037913 --exhaustive 10 --solvers ./plugin.c,simd
    grep -qw avx2 /proc/cpuinfo || skip "the default plan has AVX2 kernels"
    moves_on "$from/default-plan.checkpoint" "$2"
}

test_the_checkpoints_and_shards_of_0_2_0_are_usable() { has_usable_checkpoints_and_shards 0.2.0 866841; }
test_the_checkpoints_and_shards_of_0_3_0_are_usable() { has_usable_checkpoints_and_shards 0.3.0 867129; }

test_the_findings_of_0_3_0_go_first_and_replay() {
    cp -r "$SAMPLES"/0.3.0/{findings,good.c,greedy.c} .
    expect 0 permgame check good.c --random 1 --out findings --json r.json
    json r.json .program.saved_cases 6
    expect 1 replay "$SAMPLES/0.3.0/check.json" --shrink-time 0
    contains out 'answers Bob for 2 1 3'
}

# The solution is right, and notes each row that it is given.
test_the_corpus_of_0_3_0_is_run_and_left_as_it_is() {
    need_libfuzzer
    cp -r "$SAMPLES/0.3.0/corpus" .
    { echo '#include <stdio.h>' && function_in_c "FILE *rows = fopen(\"$PWD/rows\", \"a\");
        for (int i = 0; i < n; i++) fprintf(rows, i < n - 1 ? \"%d \" : \"%d\\n\", a[i]);
        fclose(rows)"; } >noting.c
    expect 0 permgame fuzz noting.c --corpus corpus --time 0 -j 1
    local file
    for file in "$SAMPLES"/0.3.0/corpus/*; do
        cmp "$file" "corpus/${file##*/}"
        grep -qxF "$(tail -n 1 "$file")" rows || fail "the case of $file was not run"
    done
}

test_the_findings_and_the_suite_of_0_2_0_are_usable() {
    cp -r "$SAMPLES"/0.2.0/{findings,suite,wrong.c} .
    expect 0 permgame check --random 1 --out findings --json r.json -- "$SOLUTION"
    json r.json .program.saved_cases 6
    expect 1 replay "$SAMPLES/0.2.0/check.json"
    contains out 'answers Bob for 3 1 2'
    expect 0 permgame suite -o suite --seed 2
    expect 0 permgame suite -o fresh --seed 2
    diff -r suite fresh
}

test_the_reports_of_every_release_open() {
    command -v permgame-bench >/dev/null || skip "report is not built"
    local benchmarks=$SOURCE_DIR/bench/tests/samples/0.2.0 file
    for file in "$SAMPLES"/0.*/*.json "$benchmarks"/*.json; do
        expect 0 permgame report "$file" -o page.html
    done
    for file in "$benchmarks"/bench*.json; do
        permgame compare "$file" "$file" --json r.json >out || true # too few samples for a verdict
        json r.json '.benchmarks | length > 0 and all(.old == .new)' true
    done
}

run_tests
