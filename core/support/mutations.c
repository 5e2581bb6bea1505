#include "support/mutations.h"

#include <string.h>

#include "game/perm.h"
#include "game/shapes.h"

static unsigned any_index(const case_edit *e)
{
    return pg_random_below(e->random, e->perm->n);
}

static unsigned any_size(const case_edit *e)
{
    return e->min_n + pg_random_below(e->random, e->max_n - e->min_n + 1);
}

void case_swap_entries(const case_edit *e)
{
    const unsigned first = any_index(e);
    pg_perm_swap(e->perm, first, any_index(e));
}

/* Adds or removes exactly one inversion. */
static void swap_neighbours(const case_edit *e)
{
    const unsigned index = any_index(e);
    if (index > 0)
        pg_perm_swap(e->perm, index - 1, index);
}

static void reverse_stretch(const case_edit *e)
{
    const unsigned from = any_index(e);
    pg_perm_reverse(e->perm, from, from + 1 + pg_random_below(e->random, e->perm->n - from));
}

static void invert(const case_edit *e)
{
    *e->perm = pg_perm_inverse(e->perm);
}

/* A move of the game. */
void case_delete_entry(const case_edit *e)
{
    if (e->perm->n > e->min_n)
        *e->perm = pg_perm_delete(e->perm, any_index(e));
}

/* A move taken back. */
static void insert_entry(const case_edit *e)
{
    pg_perm *perm = e->perm;
    if (perm->n == e->max_n)
        return;
    perm->n++;
    const unsigned index = any_index(e);
    const unsigned value = any_index(e) + 1;
    memmove(perm->entries + index + 1, perm->entries + index, perm->n - 1 - index);
    for (unsigned i = 0; i < perm->n; i++)
        if (perm->entries[i] >= value)
            perm->entries[i]++;
    perm->entries[index] = (uint8_t)value;
}

static void draw_from_family(const case_edit *e)
{
    pg_draw draw = {pg_family_at(pg_random_below(e->random, (unsigned)pg_family_count()))};
    draw.n = any_size(e);
    draw.seed = pg_random_next(e->random);
    pg_perm drawn;
    if (pg_generate(NULL, &draw, &drawn, NULL) == PG_OK)
        *e->perm = drawn;
}

static void draw_extreme(const case_edit *e)
{
    const unsigned n = any_size(e);
    if (n >= 2)
        *e->perm = pg_extreme(n, pg_random_below(e->random, PG_EXTREME_COUNT));
}

case_mutation *const case_mutations[CASE_MUTATIONS] = {
    case_swap_entries, swap_neighbours, reverse_stretch,  invert,
    case_delete_entry, insert_entry,    draw_from_family, draw_extreme,
};
