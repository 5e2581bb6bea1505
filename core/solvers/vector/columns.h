/* A vector of cases of one size, turned so that each position's entries lie side by side. */
#ifndef PERMGAME_SOLVERS_VECTOR_COLUMNS_H
#define PERMGAME_SOLVERS_VECTOR_COLUMNS_H

#include <permgame/permgame.h>

#include "solvers/vector/vector.h"

#define COLUMNS_MAX_N 20

/* Case c is byte c % VECTOR_BYTES of row c / VECTOR_BYTES. */
typedef union column {
    vec rows[8];
    uint64_t words[VECTOR_BITS / 8];
} column;

typedef struct columns {
    unsigned n;
    column at[(COLUMNS_MAX_N + 7) / 8 * 8]; /* by position; those from n on mean nothing */
} columns;

#if VECTOR_BITS < 512
#define TURNED_AT_ONCE 8

/* In every word, swaps byte k + distance of `a` with byte k of `b`, where k lacks that bit. */
INLINE void exchange_bytes(vec *a, vec *b, unsigned distance)
{
    vec *high = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? a : b;
    vec *low = high == a ? b : a;
    const unsigned bits = 8 * distance;
    const vec differ = ((*high >> bits) ^ *low) & (UINT64_MAX / ((UINT64_C(1) << bits) + 1));
    *low ^= differ;
    *high ^= differ << bits;
}

/* The same word of eight columns is a square of bytes: eight entries of each of eight cases. */
INLINE void transpose_squares(column *eight, unsigned row)
{
    UNROLLED
    for (unsigned round = 0; round < 3; round++) {
        const unsigned distance = 1U << round;
        UNROLLED
        for (unsigned i = 0; i < 8; i++)
            if (!(i & distance))
                exchange_bytes(&eight[i].rows[row], &eight[i + distance].rows[row], distance);
    }
}

/* Turns the entries from `first` on, as many as are turned at once. */
INLINE void turn_entries(columns *cases, const char *entries, const uint32_t *offsets,
                         unsigned first)
{
    column *eight = &cases->at[first];
    for (size_t word = 0; word < VECTOR_BITS / 8; word++) {
        UNROLLED
        for (size_t i = 0; i < 8; i++)
            memcpy(&eight[i].words[word], entries + offsets[8 * word + i], 8);
    }
    /* Entries from n on may be uninitialised, and a memory checker would see them spread. */
    uint64_t wanted = 0;
    memset(&wanted, 0xff, cases->n - first < 8 ? cases->n - first : 8);
    for (unsigned row = 0; row < 8; row++) {
        UNROLLED
        for (size_t i = 0; i < 8; i++)
            eight[i].rows[row] &= wanted;
        transpose_squares(eight, row);
    }
}
#else
#define TURNED_AT_ONCE 16

/* Each quarter of 16 vectors is a square of bytes, which four rounds of interleaving transpose. */
INLINE void turn_entries(columns *cases, const char *entries, const uint32_t *offsets,
                         unsigned first)
{
    for (unsigned row = 0; row < 8; row++, offsets += VECTOR_BYTES) {
        __m512i rounds[5][16];
        UNROLLED
        for (unsigned i = 0; i < 16; i++) {
            rounds[0][i] = _mm512_setzero_si512();
            UNROLLED
            for (unsigned quarter = 0; quarter < 4; quarter++) {
                const __m128i one =
                    _mm_loadu_si128((const void *)(entries + offsets[16 * quarter + i]));
                rounds[0][i] =
                    _mm512_mask_broadcast_i32x4(rounds[0][i], (__mmask16)(15 << 4 * quarter), one);
            }
        }
        UNROLLED
        for (unsigned round = 0; round < 4; round++) {
            UNROLLED
            for (size_t i = 0; i < 8; i++) {
                rounds[round + 1][2 * i] =
                    _mm512_unpacklo_epi8(rounds[round][i], rounds[round][i + 8]);
                rounds[round + 1][2 * i + 1] =
                    _mm512_unpackhi_epi8(rounds[round][i], rounds[round][i + 8]);
            }
        }
        UNROLLED
        for (unsigned i = 0; i < 16; i++)
            if (first + i < COLUMNS_MAX_N)
                cases->at[first + i].rows[row] = (vec)rounds[4][i];
    }
}
#endif

/*
 * Loads from 1 to VECTOR_BITS cases of one size: perms[indices[c]], or with NULL for the indices
 * perms[c]. Spare lanes repeat the last case.
 */
static inline void columns_load(columns *cases, const pg_perm *perms, const uint16_t *indices,
                                size_t count)
{
    uint32_t offsets[VECTOR_BITS];
    for (size_t c = 0; c < count; c++)
        offsets[c] = (uint32_t)sizeof *perms * (indices ? indices[c] : (uint32_t)c);
    for (size_t c = count; c < VECTOR_BITS; c++)
        offsets[c] = offsets[count - 1];
    cases->n = perms->n;
    for (unsigned first = 0; first < cases->n; first += TURNED_AT_ONCE)
        turn_entries(cases, (const char *)perms + offsetof(pg_perm, entries) + first, offsets,
                     first);
}

#endif
