/* position.c explains the counts. Up to COLUMNS_MAX_N entries, quads(v) is at most 171. */
#include "solvers/vector/gambit/lanes.h"

/* Sums may wrap around on their way. Comparisons are signed, as not every processor has others. */
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t pairs __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t signed_pairs __attribute__((vector_size(VECTOR_BYTES)));

#define URGENCY_OFFSET 64 /* brings every urgency of Even's into the signed range */
#define LENGTH_WEIGHT 2
#define DEGREE_WEIGHT 8

/* One row of the columns. */
typedef struct row_of_cases {
    unsigned n;
    bytes values[COLUMNS_MAX_N];
    bytes before[COLUMNS_MAX_N]; /* the larger entries before each */
    bytes after[COLUMNS_MAX_N];  /* the smaller entries after it */
    bytes degree[COLUMNS_MAX_N];
} row_of_cases;

/* An entry of each case. */
typedef struct choice {
    bytes index;
    bytes value;
} choice;

/*
 * The outcome of a comparison, for each case. AVX-512 has mask registers for it. Elsewhere it is a
 * vector with all ones, which is -1, where the comparison holds.
 */
#if VECTOR_BITS == 512
typedef __mmask64 flags;

INLINE flags above(bytes a, bytes b)
{
    return _mm512_cmpgt_epi8_mask((__m512i)a, (__m512i)b);
}

INLINE bytes either(flags condition, bytes yes, bytes no)
{
    return (bytes)_mm512_mask_blend_epi8(condition, (__m512i)no, (__m512i)yes);
}

INLINE bytes plus_where(flags condition, bytes sum, bytes added)
{
    return (bytes)_mm512_mask_add_epi8((__m512i)sum, condition, (__m512i)sum, (__m512i)added);
}

INLINE bytes counted_where(flags condition, bytes count)
{
    return plus_where(condition, count, (bytes){0} + 1);
}

INLINE pairs pair_plus_where_above(pairs a, pairs b, pairs sum, pairs added)
{
    const __mmask32 condition = _mm512_cmpgt_epi16_mask((__m512i)a, (__m512i)b);
    return (pairs)_mm512_mask_add_epi16((__m512i)sum, condition, (__m512i)sum, (__m512i)added);
}

INLINE pairs pair_where_above(pairs a, pairs b, pairs yes, pairs no)
{
    const __mmask32 condition = _mm512_cmpgt_epi16_mask((__m512i)a, (__m512i)b);
    return (pairs)_mm512_mask_blend_epi16(condition, (__m512i)no, (__m512i)yes);
}
#else
typedef bytes flags;

INLINE flags above(bytes a, bytes b)
{
    return (bytes)((signed_bytes)a > (signed_bytes)b);
}

INLINE bytes either(flags condition, bytes yes, bytes no)
{
    return no ^ (condition & (yes ^ no));
}

INLINE bytes plus_where(flags condition, bytes sum, bytes added)
{
    return sum + (condition & added);
}

INLINE bytes counted_where(flags condition, bytes count)
{
    return count - condition;
}

INLINE pairs pair_where_above(pairs a, pairs b, pairs yes, pairs no)
{
    return (pairs)either((bytes)((signed_pairs)a > (signed_pairs)b), (bytes)yes, (bytes)no);
}

INLINE pairs pair_plus_where_above(pairs a, pairs b, pairs sum, pairs added)
{
    return sum + ((pairs)((signed_pairs)a > (signed_pairs)b) & added);
}
#endif

INLINE bytes least(bytes a, bytes b)
{
#if VECTOR_BITS == 512
    return (bytes)_mm512_min_epu8((__m512i)a, (__m512i)b);
#elif VECTOR_BITS == 256
    return (bytes)_mm256_min_epu8((__m256i)a, (__m256i)b);
#else
    return either(above(a, b), b, a);
#endif
}

INLINE void note_degree(row_of_cases *r, unsigned v, bytes before)
{
    r->before[v] = before;
    r->after[v] = before + r->values[v] - (uint8_t)(v + 1);
    r->degree[v] = before + r->after[v];
}

