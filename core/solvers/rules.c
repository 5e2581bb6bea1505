/*
 * rules: the statement as code.
 *
 *     wins(list) = list is not increasing, and some deletion leaves a list that does not win
 *
 * Nothing is remembered, so a case can take n! steps. Needs no memory.
 */
#include "solvers/solver.h"

static bool is_increasing(const uint8_t *list, unsigned length)
{
    for (unsigned i = 1; i < length; i++)
        if (list[i - 1] > list[i])
            return false;
    return true;
}

static bool mover_wins(const uint8_t *list, unsigned length)
{
    if (is_increasing(list, length))
        return false;
    for (unsigned deleted = 0; deleted < length; deleted++) {
        uint8_t rest[PG_MAX_N];
        unsigned kept = 0;
        for (unsigned i = 0; i < length; i++)
            if (i != deleted)
                rest[kept++] = list[i];
        if (!mover_wins(rest, kept))
            return true;
    }
    return false;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        PG_TRY(pg_poll(batch->options, error));
        batch->winners[i] = mover_wins(batch->cases[i].entries, batch->n) ? PG_ALICE : PG_BOB;
    }
    return PG_OK;
}

const pg_kernel pg_rules = {solve};
