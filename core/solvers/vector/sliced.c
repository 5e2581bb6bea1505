/*
 * sliced: a vector of cases at once, one in each bit lane, all of the same size.
 *
 *     win(S) = S has an inversion, and not every v in S has win(S - v)
 *
 * Every pair of positions is compared once; after that no lane differs from another in what is
 * done to it. A set is cut into L, its first four positions, and H, the rest. The sixteen L of
 * one H are a block, which stays in registers while the blocks of H's children are ANDed in.
 *
 * Blocks are solved in the numerical order of H. One with the last position overwrites its child
 * without that position, which nothing else needs any more, so the state is 2^(n-1) vectors.
 *
 * Costs n * 2^(n-1) ANDs for the whole vector of cases.
 */
#include "solvers/vector/sliced.h"

#include "solvers/solver.h"

#define MAX_N COLUMNS_MAX_N
#define LOW 4
#define BLOCK (1U << LOW)
#define FEWEST (LOW + 1) /* positions, as blocks come in pairs; those from n on mean nothing */

typedef struct block {
    vec wins[BLOCK];
} block;

/* In which lanes H has an inversion, and in which each earlier position inverts with it. */
typedef struct disorder {
    vec within;
    vec with[MAX_N];
} disorder;

typedef struct slice {
    vec inverted[MAX_N][MAX_N]; /* [later position][earlier position] */
    vec low_disorder[BLOCK];    /* the lanes in which L has an inversion */
    block *blocks;
    uint32_t slot_mask; /* drops the last position from H */
} slice;

/*
 * The lane of a case is the bit of its byte that has the number of its row. Entries are below 128,
 * so a subtraction compares every byte without a borrow between them.
 */
INLINE vec at_least(const column *a, const column *b)
{
    const uint64_t tops = UINT64_C(0x8080808080808080);
    vec lanes = VEC_NONE;
    UNROLLED
    for (unsigned row = 0; row < 8; row++)
        lanes = lanes >> 1 | (((a->rows[row] | tops) - b->rows[row]) & tops);
    return lanes;
}

static void compare_positions(slice *s, const columns *cases)
{
    for (unsigned later = 1; later < cases->n || later < FEWEST; later++)
        for (unsigned earlier = 0; earlier < later; earlier++)
            s->inverted[later][earlier] = at_least(&cases->at[earlier], &cases->at[later]);
    for (unsigned set = 0; set < BLOCK; set++) {
        s->low_disorder[set] = VEC_NONE;
        for (unsigned later = 1; later < LOW; later++)
            for (unsigned earlier = 0; earlier < later; earlier++)
                if (set >> later & set >> earlier & 1)
                    s->low_disorder[set] |= s->inverted[later][earlier];
    }
}

INLINE const vec *child_without(const slice *s, uint32_t high, uint32_t moves)
{
    return s->blocks[(high ^ (moves & -moves)) & s->slot_mask].wins;
}

/* ANDs in the blocks of H's children that lack one of `moves`. */
INLINE void gather_children(const slice *s, uint32_t high, uint32_t moves, vec stuck[BLOCK])
{
    for (; moves & (moves - 1); moves &= moves - 1) {
        const vec *one = child_without(s, high, moves);
        moves &= moves - 1;
        const vec *other = child_without(s, high, moves);
        UNROLLED
        for (unsigned low = 0; low < BLOCK; low++)
            stuck[low] = vec_and3(stuck[low], one[low], other[low]);
    }
    if (moves != 0) {
        const vec *child = child_without(s, high, moves);
        UNROLLED
        for (unsigned low = 0; low < BLOCK; low++)
            stuck[low] &= child[low];
    }
}

INLINE void add_position(const slice *s, const disorder *d, unsigned added, disorder *grown)
{
    grown->within = d->within | d->with[added];
    UNROLLED
    for (unsigned earlier = 0; earlier < added; earlier++)
        grown->with[earlier] = d->with[earlier] | s->inverted[added][earlier];
}

/* The lanes in which the set H + L has an inversion, given those of its subsets. */
INLINE vec unsorted_with(const slice *s, const disorder *d, unsigned low, const vec unsorted[BLOCK])
{
    const unsigned rest = low & (low - 1);
    if (low == 0)
        return d->within;
    if (rest == 0)
        return d->within | d->with[__builtin_ctz(low)];
    return vec_or3(unsorted[rest], unsorted[low ^ rest], s->low_disorder[low]);
}

/*
 * On entry, `sets` has the lanes in which every move in H lets the opponent win; on return, those
 * that the mover wins. `d` is NULL when H has an inversion in every lane.
 */
INLINE void finish_block(const slice *restrict s, uint32_t high, const disorder *restrict d,
                         vec sets[BLOCK])
{
    vec *wins = s->blocks[high & s->slot_mask].wins;
    vec unsorted[BLOCK];
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++) {
        unsorted[low] = d ? unsorted_with(s, d, low, unsorted) : VEC_ALL;
        vec stuck = sets[low];
        UNROLLED
        for (unsigned position = 0; position < LOW; position++)
            if ((low & (low - 1)) >> position & 1)
                stuck &= sets[low ^ 1U << position];
        const vec last_child = low ? sets[low & (low - 1)] : VEC_ALL;
        wins[low] = sets[low] = vec_unless_both(unsorted[low], stuck, last_child);
    }
}

