/* Seeded random numbers (SplitMix64), in integer arithmetic that is the same everywhere. */
#ifndef PERMGAME_GAME_RANDOM_H
#define PERMGAME_GAME_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct pg_random {
    uint64_t state; /* any value will do as a seed */
} pg_random;

static inline uint64_t pg_random_next(pg_random *random)
{
    uint64_t x = random->state += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* From 0 to bound - 1. The bias is below bound / 2^32. */
static inline unsigned pg_random_below(pg_random *random, unsigned bound)
{
    return (unsigned)((pg_random_next(random) >> 32) * bound >> 32);
}

/* Folds `value` into `hash`. Derives seeds and checksums; not for secrets. */
static inline uint64_t pg_hash(uint64_t hash, uint64_t value)
{
    pg_random random = {hash};
    random.state = pg_random_next(&random) ^ value;
    return pg_random_next(&random);
}

static inline uint64_t pg_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = pg_hash(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

#endif
