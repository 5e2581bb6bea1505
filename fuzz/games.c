#include "fuzz/games.h"

#include <string.h>

#include "game/perm.h"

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
