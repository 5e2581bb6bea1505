/*
 * The degree d(v) of an entry is the number of entries that it inverts with.
 *
 * Odd wants the triples gone, and those in long decreasing subsequences take most moves to get rid
 * of. So chains(v) counts the decreasing subsequences through v, each further entry multiplying the
 * weight by LENGTH_WEIGHT. It is the product of the counts of those that end at v and start at v.
 * Where all are short, Odd would rather keep an entry of great degree, which is in more quads.
 *
 * Even wants the quads gone. Entries u and v are in a quad when each inverts with an entry that
 * the other does not. If x other entries invert with u alone and y with v alone, then min(x, y)
 * measures that as well as the count x * y does, and its sum over all u needs only the degrees:
 *
 *     quads(v) = the sum over u != v of min(d(u), d(v)), less d(u) where u inverts with v
 *
 * That is 0 for every v exactly when the position has no quad. Even too keeps great degrees.
 */
#include "solvers/vector/gambit/position.h"

#define LENGTH_WEIGHT 8.0F /* the most chains, 9^35, still fit a float */
#define DEGREE_WEIGHT 2000.0F
#define FEW_CHAINS 4e6F /* through one entry: a little less than one chain of eight entries has */

/* A vector of numbers, one for each of several entries. A comparison gives -1 or 0. */
typedef int16_t numbers __attribute__((vector_size(VECTOR_BYTES)));

#define PER_VECTOR (VECTOR_BYTES / 2)

typedef union by_entry {
    int16_t of[SURVEY_ROOM];
    numbers vectors[SURVEY_ROOM / PER_VECTOR];
} by_entry;

/* The same for counts that need the range of a float. */
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t float_bits __attribute__((vector_size(VECTOR_BYTES)));

#define FLOATS_PER_VECTOR (VECTOR_BYTES / 4)
#define FLOAT_VECTORS ((PG_MAX_N + FLOATS_PER_VECTOR - 1) / FLOATS_PER_VECTOR)

typedef union floats_by_entry {
    float of[FLOAT_VECTORS * FLOATS_PER_VECTOR];
    floats vectors[FLOAT_VECTORS];
} floats_by_entry;

static const by_entry indices = {{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
                                  32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
                                  48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63}};

INLINE bool any(numbers v)
{
    return !vec_is_all(~(vec)v);
}

/* Element i of the array, in every element of a vector. */
INLINE floats repeated(const floats_by_entry *array, unsigned vector, unsigned i)
{
#if VECTOR_BITS == 512 /* without a trip through memory */
    return (floats)_mm512_permutexvar_ps(_mm512_set1_epi32((int)i), (__m512)array->vectors[vector]);
#else
    return array->of[vector * FLOATS_PER_VECTOR + i] - (floats){0};
#endif
}

INLINE floats add_where_less(floats sums, floats a, float b, floats count)
{
#if VECTOR_BITS == 512
    const __mmask16 less = _mm512_cmp_ps_mask((__m512)a, _mm512_set1_ps(b), _CMP_LT_OQ);
    return (floats)_mm512_mask3_fmadd_ps((__m512)count, _mm512_set1_ps(LENGTH_WEIGHT), (__m512)sums,
                                         less);
#else
    return sums + (floats)((a < b) & (float_bits)(LENGTH_WEIGHT * count));
#endif
}

/* A positive float's leading bits are in the same order as the floats. */
static int16_t on_log_scale(float count)
{
    uint32_t bits;
    memcpy(&bits, &count, sizeof bits);
    return (int16_t)(bits >> 16);
}

/*
 * Each count, once complete, is added to those of all the later entries that can extend its chains.
 * The chains that start at an entry are those that end at it when the position is turned round.
 */
static void weigh_for_odd(const pg_perm *position, const by_entry *degree, int16_t *urgency)
{
    const unsigned n = position->n;
    floats_by_entry values[2] = {{{0}}};
    for (unsigned v = 0; v < n; v++) {
        values[0].of[v] = position->entries[v];
        values[1].of[n - 1 - v] = -values[0].of[v];
    }
    floats_by_entry forwards;
    floats_by_entry backwards;
    for (unsigned k = 0; k < FLOAT_VECTORS; k++)
        forwards.vectors[k] = backwards.vectors[k] = 1 - (floats){0};

    float ending[PG_MAX_N];
    float starting[PG_MAX_N];
#pragma GCC unroll 3
    for (unsigned k = 0; k < FLOAT_VECTORS; k++) {
        for (unsigned i = 0, v = k * FLOATS_PER_VECTOR; i < FLOATS_PER_VECTOR && v < n; i++, v++) {
            const floats ends = repeated(&forwards, k, i);
            const floats starts = repeated(&backwards, k, i);
            ending[v] = ends[0];
            starting[n - 1 - v] = starts[0];
#pragma GCC unroll 3
            for (unsigned j = k; j < FLOAT_VECTORS; j++) {
                if (j * FLOATS_PER_VECTOR >= n)
                    break;
                forwards.vectors[j] = add_where_less(forwards.vectors[j], values[0].vectors[j],
                                                     values[0].of[v], ends);
                backwards.vectors[j] = add_where_less(backwards.vectors[j], values[1].vectors[j],
                                                      values[1].of[v], starts);
            }
        }
    }
    for (unsigned v = 0; v < n; v++) {
        const float not_inverted = (float)((int)n - degree->of[v]);
        urgency[v] = on_log_scale(ending[v] * starting[v] + DEGREE_WEIGHT * not_inverted);
    }
}

