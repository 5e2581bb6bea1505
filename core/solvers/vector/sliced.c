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
    for (unsigned later = 1; later < cases->n || later < LOW; later++)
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

/* ANDs together the blocks of H's children. */
INLINE void gather_children(const slice *s, uint32_t high, vec stuck[BLOCK])
{
    const block *child = &s->blocks[high & (high - 1) & s->slot_mask];
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++)
        stuck[low] = high ? child->wins[low] : VEC_ALL;
    for (uint32_t moves = high & (high - 1); moves != 0; moves &= moves - 1) {
        child = &s->blocks[(high ^ (moves & -moves)) & s->slot_mask];
        UNROLLED
        for (unsigned low = 0; low < BLOCK; low++)
            stuck[low] &= child->wins[low];
    }
}

/* `d` is NULL when H has an inversion in every lane, as most large H do. */
INLINE void solve_block(const slice *restrict s, uint32_t high, const disorder *restrict d)
{
    vec stuck[BLOCK]; /* the lanes in which every move so far lets the opponent win */
    gather_children(s, high, stuck);

    vec *wins = s->blocks[high & s->slot_mask].wins;
    vec with_high[BLOCK]; /* the lanes with an inversion that involves H */
    with_high[0] = d ? d->within : VEC_ALL;
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++) {
        if (low > 0)
            with_high[low] = d ? with_high[low & (low - 1)] | d->with[__builtin_ctz(low)] : VEC_ALL;
        UNROLLED
        for (unsigned position = 0; position < LOW; position++)
            if (low >> position & 1)
                stuck[low] &= wins[low ^ 1U << position];
        const vec unsorted = with_high[low] | (low & (low - 1) ? s->low_disorder[low] : VEC_NONE);
        wins[low] = vec_settled(unsorted) & ~stuck[low];
    }
}

INLINE void add_position(const slice *s, const disorder *d, unsigned added, disorder *grown)
{
    grown->within = d->within | d->with[added];
    UNROLLED
    for (unsigned earlier = 0; earlier < added; earlier++)
        grown->with[earlier] = d->with[earlier] | s->inverted[added][earlier];
}

/* Solves H and every set that adds to it some of its `open` first positions. */
static void solve_from(const slice *s, uint32_t high, unsigned open, const disorder *d)
{
    if (vec_is_all(d->within)) {
        for (const uint32_t end = high + (UINT32_C(1) << open); high < end; high++)
            solve_block(s, high, NULL);
        return;
    }
    solve_block(s, high, d);
    if (open == 0)
        return;
    disorder grown;
    add_position(s, d, LOW, &grown); /* half of all blocks, so worth sparing a call */
    solve_block(s, high | 1, &grown);
    for (unsigned bit = 1; bit < open; bit++) {
        add_position(s, d, LOW + bit, &grown);
        solve_from(s, high | UINT32_C(1) << bit, bit, &grown);
    }
}

static uint32_t slot_count(unsigned n)
{
    return n > LOW ? UINT32_C(1) << (n - LOW - 1) : 1;
}

uint64_t pg_sliced_scratch_size(unsigned n)
{
    return slot_count(n) * sizeof(block);
}

/* The next larger number with as many bits. */
static uint32_t next_of_size(uint32_t set)
{
    const uint32_t carried = set + (set & -set);
    return carried | (set ^ carried) >> 2 >> __builtin_ctz(set);
}

/* The lanes in which the mover wins all the stored sets that have `size` of the first positions. */
static vec wins_all_stored(const slice *s, unsigned positions, unsigned size)
{
    vec wins = VEC_ALL;
    for (uint32_t set = (UINT32_C(1) << size) - 1; set >> positions == 0; set = next_of_size(set))
        wins &= s->blocks[set / BLOCK].wins[set % BLOCK];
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
    const unsigned stored = n > LOW ? n - 1 : n;
    const unsigned open = n > LOW ? stored - LOW : 0;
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

const pg_kernel KERNEL(pg_sliced) = {solve, pg_sliced_scratch_size};
