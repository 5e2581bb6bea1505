#include "fuzz/games.h"

#include <string.h>

#include "game/perm.h"
#include "game/shapes.h"

static pg_perm pattern_of(const uint8_t *keys, unsigned n)
{
    pg_perm perm = {.n = (uint8_t)n};
    for (unsigned i = 0; i < n; i++) {
        unsigned value = 1;
        for (unsigned j = 0; j < n; j++)
            value += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
        perm.entries[i] = (uint8_t)value;
    }
    return perm;
}

static pg_perm take_case(const games_domain *domain, span *input)
{
    const unsigned sizes = domain->max_n - domain->min_n + 1;
    unsigned n = domain->min_n + (uint8_t)(take_byte(input) - domain->min_n) % sizes;
    if (n > input->size)
        n = input->size > domain->min_n ? (unsigned)input->size : domain->min_n;
    uint8_t keys[PG_MAX_N];
    for (unsigned i = 0; i < n; i++)
        keys[i] = take_byte(input);
    pg_perm perm = pattern_of(keys, n);
    if (domain->legal_only && pg_perm_is_increasing(&perm))
        pg_perm_swap(&perm, 0, 1);
    return perm;
}

games games_decode(const games_domain *domain, span input)
{
    games played = {0};
    for (size_t i = 0; i < GAMES_KNOBS; i++)
        played.knobs[i] = take_byte(&input);
    do
        played.cases[played.count++] = take_case(domain, &input);
    while (input.size > 0 && played.count < domain->max_cases);
    return played;
}

size_t games_encode(const games *played, uint8_t *data, size_t capacity)
{
    uint8_t whole[GAMES_KNOBS + sizeof played->cases];
    size_t size = GAMES_KNOBS;
    memcpy(whole, played->knobs, GAMES_KNOBS);
    for (const pg_perm *perm = played->cases; perm < played->cases + played->count; perm++) {
        whole[size++] = perm->n;
        memcpy(whole + size, perm->entries, perm->n);
        size += perm->n;
    }
    size = size < capacity ? size : capacity;
    memcpy(data, whole, size);
    return size;
}

/* ---- Mutations ------------------------------------------------------------------------------- */

typedef struct edit {
    const games_domain *domain;
    games *played;
    pg_perm *perm; /* one of the cases */
    pg_random *random;
} edit;

/* Leaves the cases within the sizes of the domain, and may leave them as they were. */
typedef void mutation(const edit *e);

static unsigned any_index(const edit *e)
{
    return pg_random_below(e->random, e->perm->n);
}

static unsigned any_size(const edit *e)
{
    return e->domain->min_n + pg_random_below(e->random, e->domain->max_n - e->domain->min_n + 1);
}

static void turn_knob(const edit *e)
{
    const unsigned knob = pg_random_below(e->random, GAMES_KNOBS);
    e->played->knobs[knob] = (uint8_t)pg_random_next(e->random);
}

static void swap_entries(const edit *e)
{
    const unsigned first = any_index(e);
    pg_perm_swap(e->perm, first, any_index(e));
}

/* Adds or removes exactly one inversion. */
static void swap_neighbours(const edit *e)
{
    const unsigned index = any_index(e);
    if (index > 0)
        pg_perm_swap(e->perm, index - 1, index);
}

static void reverse_stretch(const edit *e)
{
    const unsigned from = any_index(e);
    pg_perm_reverse(e->perm, from, from + 1 + pg_random_below(e->random, e->perm->n - from));
}

static void invert(const edit *e)
{
    *e->perm = pg_perm_inverse(e->perm);
}

/* A move of the game. */
static void delete_entry(const edit *e)
{
    if (e->perm->n > e->domain->min_n)
        *e->perm = pg_perm_delete(e->perm, any_index(e));
}

/* A move taken back. */
static void insert_entry(const edit *e)
{
    pg_perm *perm = e->perm;
    if (perm->n == e->domain->max_n)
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

static void draw_from_family(const edit *e)
{
    pg_draw draw = {pg_family_at(pg_random_below(e->random, (unsigned)pg_family_count()))};
    draw.n = any_size(e);
    draw.seed = pg_random_next(e->random);
    pg_perm drawn;
    if (pg_generate(NULL, &draw, &drawn, NULL) == PG_OK)
        *e->perm = drawn;
}

static void draw_extreme(const edit *e)
{
    const unsigned n = any_size(e);
    if (n >= 2)
        *e->perm = pg_extreme(n, pg_random_below(e->random, PG_EXTREME_COUNT));
}

/* Later steps make the two copies differ a little, which is what confuses a cache. */
static void repeat_case(const edit *e)
{
    if (e->played->count < e->domain->max_cases)
        e->played->cases[e->played->count++] = *e->perm;
}

static void drop_case(const edit *e)
{
    if (e->played->count == 1)
        return;
    const pg_perm *last = &e->played->cases[--e->played->count];
    memmove(e->perm, e->perm + 1, (size_t)(last - e->perm) * sizeof *last);
}

static mutation *const mutations[] = {
    turn_knob,    swap_entries,     swap_neighbours, reverse_stretch, invert,    delete_entry,
    insert_entry, draw_from_family, draw_extreme,    repeat_case,     drop_case,
};

static void apply(mutation *step, const games_domain *domain, games *played, pg_random *random)
{
    pg_perm *perm = &played->cases[pg_random_below(random, (unsigned)played->count)];
    step(&(edit){domain, played, perm, random});
}

void games_change(const games_domain *domain, games *played, pg_random *random)
{
    do
        apply(mutations[pg_random_below(random, PG_COUNT(mutations))], domain, played, random);
    while (pg_random_below(random, 2));
}

size_t games_mutate(const games_domain *domain, uint8_t *data, size_t size, size_t max_size,
                    unsigned seed)
{
    pg_random random = {seed};
    games played = games_decode(domain, (span){data, size});

    /* An engine that is minimising allows less room than the input takes. */
    while (size >= max_size && pg_random_below(&random, 3) > 0)
        apply(pg_random_below(&random, 2) ? delete_entry : drop_case, domain, &played, &random);
    games_change(domain, &played, &random);
    return games_encode(&played, data, max_size);
}