/* Past the last entry the values go on rising, so they invert with nothing. */
void pg_survey_take(const pg_perm *position, survey *found)
{
    const int16_t n = position->n;
    const int vectors = (n + PER_VECTOR - 1) / PER_VECTOR;
    by_entry values = indices;
    for (int i = 0; i < n; i++)
        values.of[i] = (int16_t)(position->entries[i] - 1);
    *found = (survey){.n = position->n};

    by_entry degree = {{0}};
    for (int k = 0; k < vectors; k++) {
        numbers before = {0}; /* the larger entries before each, and the smaller ones after it */
        for (int u = 0; u < n; u++)
            before -= (indices.of[u] < indices.vectors[k]) & (values.of[u] > values.vectors[k]);
        const numbers after = before + values.vectors[k] - indices.vectors[k];
        degree.vectors[k] = before + after;
        found->has_inversion |= any(before);
        found->has_triple |= any(before * after);
    }

    for (int k = 0; k < vectors; k++) {
        const numbers own = degree.vectors[k];
        numbers quads = {0}; /* u = v counts as inverting with v, and so adds nothing */
        for (int u = 0; u < n; u++) {
            const numbers earlier = indices.of[u] < indices.vectors[k];
            const numbers larger = values.of[u] > values.vectors[k];
            const numbers lesser = degree.of[u] < own;
            quads += (lesser & degree.of[u]) | (~lesser & own);
            quads -= ~(earlier ^ larger) & degree.of[u];
        }
        const numbers urgency = 2 * quads - own;
        memcpy(&found->urgency[EVEN][k * PER_VECTOR], &urgency, sizeof urgency);
        found->has_quad |= any(quads);
    }
    weigh_for_odd(position, &degree, found->urgency[ODD]);
}

/* An entry's place is the number of those that come before it. */
void pg_survey_rank(const survey *found, player who, uint8_t order[PG_MAX_N])
{
    by_entry urgency;
    by_entry places;
    memcpy(&urgency, found->urgency[who], sizeof urgency);
    for (unsigned k = 0; k * PER_VECTOR < found->n; k++) {
        numbers place = {0};
        for (unsigned u = 0; u < found->n; u++)
            place -= urgency.of[u] + (indices.of[u] < indices.vectors[k]) < urgency.vectors[k];
        places.vectors[k] = place;
    }
    for (unsigned i = 0; i < found->n; i++)
        order[places.of[i]] = (uint8_t)i;
}

bool pg_survey_decides(const survey *found, player *winner)
{
    *winner =
        winner_by_patterns(found->n, found->has_inversion, found->has_triple, found->has_quad);
    return !(found->has_triple && found->has_quad);
}

bool pg_survey_has_few_chains(const survey *found)
{
    return found->urgency[ODD][most_urgent(found, ODD)] < on_log_scale(FEW_CHAINS);
}

void pg_position_delete(pg_perm *position, unsigned index)
{
    uint8_t *entries = position->entries;
    const uint8_t deleted = entries[index];
    position->n--;
    memmove(&entries[index], &entries[index + 1], position->n - index);
    for (unsigned i = 0; i < position->n; i++)
        entries[i] = (uint8_t)(entries[i] - (entries[i] > deleted));
}

/* An entry inverts with nothing when it is in its sorted place and nothing before it is larger. */
void pg_position_drop_idle(pg_perm *position)
{
    uint64_t idle = 0;
    for (unsigned i = 0, largest = 0; i < position->n; i++) {
        const unsigned value = position->entries[i];
        idle |= (uint64_t)(value == i + 1 && largest == i) << i;
        largest = value > largest ? value : largest;
    }
    if (__builtin_parityll(idle))
        idle &= idle - 1;
    if (idle == 0)
        return;
    unsigned kept = 0;
    for (unsigned i = 0; i < position->n; i++)
        if (!(idle >> i & 1)) {
            position->entries[kept] = (uint8_t)(position->entries[i] - (i - kept));
            kept++;
        }
    position->n = (uint8_t)kept;
}