static void load_row(const columns *cases, unsigned row, row_of_cases *r)
{
    r->n = cases->n;
    for (unsigned v = 0; v < cases->n; v++) {
        const bytes value = r->values[v] = (bytes)cases->at[v].rows[row];
        bytes before = {0};
#pragma GCC unroll 4
        for (unsigned u = 0; u < v; u++)
            before = counted_where(above(r->values[u], value), before);
        note_degree(r, v, before);
    }
}

static void store_row(const row_of_cases *r, unsigned row, columns *cases)
{
    for (unsigned v = 0; v < r->n; v++)
        cases->at[v].rows[row] = (vec)r->values[v];
}

/* An entry after the deleted one moves up, and if it is smaller has one less in `before`. */
INLINE void delete_from_row(row_of_cases *r, choice chosen)
{
    r->n--;
    for (unsigned v = 0; v < r->n; v++) {
        const flags stays = above(chosen.index, (bytes){0} + (uint8_t)v);
        const bytes kept = either(stays, r->values[v], r->values[v + 1]);
        const flags larger = above(kept, chosen.value);
        const bytes before =
            either(stays, r->before[v], counted_where(larger, r->before[v + 1] - 1));
        r->values[v] = ~counted_where(larger, ~kept);
        note_degree(r, v, before);
    }
}

/* The entry with the greatest urgency, which is signed. */
INLINE choice most_urgent(const row_of_cases *r, const bytes *urgency)
{
    bytes greatest = urgency[0];
    choice best = {.value = r->values[0]};
    for (unsigned v = 1; v < r->n; v++) {
        const flags better = above(urgency[v], greatest);
        greatest = either(better, urgency[v], greatest);
        best.index = either(better, (bytes){0} + (uint8_t)v, best.index);
        best.value = either(better, r->values[v], best.value);
    }
    return best;
}

/* Chains need 16 bits, so the cases in the low and in the high byte of each pair are kept apart. */
typedef struct chains {
    pairs values[COLUMNS_MAX_N][2];
    pairs ending[COLUMNS_MAX_N][2];
    pairs starting[COLUMNS_MAX_N][2];
} chains;

INLINE pairs half_of(bytes both, unsigned half)
{
    return half ? (pairs)both >> 8 : (pairs)both & 0xff;
}

/*
 * The counts can overflow even so, where there are very many triples, which only makes for a poor
 * choice. To keep that rare, the weights are smaller than in position.c.
 */
INLINE void count_chains(const row_of_cases *r, chains *c)
{
    for (unsigned v = 0; v < r->n; v++)
        for (unsigned half = 0; half < 2; half++)
            c->values[v][half] = half_of(r->values[v], half);
    for (size_t early = 0, late = r->n - 1; early < r->n; early++, late--) {
        pairs ends[2] = {{0}};
        pairs starts[2] = {{0}};
        for (size_t u = 0, w = r->n - 1; u < early; u++, w--) {
            UNROLLED
            for (unsigned half = 0; half < 2; half++) {
                ends[half] = pair_plus_where_above(c->values[u][half], c->values[early][half],
                                                   ends[half], c->ending[u][half]);
                starts[half] = pair_plus_where_above(c->values[late][half], c->values[w][half],
                                                     starts[half], c->starting[w][half]);
            }
        }
        UNROLLED
        for (unsigned half = 0; half < 2; half++) {
            c->ending[early][half] = 1 + LENGTH_WEIGHT * ends[half];
            c->starting[late][half] = 1 + LENGTH_WEIGHT * starts[half];
        }
    }
}

