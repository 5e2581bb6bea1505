/* Small steps from one sequence of cases to another: changes that mean something in the game. */
#include <string.h>

#include "fuzz/games.h"
#include "game/perm.h"
#include "game/shapes.h"

typedef struct subject {
    const games_domain *domain;
    games *played;
    pg_perm *perm; /* one of the cases */
    pg_random *random;
} subject;

/* Leaves the cases within the sizes of the domain, and may leave them as they were. */
typedef void mutation(const subject *s);

static unsigned any_index(const subject *s)
{
    return pg_random_below(s->random, s->perm->n);
}

static unsigned any_size(const subject *s)
{
    return s->domain->min_n + pg_random_below(s->random, s->domain->max_n - s->domain->min_n + 1);
}

static void turn_knob(const subject *s)
{
    const unsigned knob = pg_random_below(s->random, GAMES_KNOBS);
    s->played->knobs[knob] = (uint8_t)pg_random_next(s->random);
}

static void swap_entries(const subject *s)
{
    const unsigned first = any_index(s);
    pg_perm_swap(s->perm, first, any_index(s));
}

/* Adds or removes exactly one inversion. */
static void swap_neighbours(const subject *s)
{
    const unsigned index = any_index(s);
    if (index > 0)
        pg_perm_swap(s->perm, index - 1, index);
}

static void reverse_stretch(const subject *s)
{
    const unsigned from = any_index(s);
    pg_perm_reverse(s->perm, from, from + 1 + pg_random_below(s->random, s->perm->n - from));
}

static void invert(const subject *s)
{
    *s->perm = pg_perm_inverse(s->perm);
}

/* A move of the game. */
static void delete_entry(const subject *s)
{
    if (s->perm->n > s->domain->min_n)
        *s->perm = pg_perm_delete(s->perm, any_index(s));
}

/* A move taken back. */
static void insert_entry(const subject *s)
{
    pg_perm *perm = s->perm;
    if (perm->n == s->domain->max_n)
        return;
    perm->n++;
    const unsigned index = any_index(s);
    const unsigned value = any_index(s) + 1;
    memmove(perm->entries + index + 1, perm->entries + index, perm->n - 1 - index);
    for (unsigned i = 0; i < perm->n; i++)
        if (perm->entries[i] >= value)
            perm->entries[i]++;
    perm->entries[index] = (uint8_t)value;
}

static void draw_from_family(const subject *s)
{
    pg_draw draw = {pg_family_at(pg_random_below(s->random, (unsigned)pg_family_count()))};
    draw.n = any_size(s);
    draw.seed = pg_random_next(s->random);
    pg_perm drawn;
    if (pg_generate(NULL, &draw, &drawn, NULL) == PG_OK)
        *s->perm = drawn;
}

static void draw_extreme(const subject *s)
{
    const unsigned n = any_size(s);
    if (n >= 2)
        *s->perm = pg_extreme(n, pg_random_below(s->random, PG_EXTREME_COUNT));
}

/* Later steps make the twins differ a little, which is what confuses a cache. */
static void repeat_case(const subject *s)
{
    if (s->played->count < s->domain->max_cases)
        s->played->cases[s->played->count++] = *s->perm;
}

static void drop_case(const subject *s)
{
    if (s->played->count == 1)
        return;
    const pg_perm *last = &s->played->cases[--s->played->count];
    memmove(s->perm, s->perm + 1, (size_t)(last - s->perm) * sizeof *last);
}

static mutation *const mutations[] = {
    turn_knob,    swap_entries,     swap_neighbours, reverse_stretch, invert,    delete_entry,
    insert_entry, draw_from_family, draw_extreme,    repeat_case,     drop_case,
};

static void apply(mutation *step, const games_domain *domain, games *played, pg_random *random)
{
    pg_perm *perm = &played->cases[pg_random_below(random, (unsigned)played->count)];
    step(&(subject){domain, played, perm, random});
}

size_t games_mutate(const games_domain *domain, uint8_t *data, size_t size, size_t max_size,
                    unsigned seed)
{
    pg_random random = {seed};
    games played = games_decode(domain, (span){data, size});

    /* An engine that is minimising allows less room than the input takes. */
    while (size >= max_size && pg_random_below(&random, 3) > 0)
        apply(pg_random_below(&random, 2) ? delete_entry : drop_case, domain, &played, &random);
    do
        apply(mutations[pg_random_below(&random, PG_COUNT(mutations))], domain, &played, &random);
    while (pg_random_below(&random, 2));
    return games_encode(&played, data, max_size);
}
