/*
 * A survey answers the cases that their patterns decide, and sorts the others: into groups by the
 * pairs of idle entries that can be dropped, and within a group by their outlook, from those with
 * mostly triples to those with mostly quads.
 *
 *     Even's tests -->  [ triples ....................... quads ]  <-- Odd's tests
 *
 * Each test starts at the end that favours its player and takes a vector of open cases at a time,
 * for as long as it proves enough of them to pay. So it finds its own range on any kind of input.
 * The tests go from the largest K to the smallest, and what is then still open is solved whole.
 */
#include "solvers/vector/gambit/batch.h"

#include "solvers/vector/gambit/lanes.h"
#include "solvers/vector/gambit/single.h"
#include "solvers/vector/sliced.h"

#define OUTLOOKS 64
#define GROUPS (COLUMNS_MAX_N / 2)
#define DECIDED (GROUPS * OUTLOOKS) /* the key after all others */

/* Fewer cases than this are not worth a test. */
#define FEWEST_IN_VECTOR (VECTOR_BITS / 4)

/* The cases of a batch that have the same size once their idle entries are dropped. */
typedef struct group {
    const pg_batch *batch;
    unsigned dropped;
    uint16_t *open; /* indices into the batch */
    size_t count;
} group;

static size_t lanes_for(size_t count)
{
    return count < VECTOR_BITS ? count : VECTOR_BITS;
}

/* Sets wins[c] to whether `test` proves the case open[first + c]. */
static pg_status run_test(const group *g, gambit test, size_t first, bool *wins, pg_error *error)
{
    PG_TRY(pg_poll(g->batch->options, error));
    columns cases;
    columns_load(&cases, g->batch->cases, g->open + first, lanes_for(g->count - first));
    if (g->dropped + test.deleted > 0)
        pg_lanes_shrink(&cases, g->dropped, test);
    const unsigned size = size_after(test, g->batch->n - g->dropped);
    void *scratch;
    PG_TRY(pg_batch_reserve(g->batch, pg_sliced_scratch_size(cases.n), &scratch, error));
    pg_sliced_wins_all(&cases, size, scratch, wins);
    return PG_OK;
}

/*
 * How many cases of a vector a test must prove to pay. A win of Odd's that it misses goes on to a
 * test of twice the cost, or less in a small game, where choosing K weighs more. A win of Even's
 * would go through Odd's tests in vain first.
 */
static size_t break_even(gambit test, unsigned n)
{
    if (test.who == EVEN)
        return VECTOR_BITS / 4;
    return n - test.deleted <= 12 ? VECTOR_BITS / 2 : VECTOR_BITS / 3;
}

/* Copies the indices without a win to `kept`, which is not after them. Returns their number. */
static size_t keep_unproved(const uint16_t *indices, const bool *wins, size_t count, uint16_t *kept)
{
    size_t total = 0;
    size_t c = 0;
#if VECTOR_BITS == 512
    for (; c + 32 <= count; c += 32) {
        const __m256i flags = _mm256_loadu_si256((const void *)(wins + c));
        const __mmask32 open = _mm256_testn_epi8_mask(flags, flags);
        _mm512_storeu_si512(kept + total,
                            _mm512_maskz_compress_epi16(open, _mm512_loadu_si512(indices + c)));
        total += (size_t)__builtin_popcount(open);
    }
#endif
#pragma GCC unroll 4
    for (; c < count; c++) {
        kept[total] = indices[c];
        total += !wins[c];
    }
    return total;
}

/* Runs a test from the front of the group while it pays, and keeps the order of what stays open. */
static pg_status sweep(group *g, gambit test, pg_error *error)
{
    pg_winner *winners = g->batch->winners;
    const pg_winner by_outcome[] = {as_winner(ODD, g->batch->n), as_winner(EVEN, g->batch->n)};
    uint16_t *open = g->open;
    size_t tested = 0;
    size_t kept = 0;
    for (bool pays = true; pays && g->count - tested >= FEWEST_IN_VECTOR;) {
        bool wins[VECTOR_BITS];
        PG_TRY(run_test(g, test, tested, wins, error));
        const size_t count = lanes_for(g->count - tested);
        const size_t kept_before = kept;
        for (size_t c = 0; test.who == EVEN && c < count; c++)
            winners[open[tested + c]] = by_outcome[wins[c]];
        kept += keep_unproved(open + tested, wins, count, open + kept);
        tested += count;
        const size_t proved = count - (kept - kept_before);
        pays = proved >= break_even(test, g->batch->n - g->dropped);
    }
    memmove(g->open + kept, g->open + tested, (g->count - tested) * sizeof *g->open);
    g->count -= tested - kept;
    return PG_OK;
}

