/* Dividing cases among solvers by their stated costs, so that slow ones do not starve the fast. */
#ifndef PERMGAME_VERIFY_SHARES_H
#define PERMGAME_VERIFY_SHARES_H

#include "verify/plan/plan.h"

/* Ranks that differ by a multiple of this end in the same pattern of three. */
#define RANKS_CYCLE 6

/* The cases of one size in one segment. */
typedef struct demand {
    unsigned n;
    uint64_t count;
    uint64_t cycle;    /* a stride must be coprime to this, or it would meet only some families */
    double allowance;  /* nanoseconds that any solver may spend on them; INFINITY for no limit */
    bool repeats;      /* there is no end to them, so even a solver that is very slow gets some */
    bool any_may_lead; /* only the cheapest subject must see them all, even if it wraps others */
    bool has_few_runs; /* the solvers `runs` and `moves` get them too, if the plan has those */
} demand;

/* The cheapest for those cases, preferring one that wraps no other. NULL if none reaches n. */
const subject *leading_subject(const plan *p, unsigned n, uint64_t count);

/*
 * The leading subject sees every case, and so does the next solver unless it is far slower. The
 * others get as much time as those two, or the allowance if that is more. PG_TOO_LARGE if no
 * subject reaches the size.
 */
pg_status share_out(const plan *p, const demand *wanted, share *shared, pg_error *error);

/* Cases for a chunk of a few hundredths of a second. The shares must be settled. */
uint64_t chunk_size_for(const plan *p, const segment *s);

#endif
