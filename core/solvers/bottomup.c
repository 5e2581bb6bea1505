/*
 * bottomup: the baseline of every speed ratio. Plain, but never slow.
 *
 *     lose(S) = S is increasing, or no v in S has lose(S - v)
 *
 * Visits the 2^n sets of positions in numerical order, a byte each, and stops at a set's first
 * losing child. A set is increasing when its first two entries are, and so is all but its first.
 */
#include "solvers/solver.h"

#define POLL_EVERY PG_CAPACITY(UINT64_C(1) << 22, UINT64_C(64))

enum {
    WINNING,
    LOSING,
    INCREASING, /* and so losing */
};

static inline uint8_t evaluate(const uint8_t *entries, const uint8_t *states, uint64_t set)
{
    /* The first child settles it if it loses, and only then can the set be increasing. */
    const uint64_t rest = set & (set - 1);
    if (states[rest] != WINNING) {
        const bool increasing =
            states[rest] == INCREASING &&
            (rest == 0 || entries[__builtin_ctzll(set)] < entries[__builtin_ctzll(rest)]);
        return increasing ? INCREASING : WINNING;
    }
    for (uint64_t moves = rest; moves != 0;) {
        const uint64_t later = moves & (moves - 1);
        if (states[set ^ moves ^ later] != WINNING)
            return WINNING;
        moves = later;
    }
    return LOSING;
}

static uint64_t scratch_size(unsigned n)
{
    return UINT64_C(1) << n;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    const uint64_t sets = UINT64_C(1) << batch->n;
    uint8_t *states = batch->scratch;
    states[0] = states[1] = INCREASING;
    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *entries = batch->cases[i].entries;
        for (uint64_t set = 2; set < sets;) {
            PG_TRY(pg_poll(batch->options, error));
            const uint64_t end = sets - set > POLL_EVERY ? set + POLL_EVERY : sets;
            /* Even and odd sets branch differently, and are predicted better apart. */
            for (; set < end; set += 2) {
                states[set] = evaluate(entries, states, set);
                states[set + 1] = evaluate(entries, states, set + 1);
            }
        }
        batch->winners[i] = states[sets - 1] == WINNING ? PG_ALICE : PG_BOB;
    }
    return PG_OK;
}

const pg_kernel pg_bottomup = {solve, scratch_size};