static void reverse(uint16_t *indices, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const uint16_t held = indices[i];
        indices[i] = indices[count - 1 - i];
        indices[count - 1 - i] = held;
    }
}

/* Fewer cases are solved sooner one by one than in a vector, whose state outgrows the caches. */
static size_t fewest_solved_whole(unsigned n)
{
    const int eighths = (int)n + 2 * VECTOR_LOG2 - 30;
    return (size_t)(eighths < 2 ? 2 : eighths) * (VECTOR_BITS / 8);
}

static pg_status solve_whole(const group *g, pg_error *error)
{
    const pg_batch *batch = g->batch;
    size_t done = 0;
    const size_t fewest = fewest_solved_whole(batch->n - g->dropped);
    for (; done + fewest <= g->count; done += VECTOR_BITS) {
        bool wins[VECTOR_BITS];
        PG_TRY(run_test(g, (gambit){mover_at(batch->n), 0}, done, wins, error));
        for (size_t c = 0; c < lanes_for(g->count - done); c++)
            batch->winners[g->open[done + c]] = wins[c] ? PG_ALICE : PG_BOB;
    }
    for (; done < g->count; done++) {
        const uint16_t index = g->open[done];
        PG_TRY(pg_gambit_whole(batch, &batch->cases[index], &batch->winners[index], error));
    }
    return PG_OK;
}

/* Runs the test if it may pay, and turns the group round so that the other player's end leads. */
static pg_status take_turn(group *g, gambit test, pg_error *error)
{
    /* A test may waste one vector, which must be a small share of what is at stake. */
    if (test.deleted > 0 && test.deleted <= most_deleted(test.who, g->batch->n - g->dropped) &&
        g->count << test.deleted >= 4 * VECTOR_BITS)
        PG_TRY(sweep(g, test, error));
    reverse(g->open, g->count);
    return PG_OK;
}

/* Even's wins show with about two more entries in K than Odd's. */
static pg_status solve_group(group *g, pg_error *error)
{
    for (unsigned m = most_deleted(ODD, g->batch->n - g->dropped) + 1; m-- > 0;) {
        PG_TRY(take_turn(g, (gambit){EVEN, m + 2}, error));
        PG_TRY(take_turn(g, (gambit){ODD, m}, error));
    }
    return solve_whole(g, error);
}

/* Gives each case its key for sorting, and its winner: Odd for now, unless the key is DECIDED. */
static void survey_vector(const pg_batch *batch, size_t first, uint16_t *restrict keys)
{
    const unsigned n = batch->n;
    const size_t count = lanes_for(batch->count - first);
    columns cases;
    lanes_survey found;
    columns_load(&cases, batch->cases + first, NULL, count);
    pg_lanes_survey(&cases, &found);
    pg_winner *restrict winners = batch->winners + first;
    for (size_t c = 0; c < count; c++) {
        const int triples = found.triples[c];
        const int quads = found.quads[c];
        const int outlook = (int)((float)(OUTLOOKS * quads) / (float)(quads + 2 * triples + 1));
        const int key = found.idle[c] / 2 * OUTLOOKS + outlook;
        keys[c] = (uint16_t)(key + (triples * quads == 0) * (DECIDED - key)); /* without a branch */
        winners[c] = as_winner(ODD, n);
    }
    for (size_t c = 0; c < count; c++) {
        if (keys[c] != DECIDED)
            continue;
        const bool has_inversion = found.idle[c] != n;
        const player who = winner_by_patterns(n, has_inversion, found.triples[c], found.quads[c]);
        winners[c] = as_winner(who, n);
    }
}

pg_status pg_gambit_batch(const pg_batch *batch, pg_error *error)
{
    uint16_t keys[PG_LANES_BATCH];
    for (size_t first = 0; first < batch->count; first += VECTOR_BITS)
        survey_vector(batch, first, keys + first);

    /* A counting sort, after which ends[key] is where the cases with that key end. */
    uint16_t sorted[PG_LANES_BATCH];
    uint16_t ends[DECIDED + 2] = {0};
    for (size_t i = 0; i < batch->count; i++)
        ends[keys[i] + 1]++;
    for (size_t key = 1; key <= DECIDED; key++)
        ends[key] += ends[key - 1];
    for (size_t i = 0; i < batch->count; i++)
        sorted[ends[keys[i]]++] = (uint16_t)i;

    for (unsigned pairs = 0, start = 0; 2 * pairs < batch->n; pairs++) {
        const unsigned end = ends[(pairs + 1) * OUTLOOKS - 1];
        PG_TRY(solve_group(&(group){batch, 2 * pairs, sorted + start, end - start}, error));
        start = end;
    }
    return PG_OK;
}
