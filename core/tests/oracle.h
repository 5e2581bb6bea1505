/* The winner by the definition, written apart from every solver, for tests to compare with. */
#ifndef PERMGAME_TESTS_ORACLE_H
#define PERMGAME_TESTS_ORACLE_H

#include <stdatomic.h>

#include "tests/unit.h"

/* Takes 2^n bytes, and n * 2^n steps. */
static inline pg_winner oracle(const pg_perm *perm)
{
    const size_t sets = (size_t)1 << perm->n;
    bool *wins = calloc(sets, sizeof *wins);
    if (!wins)
        abort();
    for (size_t set = 1; set < sets; set++) {
        bool sorted = true;
        bool has_losing_child = false;
        for (unsigned i = 0, last = 0; i < perm->n; i++) {
            if (set >> i & 1) {
                sorted &= perm->entries[i] > last;
                last = perm->entries[i];
                has_losing_child |= !wins[set ^ (size_t)1 << i];
            }
        }
        wins[set] = !sorted && has_losing_child;
    }
    const pg_winner winner = wins[sets - 1] ? PG_ALICE : PG_BOB;
    free(wins);
    return winner;
}

static inline pg_context *context_with(pg_options options)
{
    pg_context *context;
    assert_ok(pg_context_create(&options, &context, NULL));
    return context;
}

/* For should_stop, with an atomic_int. */
static inline bool stop_at_zero(void *polls_left)
{
    return atomic_fetch_sub((atomic_int *)polls_left, 1) <= 0;
}

/* For should_stop, with an atomic_uint. */
static inline bool count_poll(void *polls)
{
    ++*(atomic_uint *)polls;
    return false;
}

/* The families take turns. */
static inline pg_perm drawn(pg_context *context, unsigned n, uint64_t index)
{
    const pg_family *family = pg_family_at((size_t)(index % pg_family_count()));
    const pg_draw draw = {n < pg_family_min_n(family) ? NULL : family, n, 7, index};
    pg_perm perm;
    assert_ok(pg_generate(context, &draw, &perm, NULL));
    return perm;
}

#endif
