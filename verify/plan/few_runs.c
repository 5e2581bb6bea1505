#include "verify/plan/few_runs.h"

#include "game/perm.h"
#include "game/random.h"
#include "subject/runs.h"

#define FEWEST_RUNS 4
#define MOST_RUNS 8
#define LONG_RUNS 2
#define ATTEMPTS 64

/* A short random permutation, with a few of its entries grown into runs. */
static pg_perm draw_runs(unsigned n, pg_random *random)
{
    const unsigned wanted = FEWEST_RUNS + pg_random_below(random, MOST_RUNS - FEWEST_RUNS + 1);
    pg_perm order;
    pg_generate(NULL, &(pg_draw){NULL, wanted < n ? wanted : n, pg_random_next(random)}, &order,
                NULL);
    unsigned added[MOST_RUNS] = {0};
    for (unsigned i = 1, spare = n - order.n; i <= LONG_RUNS; i++) {
        const unsigned part = i < LONG_RUNS ? pg_random_below(random, spare + 1) : spare;
        added[pg_random_below(random, order.n)] += part;
        spare -= part;
    }

    pg_perm position = {0};
    for (unsigned i = 0; i < order.n; i++) {
        unsigned value = order.entries[i];
        for (unsigned other = 0; other < order.n; other++)
            value += order.entries[other] < order.entries[i] ? added[other] : 0;
        const unsigned start = position.n;
        while (position.n <= start + added[i])
            position.entries[position.n++] = (uint8_t)value++;
        if (pg_random_below(random, 4) == 0)
            pg_perm_reverse(&position, start, position.n);
    }
    return position;
}

/* Whether the winner would change if a solver's mask were too short for the last entry. */
static bool depends_on_last(const pg_perm *position, pg_winner winner)
{
    const pg_perm rest = pg_perm_delete(position, position->n - 1U);
    const pg_perm changed = pg_perm_pad(&rest, 0, 1);
    return runs_winner(&changed) != winner;
}

pg_perm few_runs_draw(const few_runs *draw)
{
    const unsigned core_n = draw->core_n < draw->n ? draw->core_n : draw->n;
    const pg_winner wanted = draw->turn % 2 ? PG_ALICE : PG_BOB;
    pg_random random = {pg_hash(pg_hash(draw->seed, draw->n), draw->turn)};
    for (unsigned attempt = 1;; attempt++) {
        const pg_perm core = draw_runs(core_n, &random);
        const pg_perm position = pg_perm_pad(&core, draw->n - core_n, 0);
        if (core_n < FEWEST_RUNS || attempt == ATTEMPTS ||
            (runs_winner(&position) == wanted && depends_on_last(&position, wanted)))
            return position;
    }
}
