#!/usr/bin/env bash
# verify --mpi, on ranks of this machine alone.
# shellcheck source=verify/tests/common.sh
source "$(dirname "$0")/common.sh"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# ranks COUNT COMMAND...
ranks() {
    mpirun --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --bind-to none \
        --oversubscribe -n "$@"
}

test_a_checkpoint_resumes_on_other_ranks_to_the_totals_of_one_process() {
    local plan=(--exhaustive 9 --random 20000 --n 12-16 --solvers 'simd,sliced' -j 2)
    expect 3 ranks 2 permgame verify --mpi "${plan[@]}" --seed random --checkpoint c --time 0.01
    expect 0 ranks 3 permgame verify --mpi "${plan[@]}" --seed random --checkpoint c --json mpi.json
    contains err 'resuming from c'
    equal "$(grep -c '^pass' out)" 1
    expect 0 permgame verify "${plan[@]}" --seed "$(jq -r .seed mpi.json)" --json one.json
    equal "$(essence mpi.json)" "$(essence one.json)"
}

test_two_ranks_make_the_finding_of_one_process() {
    long_test
    local plan=(--exhaustive 9 --solvers 'simd,rare' -j 1)
    expect 1 "$PLANTED" verify "${plan[@]}" --json one.json
    expect 1 ranks 2 "$PLANTED" verify --mpi "${plan[@]}" --json mpi.json
    equal "$(essence mpi.json)" "$(essence one.json)"
}

test_a_crash_on_any_rank_is_a_finding() {
    long_test
    expect 1 ranks 3 "$PLANTED" verify --mpi --exhaustive 8 --solvers simd,crashes -j 1 --json r.json
    json r.json '[.verdict, .finding.subject, .finding.cases]' '["crash","crashes",[[5,1,2,3,4]]]'
}

test_ranks_share_a_plug_in_and_a_stored_plan() {
    long_test
    cp "$SOURCE_DIR/docs/example/plugin.c" .
    expect 0 ranks 2 permgame verify --mpi --exhaustive 8 --solvers ./plugin.c,simd -j 1
    expect 0 ranks 2 permgame verify --mpi --plan "$SAMPLES/0.1.0/shard-1-of-2.json" -j 1 --json r.json
    json r.json .cases 48233
}

test_a_bad_start_ends_every_rank() {
    long_test
    expect 2 ranks 2 permgame verify --mpi --json no/such/dir
    expect 2 ranks 1 permgame verify --mpi --exhaustive 5 : -n 1 permgame verify --mpi --exhaustive 6
    contains err 'the ranks have different plans'
}

run_tests
