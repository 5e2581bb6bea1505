#include "fuzz/games.h"

#include <string.h>

#include "game/perm.h"
#include "support/mutations.h"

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

static case_edit edit_any_case(const games_domain *domain, games *played, pg_random *random)
{
    pg_perm *perm = &played->cases[pg_random_below(random, (unsigned)played->count)];
    return (case_edit){perm, domain->min_n, domain->max_n, random};
}

static void turn_knob(games *played, pg_random *random)
{
    const unsigned knob = pg_random_below(random, GAMES_KNOBS);
    played->knobs[knob] = (uint8_t)pg_random_next(random);
}

static void drop_case(games *played, pg_perm *perm)
{
    if (played->count == 1)
        return;
    const pg_perm *last = &played->cases[--played->count];
    memmove(perm, perm + 1, (size_t)(last - perm) * sizeof *last);
}

enum {
    TURN_KNOB,
    FIRST_CASE_MUTATION,
    /* Later steps make the two copies differ a little, which is what confuses a cache. */
    REPEAT_CASE = FIRST_CASE_MUTATION + CASE_MUTATIONS,
    DROP_CASE,
    CHANGES,
};

void games_change(const games_domain *domain, games *played, pg_random *random)
{
    do {
        const unsigned change = pg_random_below(random, CHANGES);
        const case_edit e = edit_any_case(domain, played, random);
        if (change == TURN_KNOB)
            turn_knob(played, random);
        else if (change < REPEAT_CASE)
            case_mutations[change - FIRST_CASE_MUTATION](&e);
        else if (change == DROP_CASE)
            drop_case(played, e.perm);
        else if (played->count < domain->max_cases)
            played->cases[played->count++] = *e.perm;
    } while (pg_random_below(random, 2));
}

size_t games_mutate(const games_domain *domain, uint8_t *data, size_t size, size_t max_size,
                    unsigned seed)
{
    pg_random random = {seed};
    games played = games_decode(domain, (span){data, size});

    /* An engine that is minimising allows less room than the input takes. */
    while (size >= max_size && pg_random_below(&random, 3) > 0) {
        const bool keeps_case = pg_random_below(&random, 2);
        const case_edit e = edit_any_case(domain, &played, &random);
        if (keeps_case)
            case_delete_entry(&e);
        else
            drop_case(&played, e.perm);
    }
    games_change(domain, &played, &random);
    return games_encode(&played, data, max_size);
}
