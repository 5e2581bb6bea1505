/*
 * bitmask: what most contestants write. A state is the set of positions that remain.
 *
 *     win(S) = S is not increasing, and not win(S - v) for some v in S
 *
 * Top-down, stopping at the first winning move, with a byte for each of the 2^n sets.
 */
#include <string.h>

#include "solvers/solver.h"

/* The search polls at the sets that have none of these positions. */
#define POLLED_BITS PG_CAPACITY(0xffffU, 0xfU)

typedef enum verdict {
    UNKNOWN,
    LOST,
    WON,
} verdict;

typedef struct subset_search {
    const uint8_t *entries;
    uint8_t *known;
    const pg_options *options;
    bool abandoned;
} subset_search;

static bool ascends(const uint8_t *entries, uint32_t set)
{
    for (uint8_t last = 0; set != 0; set &= set - 1) {
        const uint8_t entry = entries[__builtin_ctz(set)];
        if (entry < last)
            return false;
        last = entry;
    }
    return true;
}

static verdict explore(subset_search *s, uint32_t set)
{
    if (s->known[set] != UNKNOWN)
        return s->known[set];
    if ((set & POLLED_BITS) == 0 && pg_poll(s->options, NULL) != PG_OK)
        s->abandoned = true;

    verdict found = LOST;
    if (!s->abandoned && !ascends(s->entries, set))
        for (uint32_t moves = set; moves != 0 && found == LOST; moves &= moves - 1)
            if (explore(s, set ^ (moves & -moves)) == LOST)
                found = WON;
    s->known[set] = (uint8_t)found;
    return found;
}

static uint64_t scratch_size(unsigned n)
{
    return UINT64_C(1) << n;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    const uint32_t all = (UINT32_C(1) << batch->n) - 1;
    for (size_t i = 0; i < batch->count; i++) {
        subset_search s = {batch->cases[i].entries, batch->scratch, batch->options};
        memset(s.known, UNKNOWN, (size_t)all + 1);
        batch->winners[i] = explore(&s, all) == WON ? PG_ALICE : PG_BOB;
        if (s.abandoned)
            return PG_FAIL(error, PG_INTERRUPTED, "interrupted");
    }
    return PG_OK;
}

const pg_kernel pg_bitmask = {solve, scratch_size};
