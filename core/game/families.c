/* The table of input families. Users keep seeds, so what a draw gives must never change. */
#include <string.h>

#include "game/perm.h"
#include "game/shapes.h"
#include "system/error.h"

/* Larger balanced cases are padded: past this size, drawing until the winner fits is slow. */
#define BALANCED_CORE_N 16

/* So that a wrong solver cannot hang the generator. A right one needs a few attempts. */
#define BALANCED_ATTEMPTS 1000

typedef struct drawing {
    pg_context *context;
    const pg_draw *draw;
    pg_random random;
} drawing;

typedef pg_status recipe(drawing *from, pg_perm *perm, pg_error *error);

struct pg_family {
    const char *name;
    const char *description;
    unsigned min_n;
    pg_shape *shape;
    recipe *special; /* for a family that is more than a shape */
};

static pg_perm draw_shape(pg_shape *shape, unsigned n, pg_random *random)
{
    pg_perm perm = pg_perm_identity(n);
    while (n > 1 && pg_perm_is_increasing(&perm))
        shape(&perm, random);
    return perm;
}

/* A coin picks the winner. Padding with an even number of entries keeps that winner. */
static pg_status draw_balanced(drawing *from, pg_perm *perm, pg_error *error)
{
    if (!from->context)
        return PG_FAIL(error, PG_BAD_INPUT, "the family balanced needs a context");
    const unsigned n = from->draw->n;
    const unsigned core_n = n <= BALANCED_CORE_N ? n : BALANCED_CORE_N - n % 2;
    const pg_winner wanted = pg_random_below(&from->random, 2) ? PG_ALICE : PG_BOB;
    pg_perm core;
    pg_winner winner;
    unsigned attempts = 0;
    do {
        core = draw_shape(pg_shape_uniform, core_n, &from->random);
        PG_TRY(pg_solve(from->context, &core, &winner, error));
    } while (winner != wanted && ++attempts < BALANCED_ATTEMPTS);
    const unsigned before = pg_random_below(&from->random, n - core_n + 1);
    *perm = pg_perm_pad(&core, before, n - core_n - before);
    return PG_OK;
}

static pg_status draw_extreme(drawing *from, pg_perm *perm, pg_error *error)
{
    (void)error;
    *perm = pg_extreme(from->draw->n, (unsigned)(from->draw->index % PG_EXTREME_COUNT));
    return PG_OK;
}

static const pg_family families[] = {
    {"uniform", "every permutation equally likely", 1, pg_shape_uniform},
    {"nearly-sorted", "increasing, but for a few slips", 1, pg_shape_nearly_sorted},
    {"nearly-reversed", "decreasing, but for a few slips", 1, pg_shape_nearly_reversed},
    {"long-runs", "two to four runs, each rising or falling", 1, pg_shape_long_runs},
    {"layered", "falling blocks in rising order", 1, pg_shape_layered},
    {"no-decreasing-triple", "two increasing sequences, merged", 1, pg_shape_two_increasing},
    {"no-increasing-triple", "two decreasing sequences, merged", 1, pg_shape_two_decreasing},
    {"separable", "nested blocks, each pair in order or swapped", 1, pg_shape_separable},
    {"padded", "a shuffled stretch between sorted ends", 1, pg_shape_padded},
    {"balanced", "won by Alice and by Bob equally often", 3, NULL, draw_balanced},
    {"extreme", "corner cases in turn: reversed, one swap, zigzag", 1, NULL, draw_extreme},
};

size_t pg_family_count(void)
{
    return PG_COUNT(families);
}

const pg_family *pg_family_at(size_t index)
{
    return index < PG_COUNT(families) ? &families[index] : NULL;
}

const pg_family *pg_family_find(const char *name)
{
    for (size_t i = 0; i < PG_COUNT(families); i++)
        if (strcmp(families[i].name, name) == 0)
            return &families[i];
    return NULL;
}

const char *pg_family_name(const pg_family *family)
{
    return family->name;
}

const char *pg_family_description(const pg_family *family)
{
    return family->description;
}

unsigned pg_family_min_n(const pg_family *family)
{
    return family->min_n;
}

pg_status pg_generate(pg_context *context, const pg_draw *draw, pg_perm *perm, pg_error *error)
{
    const pg_family *family = draw->family ? draw->family : &families[0];
    PG_TRY(pg_size_validate(draw->n, error));
    if (draw->n < family->min_n)
        return PG_FAIL(error, PG_BAD_INPUT, "found n = %u, expected at least %u for the family %s",
                       draw->n, family->min_n, family->name);
    drawing from = {context, draw, {pg_hash(pg_hash(draw->seed, draw->n), draw->index)}};
    if (family->special)
        return family->special(&from, perm, error);
    *perm = draw_shape(family->shape, draw->n, &from.random);
    return PG_OK;
}