/* Solves H, which lacks its first position, and then H with it, while the block is in registers. */
INLINE void solve_pair(const slice *restrict s, uint32_t high, const disorder *d)
{
    vec sets[BLOCK];
    const vec *child = child_without(s, high, high);
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++)
        sets[low] = high ? child[low] : VEC_ALL;
    gather_children(s, high, high & (high - 1), sets);
    finish_block(s, high, d, sets);

    disorder grown;
    if (d)
        add_position(s, d, LOW, &grown);
    gather_children(s, high | 1, high, sets);
    finish_block(s, high | 1, d ? &grown : NULL, sets);
}

/* Solves H and every set that adds to it some of its `open` >= 1 first positions. */
static void solve_from(const slice *s, uint32_t high, unsigned open, const disorder *d)
{
    if (vec_is_all(d->within)) {
        for (const uint32_t end = high + (UINT32_C(1) << open); high < end; high += 2)
            solve_pair(s, high, NULL);
        return;
    }
    solve_pair(s, high, d);
    if (open == 1)
        return;
    disorder grown;
    add_position(s, d, LOW + 1, &grown); /* half of all pairs, so worth sparing a call */
    solve_pair(s, high | 2, &grown);
    for (unsigned bit = 2; bit < open; bit++) {
        add_position(s, d, LOW + bit, &grown);
        solve_from(s, high | UINT32_C(1) << bit, bit, &grown);
    }
}

static uint32_t slot_count(unsigned n)
{
    return n > FEWEST ? UINT32_C(1) << (n - FEWEST) : 2;
}

uint64_t pg_sliced_scratch_size(unsigned n)
{
    return slot_count(n) * sizeof(block);
}

/* The next larger number with as many bits. After 0 there is none. */
static uint32_t next_of_size(uint32_t set)
{
    const uint32_t carried = set + (set & -set);
    return set ? carried | (set ^ carried) >> 2 >> __builtin_ctz(set) : UINT32_MAX;
}

/* The lanes in which the mover wins all the stored sets that have `size` of the first positions. */
static vec wins_all_stored(const slice *s, unsigned positions, unsigned size)
{
    const unsigned low_positions = positions < LOW ? positions : LOW;
    vec wins = VEC_ALL;
    UNROLLED
    for (unsigned in_low = 0; in_low <= LOW; in_low++) {
        uint32_t high = in_low <= size ? (UINT32_C(1) << (size - in_low)) - 1 : UINT32_MAX;
        for (; high >> (positions - low_positions) == 0; high = next_of_size(high)) {
            UNROLLED
            for (unsigned low = 0; low < BLOCK; low++)
                if ((unsigned)__builtin_popcount(low) == in_low && low >> low_positions == 0)
                    wins &= s->blocks[high].wins[low];
        }
    }
    return wins;
}

void pg_sliced_wins_all(const columns *cases, unsigned size, void *scratch, bool wins[VECTOR_BITS])
{
    static const disorder none;
    const unsigned n = cases->n;
    slice s;
    s.blocks = scratch;
    s.slot_mask = slot_count(n) - 1;
    compare_positions(&s, cases);

    /* The sets without the last position are read before those with it overwrite them. */
    const unsigned stored = n > FEWEST ? n - 1 : n;
    const unsigned open = n > FEWEST ? stored - LOW : 1;
    solve_from(&s, 0, open, &none);
    vec lanes = wins_all_stored(&s, stored, size);
    if (stored < n) {
        disorder last;
        add_position(&s, &none, stored, &last);
        solve_from(&s, UINT32_C(1) << open, open, &last);
        lanes &= wins_all_stored(&s, stored, size - 1);
    }
    for (size_t row = 0; row < 8; row++) {
        const vec flags = lanes >> row & UINT64_C(0x0101010101010101);
        memcpy(&wins[row * VECTOR_BYTES], &flags, VECTOR_BYTES);
    }
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    for (size_t first = 0; first < batch->count; first += VECTOR_BITS) {
        PG_TRY(pg_poll(batch->options, error));
        const size_t left = batch->count - first;
        const size_t count = left < VECTOR_BITS ? left : VECTOR_BITS;
        columns cases;
        bool wins[VECTOR_BITS];
        columns_load(&cases, batch->cases + first, NULL, count);
        pg_sliced_wins_all(&cases, batch->n, batch->scratch, wins);
        for (size_t c = 0; c < count; c++)
            batch->winners[first + c] = wins[c] ? PG_ALICE : PG_BOB;
    }
    return PG_OK;
}

/* Half the lanes would be empty, or the state would outgrow the second-level cache. */
static bool prefers_narrower(unsigned n, size_t count)
{
    return VECTOR_BITS == 512 && (count <= PG_CAPACITY(VECTOR_BITS / 2, 0) || n > 15);
}

const pg_kernel KERNEL(pg_sliced) = {solve, pg_sliced_scratch_size, 0, prefers_narrower};
