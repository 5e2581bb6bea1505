/*
 * Whichever entry of a run is deleted, the same position is left. So a state is the number of
 * entries that remain of each run, and a move lowers one of those numbers.
 *
 *     win(state) = it is not increasing, and not win(state after the move) for some move
 *
 * Top-down, with a byte for each state. There are as many as the product of (length + 1).
 */
#include "subject/runs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "text/text.h"

#define MOST_STATES (UINT64_C(1) << 22)

typedef struct run {
    uint8_t first; /* its first value, which is enough to compare it with another run */
    uint8_t left;
    bool falls;
    uint64_t weight; /* of one of its entries in the number of a state */
} run;

typedef enum outcome {
    UNKNOWN,
    LOST,
    WON,
} outcome;

typedef struct run_search {
    run runs[PG_MAX_N];
    size_t count;
    uint64_t states;
    uint8_t *outcomes;
} run_search;

static run_search split_into_runs(const pg_perm *position)
{
    const uint8_t *entries = position->entries;
    run_search s = {.states = 1};
    for (unsigned start = 0, end; start < position->n; start = end) {
        end = start + 1;
        while (end < position->n && abs(entries[end] - entries[end - 1]) == 1)
            end++;
        s.runs[s.count++] = (run){entries[start], (uint8_t)(end - start),
                                  entries[end - 1] < entries[start], s.states};
        s.states *= end - start + 1;
    }
    return s;
}

static bool is_increasing(const run_search *s)
{
    unsigned before = 0;
    for (const run *r = s->runs; r < s->runs + s->count; r++) {
        if (r->left == 0)
            continue;
        if (r->first < before || (r->falls && r->left > 1))
            return false;
        before = r->first;
    }
    return true;
}

static outcome explore(run_search *s, uint64_t state)
{
    if (s->outcomes[state] != UNKNOWN)
        return s->outcomes[state];
    if (is_increasing(s))
        return LOST;
    outcome found = LOST;
    for (run *r = s->runs; r < s->runs + s->count && found == LOST; r++) {
        if (r->left == 0)
            continue;
        r->left--;
        if (explore(s, state - r->weight) == LOST)
            found = WON;
        r->left++;
    }
    s->outcomes[state] = (uint8_t)found;
    return found;
}

bool runs_can_answer(const pg_perm *position)
{
    return split_into_runs(position).states <= MOST_STATES;
}

pg_winner runs_winner(const pg_perm *position)
{
    run_search s = split_into_runs(position);
    CLEANUP(free_pointer) uint8_t *outcomes = s.outcomes = allocate((size_t)s.states, 1);
    return explore(&s, s.states - 1) == WON ? PG_ALICE : PG_BOB;
}

/* ---- As solvers --------------------------------------------------------------------------- */

static pg_status admit_case(const pg_batch *batch, const pg_perm *position, pg_error *error)
{
    if (!runs_can_answer(position))
        return PG_FAIL(error, PG_TOO_LARGE,
                       "found a case of size %u with %zu runs, expected fewer for the solver %s",
                       position->n, split_into_runs(position).count, batch->options->solver->name);
    return pg_poll(batch->options, error);
}

static pg_status solve_by_runs(const pg_batch *batch, pg_error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        PG_TRY(admit_case(batch, &batch->cases[i], error));
        batch->winners[i] = runs_winner(&batch->cases[i]);
    }
    return PG_OK;
}

static pg_status compare_moves(pg_context *automatic, const pg_perm *position, pg_winner *winner,
                               pg_error *error)
{
    uint64_t moves;
    PG_TRY(pg_winning_moves(automatic, position, &moves, error));
    *winner = moves != 0 ? PG_ALICE : PG_BOB;
    if (pg_perm_is_increasing(position))
        return PG_OK;

    uint64_t expected = 0;
    for (unsigned i = 0; i < position->n; i++) {
        const pg_perm child = pg_perm_delete(position, i);
        if (runs_winner(&child) == PG_BOB)
            expected |= UINT64_C(1) << i;
    }
    if (moves != expected)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "it got the moves 0x%" PRIx64
                       " from pg_winning_moves(), where runs finds 0x%" PRIx64,
                       moves, expected);
    unsigned best;
    PG_TRY(pg_best_move(automatic, position, &best, error));
    if (best >= position->n || (moves != 0 && !(moves >> best & 1)))
        return PG_FAIL(
            error, PG_BAD_INPUT,
            "it got the index %u from pg_best_move(), where the winning moves are 0x%" PRIx64, best,
            moves);
    return PG_OK;
}

static pg_status solve_by_moves(const pg_batch *batch, pg_error *error)
{
    pg_options options = *batch->options;
    options.solver = NULL;
    options.sibling = batch->context;
    CLEANUP(pg_context_destroy_pointer) pg_context *automatic = NULL;
    PG_TRY(pg_context_create(&options, &automatic, error));
    for (size_t i = 0; i < batch->count; i++) {
        PG_TRY(admit_case(batch, &batch->cases[i], error));
        const pg_status status =
            compare_moves(automatic, &batch->cases[i], &batch->winners[i], error);
        if (status == PG_BAD_INPUT) {
            CLEANUP(text_free) text row = {0};
            text_add_perm(&row, &batch->cases[i]);
            pg_error_prefix(error, "for %s ", row.bytes);
        }
        PG_TRY(status);
    }
    return PG_OK;
}

static const pg_kernel by_runs = {solve_by_runs};
static const pg_kernel by_moves = {solve_by_moves};

/* The costs are for the cases that verify makes for them. */
const pg_solver runs_solver = {
    "runs", "a search over the lengths of runs", PG_MAX_N, {100, 500, 1.15}, {&by_runs}};
const pg_solver moves_solver = {"moves",     "pg_winning_moves(), compared with runs",
                                PG_MAX_N,    {1000, 1000, 1.3},
                                {&by_moves}, .built_on = {"simd"}};
