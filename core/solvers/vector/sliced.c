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
#include "solvers/solver.h"
#include "solvers/vector/vector.h"

#define MAX_N 20
#define LOW 4
#define BLOCK (1U << LOW)
#define BYTES (VECTOR_BITS / 8)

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

/* Case c is byte c % BYTES of row c / BYTES, and its lane is bit c / BYTES of that byte. */
typedef union column {
    uint8_t entries[VECTOR_BITS];
    vec rows[8];
} column;

/* Entries are below 128, so a subtraction compares every byte without a borrow between them. */
INLINE vec at_least(const column *a, const column *b)
{
    const uint64_t tops = UINT64_C(0x8080808080808080);
    vec lanes = VEC_NONE;
    UNROLLED
    for (unsigned row = 0; row < 8; row++)
        lanes = lanes >> 1 | (((a->rows[row] | tops) - b->rows[row]) & tops);
    return lanes;
}

static void compare_positions(slice *s, const pg_perm *cases, size_t count, unsigned n)
{
    column columns[MAX_N];
    const unsigned positions = n > LOW ? n : LOW;
    memset(columns, 0, positions * sizeof(column));
    for (size_t c = 0; c < count; c++)
        for (unsigned position = 0; position < n; position++)
            columns[position].entries[c] = cases[c].entries[position];

    for (unsigned later = 1; later < positions; later++)
        for (unsigned earlier = 0; earlier < later; earlier++)
            s->inverted[later][earlier] = at_least(&columns[earlier], &columns[later]);
    for (unsigned set = 0; set < BLOCK; set++) {
        s->low_disorder[set] = VEC_NONE;
        for (unsigned later = 1; later < LOW; later++)
            for (unsigned earlier = 0; earlier < later; earlier++)
                if (set >> later & set >> earlier & 1)
                    s->low_disorder[set] |= s->inverted[later][earlier];
    }
}

/* `d` is NULL when H has an inversion in every lane, as most large H do. */
INLINE void solve_block(const slice *s, uint32_t high, const disorder *d)
{
    vec stuck[BLOCK]; /* the lanes in which every move so far lets the opponent win */
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++)
        stuck[low] = VEC_ALL;
    for (uint32_t moves = high; moves != 0; moves &= moves - 1) {
        const block *child = &s->blocks[(high ^ (moves & -moves)) & s->slot_mask];
        UNROLLED
        for (unsigned low = 0; low < BLOCK; low++)
            stuck[low] &= child->wins[low];
    }

    vec *wins = s->blocks[high & s->slot_mask].wins;
    UNROLLED
    for (unsigned low = 0; low < BLOCK; low++) {
        vec unsorted = d ? d->within | s->low_disorder[low] : VEC_ALL;
        UNROLLED
        for (unsigned position = 0; position < LOW; position++) {
            if (low >> position & 1) {
                stuck[low] &= wins[low ^ 1U << position];
                unsorted |= d ? d->with[position] : VEC_NONE;
            }
        }
        wins[low] = unsorted & ~stuck[low];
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

static uint64_t scratch_size(unsigned n)
{
    return slot_count(n) * sizeof(block);
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    static const disorder none;
    const unsigned low = batch->n < LOW ? batch->n : LOW;
    slice s;
    s.blocks = batch->scratch;
    s.slot_mask = slot_count(batch->n) - 1;
    for (size_t first = 0; first < batch->count; first += VECTOR_BITS) {
        PG_TRY(pg_poll(batch->options, error));
        const size_t left = batch->count - first;
        const size_t count = left < VECTOR_BITS ? left : VECTOR_BITS;
        compare_positions(&s, batch->cases + first, count, batch->n);
        solve_from(&s, 0, batch->n - low, &none);

        uint8_t whole[BYTES];
        memcpy(whole, &s.blocks[s.slot_mask].wins[(1U << low) - 1], BYTES);
        for (size_t c = 0; c < count; c++)
            batch->winners[first + c] = whole[c % BYTES] >> c / BYTES & 1 ? PG_ALICE : PG_BOB;
    }
    return PG_OK;
}

const pg_kernel KERNEL(pg_sliced) = {solve, scratch_size};
