/*
 * Any bytes as a sequence of valid cases, so that no run is wasted on a refusal.
 *
 *     knobs    n  key key ... key    n  key key ... key    ...
 *
 * The knobs are bytes for the target's own settings. A case is the pattern of its n keys: the
 * smallest becomes 1, and equal keys increase. A permutation thus stands for itself, and an input
 * that is cut short ends in a smaller case.
 */
#ifndef PERMGAME_FUZZ_GAMES_H
#define PERMGAME_FUZZ_GAMES_H

#include <stddef.h>
#include <stdint.h>

#include "game/random.h"
#include "system/error.h"

#define GAMES_KNOBS 3
#define GAMES_MAX_CASES PG_JUDGE_MAX_CASES

/* The part of an input that is still unused. */
typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

/* 0 once the input is used up. */
static inline uint8_t take_byte(span *input)
{
    if (input->size == 0)
        return 0;
    input->size--;
    return *input->data++;
}

typedef struct games_domain {
    unsigned min_n;
    unsigned max_n;
    unsigned max_cases;
    bool legal_only; /* no case is increasing */
} games_domain;

typedef struct games {
    uint8_t knobs[GAMES_KNOBS];
    size_t count; /* at least 1 */
    pg_perm cases[GAMES_MAX_CASES];
} games;

games games_decode(const games_domain *domain, span input);

/* Stores as much as fits, and returns its size. */
size_t games_encode(const games *played, uint8_t *data, size_t capacity);

/* Makes one or a few random changes that mean something in the game. They may change nothing. */
void games_change(const games_domain *domain, games *played, pg_random *random);

/* An LLVMFuzzerCustomMutator that changes cases rather than bytes. */
size_t games_mutate(const games_domain *domain, uint8_t *data, size_t size, size_t max_size,
                    unsigned seed);

#endif
