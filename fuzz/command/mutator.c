#include "fuzz/command/mutator.h"

#include <string.h>

#include "game/perm.h"

/* A case costs about 2^n, in units in which starting a process costs as much as n = 12. */
#define START_COST 4096
#define LARGE_N 13
#define MOST_SAVED (100 * START_COST)

void mutator_add_lead(mutator *m, const pg_perm *perm)
{
    if (m->lead_count == MUTATOR_MAX_LEADS)
        memmove(m->leads, m->leads + 1, --m->lead_count * sizeof *m->leads);
    m->leads[m->lead_count++] = (lead){*perm, 0, 1};
}

static pg_perm follow_lead(mutator *m)
{
    lead *newest = &m->leads[m->lead_count - 1];
    pg_perm swapped = newest->perm;
    pg_perm_swap(&swapped, newest->first, newest->second);
    if (++newest->second == swapped.n) {
        newest->first++;
        newest->second = newest->first + 1;
    }
    if (newest->second == swapped.n)
        m->lead_count--;
    return swapped;
}

static pg_perm vary_a_case(const mutator *m, const games *from, pg_random *random)
{
    games_domain single = m->domain;
    single.max_cases = 1;
    games one = {.count = 1,
                 .cases = {from->cases[pg_random_below(random, (unsigned)from->count)]}};
    const pg_perm before = one.cases[0];
    while (pg_perm_equal(&one.cases[0], &before))
        games_change(&single, &one, random);
    return one.cases[0];
}

static games vary_the_sequence(const mutator *m, const games *picked, pg_random *random)
{
    games longer = *picked;
    while (longer.count < m->domain.max_cases &&
           (longer.count == 1 || pg_random_below(random, 2))) {
        const pg_perm added = vary_a_case(m, &longer, random);
        longer.cases[longer.count++] = added;
    }
    games_change(&m->domain, &longer, random);
    return longer;
}

static games choose(mutator *m, const games *picked, pg_random *random)
{
    const bool affords_lead =
        m->lead_count > 0 && (m->large_debt <= 0 || m->leads[m->lead_count - 1].perm.n < LARGE_N);
    if (affords_lead && pg_random_below(random, 4) > 0)
        return (games){.count = 1, .cases = {follow_lead(m)}};
    if (pg_random_below(random, 4) == 0)
        return vary_the_sequence(m, picked, random);
    return (games){.count = 1, .cases = {vary_a_case(m, picked, random)}};
}

games mutator_next(mutator *m, const games *picked, pg_random *random)
{
    games next = choose(m, picked, random);
    int64_t cost = START_COST;
    bool large = false;
    for (pg_perm *perm = next.cases; perm < next.cases + next.count; perm++) {
        if (perm->n >= LARGE_N && m->large_debt > 0) {
            const unsigned n = m->domain.min_n + pg_random_below(random, LARGE_N - m->domain.min_n);
            while (perm->n > n)
                *perm = pg_perm_delete(perm, pg_random_below(random, perm->n));
        }
        cost += INT64_C(1) << perm->n;
        large |= perm->n >= LARGE_N;
    }
    /*
     * Unused budget is capped, so that large cases never get a long stretch of the time to
     * themselves.
     */
    m->large_debt += large ? cost : m->large_debt > -MOST_SAVED ? -cost : 0;
    return next;
}