static void delete_for_odd(row_of_cases *r)
{
    chains c;
    count_chains(r, &c);
    pairs greatest[2] = {(pairs){0} + 0x8000, (pairs){0} + 0x8000}; /* the least signed number */
    pairs best[2] = {half_of(r->values[0], 0) << 8,
                     half_of(r->values[0], 1) << 8}; /* the index, and above it the value */
    for (unsigned v = r->n; v-- > 0;) {
        UNROLLED
        for (unsigned half = 0; half < 2; half++) {
            const pairs urgency = c.ending[v][half] * c.starting[v][half] -
                                  DEGREE_WEIGHT * half_of(r->degree[v], half);
            best[half] = pair_where_above(urgency, greatest[half],
                                          c.values[v][half] << 8 | (uint16_t)v, best[half]);
            greatest[half] = pair_where_above(urgency, greatest[half], urgency, greatest[half]);
        }
    }
    delete_from_row(r, (choice){.index = (bytes)((best[0] & 0xff) | best[1] << 8),
                                .value = (bytes)(best[0] >> 8 | (best[1] & 0xff00))});
}

static void count_quads(const row_of_cases *r, bytes *restrict quads)
{
    for (unsigned v = 0; v < r->n; v++) {
        bytes own = {0};
#pragma GCC unroll 4
        for (unsigned u = 0; u < v; u++) {
            const flags inverted = above(r->values[u], r->values[v]);
            const bytes lesser = least(r->degree[u], r->degree[v]);
            own += lesser - plus_where(inverted, (bytes){0}, r->degree[u]);
            quads[u] += lesser - plus_where(inverted, (bytes){0}, r->degree[v]);
        }
        quads[v] = own;
    }
}

static void delete_for_even(row_of_cases *r)
{
    bytes urgency[COLUMNS_MAX_N];
    count_quads(r, urgency);
    for (unsigned v = 0; v < r->n; v++)
        urgency[v] -= (r->degree[v] >> 1) + URGENCY_OFFSET;
    delete_from_row(r, most_urgent(r, urgency));
}

static void delete_idle(row_of_cases *r)
{
    bytes urgency[COLUMNS_MAX_N];
    for (unsigned v = 0; v < r->n; v++)
        urgency[v] = -r->degree[v];
    delete_from_row(r, most_urgent(r, urgency));
}

void pg_lanes_shrink(columns *cases, unsigned idle, gambit test)
{
    for (unsigned row = 0; row < 8; row++) {
        row_of_cases r;
        load_row(cases, row, &r);
        for (unsigned i = 0; i < idle; i++)
            delete_idle(&r);
        for (unsigned i = 0; i < test.deleted; i++)
            (test.who == ODD ? delete_for_odd : delete_for_even)(&r);
        store_row(&r, row, cases);
    }
    cases->n -= idle + test.deleted;
}

/* Interleaves the sums for the low and the high byte of each pair. */
INLINE void store_sums(const pairs sums[2], uint16_t *out)
{
    const unsigned first = __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__;
    uint16_t halves[2][VECTOR_BYTES / 2];
    memcpy(halves, sums, sizeof halves);
    for (size_t i = 0; i < VECTOR_BYTES / 2; i++) {
        out[2 * i] = halves[first][i];
        out[2 * i + 1] = halves[!first][i];
    }
}

void pg_lanes_survey(const columns *cases, lanes_survey *found)
{
    for (unsigned row = 0; row < 8; row++) {
        row_of_cases r;
        bytes quads_of[COLUMNS_MAX_N];
        load_row(cases, row, &r);
        count_quads(&r, quads_of);
        pairs triples[2] = {{0}};
        pairs quads[2] = {{0}};
        bytes idle = {0};
        for (unsigned v = 0; v < r.n; v++) {
            triples[0] += ((pairs)r.before[v] & 0xff) * ((pairs)r.after[v] & 0xff);
            triples[1] += ((pairs)r.before[v] >> 8) * ((pairs)r.after[v] >> 8);
            quads[0] += (pairs)quads_of[v] & 0xff;
            quads[1] += (pairs)quads_of[v] >> 8;
            idle -= (bytes)(r.degree[v] == 0);
        }
        store_sums(triples, &found->triples[row * VECTOR_BYTES]);
        store_sums(quads, &found->quads[row * VECTOR_BYTES]);
        memcpy(&found->idle[row * VECTOR_BYTES], &idle, sizeof idle);
    }
}
