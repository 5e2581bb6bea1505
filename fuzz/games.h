/*
 * Any bytes as a sequence of valid cases, so that no run is wasted on a refusal.
 *
 *     knobs    n  key key ... key    n  key key ... key    ...
 *
 * The knobs are the target's own. A case is the pattern of its n keys: the smallest becomes 1,
 * and equal keys increase. A permutation thus spells itself, and an input that is cut short ends
 * in a smaller case.
 */
#ifndef PERMGAME_FUZZ_GAMES_H
#define PERMGAME_FUZZ_GAMES_H

#include "fuzz/target.h"

#define GAMES_KNOBS 3
#define GAMES_MAX_CASES 16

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

/*
 * games_decode() for a target. If PERMGAME_FUZZ_SHOW is set, it first prints the cases on stdout
 * in the judge format, because a crash leaves no later chance.
 */
games games_take(const games_domain *domain, const uint8_t *data, size_t size);

/* An LLVMFuzzerCustomMutator that changes cases rather than bytes. */
size_t games_mutate(const games_domain *domain, uint8_t *data, size_t size, size_t max_size,
                    unsigned seed);

/* A finding unless the winners are equal. `who` and `whom` gave them, for cases[index]. */
void require_same_winner(const games *played, size_t index, const char *who, pg_winner actual,
                         const char *whom, pg_winner expected);

#endif
