/* No two draws share an expression here: C leaves their order open, and output must not vary. */
#include "game/shapes.h"

#include "game/perm.h"

static void shuffle(pg_perm *perm, unsigned from, unsigned to, pg_random *random)
{
    for (; from + 1 < to; from++)
        pg_perm_swap(perm, from, from + pg_random_below(random, to - from));
}

/* Moves the entries from `middle` to `to` in front of those from `from` to `middle`. */
static void rotate(pg_perm *perm, unsigned from, unsigned middle, unsigned to)
{
    pg_perm_reverse(perm, from, middle);
    pg_perm_reverse(perm, middle, to);
    pg_perm_reverse(perm, from, to);
}

void pg_shape_uniform(pg_perm *perm, pg_random *random)
{
    shuffle(perm, 0, perm->n, random);
}

void pg_shape_nearly_sorted(pg_perm *perm, pg_random *random)
{
    for (unsigned slips = 1 + pg_random_below(random, 2 + perm->n / 8U); slips > 0; slips--) {
        const unsigned from = pg_random_below(random, perm->n - 1U);
        const unsigned last = from + 1 + pg_random_below(random, perm->n - 1U - from);
        const unsigned kind = pg_random_below(random, 4);
        if (kind < 2)
            pg_perm_swap(perm, from, kind ? last : from + 1);
        else
            rotate(perm, from, kind == 2 ? last : from + 1, last + 1);
    }
}

void pg_shape_nearly_reversed(pg_perm *perm, pg_random *random)
{
    if (pg_random_below(random, 16) != 0)
        pg_shape_nearly_sorted(perm, random);
    pg_perm_reverse(perm, 0, perm->n);
}

/* Deals the values at random to two to four runs, each of which rises or falls. */
void pg_shape_long_runs(pg_perm *perm, pg_random *random)
{
    const unsigned runs = 2 + pg_random_below(random, 3);
    unsigned run_of[PG_MAX_N] = {0};
    for (unsigned i = 0; i < perm->n; i++)
        run_of[i] = pg_random_below(random, runs);
    unsigned end = 0;
    for (unsigned run = 0; run < runs; run++) {
        const unsigned start = end;
        for (unsigned i = 0; i < perm->n; i++)
            if (run_of[i] == run)
                perm->entries[end++] = (uint8_t)(i + 1);
        if (pg_random_below(random, 2))
            pg_perm_reverse(perm, start, end);
    }
}

void pg_shape_layered(pg_perm *perm, pg_random *random)
{
    const unsigned longest = 2 + pg_random_below(random, perm->n - 1U);
    for (unsigned start = 0, end; start < perm->n; start = end) {
        end = start + 1 + pg_random_below(random, longest);
        if (end > perm->n)
            end = perm->n;
        pg_perm_reverse(perm, start, end);
    }
}

/* Some of the values go, in order, to some of the places, and the rest to the others. */
void pg_shape_two_increasing(pg_perm *perm, pg_random *random)
{
    pg_perm values = *perm;
    pg_perm places = *perm;
    shuffle(&values, 0, perm->n, random);
    shuffle(&places, 0, perm->n, random);
    const unsigned chosen = 1 + pg_random_below(random, perm->n - 1U);
    unsigned next[2] = {0, 0};
    for (unsigned i = 0; i < perm->n; i++) {
        const bool side = places.entries[i] <= chosen;
        while ((values.entries[next[side]] <= chosen) != side)
            next[side]++;
        perm->entries[i] = (uint8_t)++next[side];
    }
}

void pg_shape_two_decreasing(pg_perm *perm, pg_random *random)
{
    pg_shape_two_increasing(perm, random);
    pg_perm_reverse(perm, 0, perm->n);
}

static void separate(pg_perm *perm, unsigned from, unsigned to, pg_random *random)
{
    if (to - from < 2)
        return;
    const unsigned middle = from + 1 + pg_random_below(random, to - from - 1);
    separate(perm, from, middle, random);
    separate(perm, middle, to, random);
    if (pg_random_below(random, 2))
        rotate(perm, from, middle, to);
}

void pg_shape_separable(pg_perm *perm, pg_random *random)
{
    separate(perm, 0, perm->n, random);
}

void pg_shape_padded(pg_perm *perm, pg_random *random)
{
    const unsigned length = 2 + pg_random_below(random, perm->n - 1U);
    const unsigned from = pg_random_below(random, perm->n - length + 1);
    shuffle(perm, from, from + length, random);
}

/* 2 4 6 1 3 5 */
static void deal_evens_first(pg_perm *perm)
{
    const unsigned half = perm->n / 2U;
    for (unsigned i = 0; i < perm->n; i++)
        perm->entries[i] = (uint8_t)(i < half ? 2 * i + 2 : 2 * (i - half) + 1);
}

/* 6 1 5 2 4 3 */
static void zigzag(pg_perm *perm)
{
    for (unsigned i = 0; i < perm->n; i++)
        perm->entries[i] = (uint8_t)(i % 2 ? i / 2 + 1 : perm->n - i / 2);
}

/* Seven shapes, then each of them reversed; the reverse of increasing comes first. */
pg_perm pg_extreme(unsigned n, unsigned which)
{
    pg_perm perm = pg_perm_identity(n);
    if (n < 2)
        return perm;
    switch (which / 2) {
    case 0: /* 6 5 4 3 2 1, and 6 2 3 4 5 1 in place of its reverse */
        if (which == 0)
            pg_perm_reverse(&perm, 0, n);
        else
            pg_perm_swap(&perm, 0, n - 1);
        return perm;
    case 1: /* 2 1 3 4 5 6 */
        pg_perm_swap(&perm, 0, 1);
        break;
    case 2: /* 1 2 3 4 6 5 */
        pg_perm_swap(&perm, n - 2, n - 1);
        break;
    case 3: /* 2 3 4 5 6 1 */
        rotate(&perm, 0, 1, n);
        break;
    case 4: /* 2 1 4 3 6 5 */
        for (unsigned i = 0; i + 1 < n; i += 2)
            pg_perm_swap(&perm, i, i + 1);
        break;
    case 5:
        deal_evens_first(&perm);
        break;
    default:
        zigzag(&perm);
    }
    if (which % 2 && n > 2)
        pg_perm_reverse(&perm, 0, n);
    return perm;
}
