/* position.c explains the counts. Up to COLUMNS_MAX_N entries, quads(v) is at most 171. */
#include "solvers/vector/gambit/lanes.h"

/* Sums may wrap around on their way. Comparisons are signed, as not every processor has others. */
typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t signed_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t pairs __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t signed_pairs __attribute__((vector_size(VECTOR_BYTES)));

#define URGENCY_OFFSET 64 /* brings every urgency into the signed range */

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

/* All ones, which is -1, where a > b. */
INLINE bytes above(bytes a, bytes b)
{
    return (bytes)((signed_bytes)a > (signed_bytes)b);
}

INLINE pairs pair_above(pairs a, pairs b)
{
    return (pairs)((signed_pairs)a > (signed_pairs)b);
}

INLINE bytes either(bytes condition, bytes yes, bytes no)
{
    return no ^ (condition & (yes ^ no));
}

INLINE bytes least(bytes a, bytes b)
{
#if VECTOR_BITS == 256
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
            before -= above(r->values[u], value);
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
        const bytes stays = above(chosen.index, (bytes){0} + (uint8_t)v);
        const bytes kept = either(stays, r->values[v], r->values[v + 1]);
        const bytes larger = above(kept, chosen.value);
        const bytes before = either(stays, r->before[v], r->before[v + 1] + ~larger);
        r->values[v] = kept + larger;
        note_degree(r, v, before);
    }
}

/* The entry with the greatest urgency, which is signed. */
INLINE choice most_urgent(const row_of_cases *r, const bytes *urgency)
{
    bytes greatest = urgency[0];
    choice best = {.value = r->values[0]};
    for (unsigned v = 1; v < r->n; v++) {
        const bytes better = above(urgency[v], greatest);
        greatest = either(better, urgency[v], greatest);
        best.index = either(better, (bytes){0} + (uint8_t)v, best.index);
        best.value = either(better, r->values[v], best.value);
    }
    return best;
}

/*
 * Chains need 16 bits, so the cases in the low and the high byte of each pair take turns. They can
 * overflow even so, where there are very many triples, which only makes for a poor choice. To keep
 * that rare, the weights are smaller than in position.c.
 */
INLINE void choose_for_odd(const row_of_cases *r, unsigned shift, choice *chosen)
{
    pairs values[COLUMNS_MAX_N];
    pairs ending[COLUMNS_MAX_N];
    pairs starting[COLUMNS_MAX_N];
    for (unsigned v = 0; v < r->n; v++) {
        const pairs value = values[v] = (pairs)r->values[v] >> shift & 0xff;
        pairs sum = {0};
#pragma GCC unroll 4
        for (unsigned u = 0; u < v; u++)
            sum += pair_above(values[u], value) & ending[u];
        ending[v] = 1 + 2 * sum;
    }
    pairs greatest = (pairs){0} + 0x8000; /* below every urgency, as those are odd */
    pairs best = {0};                     /* the index, and above it the value */
    for (unsigned v = r->n; v-- > 0;) {
        pairs sum = {0};
#pragma GCC unroll 4
        for (unsigned u = v + 1; u < r->n; u++)
            sum += pair_above(values[v], values[u]) & starting[u];
        starting[v] = 1 + 2 * sum;
        const pairs urgency = ending[v] * starting[v] - 8 * ((pairs)r->degree[v] >> shift & 0xff);
        const bytes better = (bytes)pair_above(urgency, greatest);
        greatest = (pairs)either(better, (bytes)urgency, (bytes)greatest);
        best = (pairs)either(better, (bytes)(values[v] << 8 | (uint16_t)v), (bytes)best);
    }
    chosen->index |= (bytes)((best & 0xff) << shift);
    chosen->value |= (bytes)(best >> 8 << shift);
}

static void count_quads(const row_of_cases *r, bytes *restrict quads)
{
    for (unsigned v = 0; v < r->n; v++) {
        bytes own = {0};
#pragma GCC unroll 4
        for (unsigned u = 0; u < v; u++) {
            const bytes inverted = above(r->values[u], r->values[v]);
            const bytes lesser = least(r->degree[u], r->degree[v]);
            own += lesser - (inverted & r->degree[u]);
            quads[u] += lesser - (inverted & r->degree[v]);
        }
        quads[v] = own;
    }
}

static void delete_for_odd(row_of_cases *r)
{
    choice chosen = {{0}};
    choose_for_odd(r, 0, &chosen);
    choose_for_odd(r, 8, &chosen);
    delete_from_row(r, chosen);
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
