/*
 *     lose(p) = p is increasing (rank 0), or no deletion from p leads to a loss
 *
 * A rank is a string of digits: each entry's place among the values not used yet. The walk fixes
 * the digits from the left, and carries along, for each of the n values, the rank so far of the
 * child without that value. It stops with six entries left, a tail of six blocks:
 *
 *     4 9 1 | . . . . . .       without 9, which is placed:   6 whole blocks, in a row
 *             ^ ^^^^^^^^^       without 5, which is not:      1 block, the child's last five
 *         block   bit
 *
 * In the block that starts with 5, that one block is the child bit for bit. In each of the other
 * five, the 120 bits come from 24 in a row, spread by a pattern that depends only on the place of
 * 5 among the last five values: three look-ups of a byte each.
 *
 * Costs n + 10 loads for 120 permutations.
 */
#include "solvers/retrograde.h"

#include <string.h>

#define TAIL PG_TAIL_N
#define CHILD_BITS 24

/* For each value, the first block of the child without it. */
typedef struct children {
    unsigned placed_count;
    uint64_t placed[PG_MAX_RANK_N];
    uint64_t pending[PG_MAX_RANK_N]; /* by the value's place among those not used yet */
} children;

typedef struct walk {
    const pg_retrograde *step;
    uint64_t blocks_of[PG_MAX_RANK_N + 1]; /* k! / 120 */
    pg_block *out;
} walk;

/* The rank without the value in place `gone`, for a permutation of at most five. */
static unsigned child_rank(unsigned n, unsigned rank, unsigned gone)
{
    unsigned child = 0;
    for (unsigned left = n; left > 0; left--) {
        const unsigned weight = (unsigned)pg_factorial(left - 1);
        const unsigned digit = rank / weight;
        rank %= weight;
        if (digit == gone)
            return child + rank;
        child += (digit - (digit > gone)) * (unsigned)pg_factorial(left - 2);
        gone -= gone > digit;
    }
    return child;
}

static void set_bit(pg_block *block, unsigned bit)
{
    (*block)[bit / 64] |= UINT64_C(1) << bit % 64;
}

void pg_spreads_prepare(pg_spreads *spreads)
{
    memset(spreads, 0, sizeof *spreads);
    for (unsigned gone = 0; gone < TAIL - 1; gone++) {
        for (unsigned rank = 0; rank < PG_BLOCK_RANKS; rank++) {
            const unsigned child = child_rank(TAIL - 1, rank, gone);
            set_bit(&spreads->by_byte[gone][child / 8][1U << child % 8], rank);
        }
        for (unsigned byte = 0; byte < CHILD_BITS / 8; byte++) {
            pg_block *spread = spreads->by_byte[gone][byte];
            for (unsigned bits = 1; bits < 256; bits++)
                spread[bits] = spread[bits & (bits - 1)] | spread[bits & -bits];
        }
    }
}

uint64_t pg_table_bytes(unsigned n)
{
    return (pg_factorial(n) + PG_BLOCK_RANKS - 1) / PG_BLOCK_RANKS * sizeof(pg_block);
}

uint64_t pg_slice_count(unsigned n)
{
    return n > PG_SLICE_N ? pg_factorial(n) / pg_factorial(PG_SLICE_N) : 1;
}

/* Bits 8 * index to 8 * index + 7. */
static inline unsigned byte_of(const pg_block *block, unsigned index)
{
    const bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return ((const uint8_t *)block)[big_endian ? index ^ 7 : index];
}

static void solve_tail(walk *w, const children *c)
{
    const pg_block *below = w->step->below;
    const pg_spreads *spreads = w->step->spreads;
    pg_block wins[TAIL];
    for (unsigned first = 0; first < TAIL; first++)
        wins[first] = below[c->pending[first]];
    for (unsigned i = 0; i < c->placed_count; i++)
        for (unsigned first = 0; first < TAIL; first++)
            wins[first] |= below[c->placed[i] + first];

#pragma GCC unroll 6
    for (unsigned gone = 0; gone < TAIL; gone++) {
        const pg_block *child = &below[c->pending[gone]];
#pragma GCC unroll 5
        for (unsigned digit = 0; digit < TAIL - 1; digit++) {
            const unsigned first = digit + (digit >= gone);
#pragma GCC unroll 3
            for (unsigned byte = 0; byte < CHILD_BITS / 8; byte++)
                wins[first] |= spreads->by_byte[gone - (gone > first)][byte]
                                               [byte_of(child, digit * CHILD_BITS / 8 + byte)];
        }
    }
    const pg_block ranks = {UINT64_MAX, UINT64_MAX >> (128 - PG_BLOCK_RANKS)};
    for (unsigned first = 0; first < TAIL; first++)
        w->out[first] = ranks & ~wins[first];
    w->out += TAIL;
}

/* Fixes the next digit, with `left` entries still open. `next` may be `c`. */
static inline void place(const walk *w, const children *c, unsigned left, unsigned digit,
                         children *next)
{
    for (unsigned i = 0; i < c->placed_count; i++)
        next->placed[i] = c->placed[i] + digit * w->blocks_of[left - 1];
    next->placed[c->placed_count] = c->pending[digit];
    next->placed_count = c->placed_count + 1;
    for (unsigned i = 0; i + 1 < left; i++) {
        const bool smaller = i < digit;
        next->pending[i] = c->pending[i + !smaller] + (digit - smaller) * w->blocks_of[left - 2];
    }
}

static void solve_all(walk *w, const children *c, unsigned left)
{
    if (left == TAIL) {
        solve_tail(w, c);
        return;
    }
    for (unsigned digit = 0; digit < left; digit++) {
        children next;
        place(w, c, left, digit, &next);
        solve_all(w, &next, left - 1);
    }
}

static pg_block solve_single_block(const pg_retrograde *step)
{
    pg_block losses = {0};
    for (unsigned rank = 1; rank < pg_factorial(step->n); rank++) {
        bool wins = false;
        for (unsigned gone = 0; gone < step->n; gone++)
            wins |= pg_table_loses(step->below, child_rank(step->n, rank, gone));
        if (!wins)
            set_bit(&losses, rank);
    }
    return losses;
}

static walk start_walk(const pg_retrograde *step, unsigned n, pg_block *out)
{
    walk w = {.step = step, .out = out, .blocks_of[TAIL - 1] = 1};
    for (unsigned k = TAIL; k <= n; k++)
        w.blocks_of[k] = k * w.blocks_of[k - 1];
    return w;
}

/* Fixes the first digits of a rank of size n, those of `block`, until `open` entries are left. */
static void walk_down(const walk *w, unsigned n, uint64_t block, unsigned open, children *c)
{
    *c = (children){0};
    for (unsigned left = n; left > open; left--) {
        place(w, c, left, (unsigned)(block / w->blocks_of[left - 1]), c);
        block %= w->blocks_of[left - 1];
    }
}

void pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice)
{
    if (step->n < TAIL) {
        *slice = solve_single_block(step);
    } else {
        walk w = start_walk(step, step->n, slice);
        children c;
        walk_down(&w, step->n, index * PG_SLICE_BLOCKS, PG_SLICE_N, &c);
        solve_all(&w, &c, step->n < PG_SLICE_N ? step->n : PG_SLICE_N);
    }
    if (index == 0)
        set_bit(slice, 0);
}

/* Where the table below is missing, the tails that hold the children are solved first. */
void pg_tail_solve(const pg_retrograde *step, unsigned n, uint64_t index, pg_block *tail)
{
    pg_block below[PG_MAX_RANK_N * TAIL];
    const pg_retrograde from_tails = {step->spreads, n, below};
    walk w = start_walk(n > step->n ? &from_tails : step, n, tail);
    children c;
    walk_down(&w, n, index * TAIL, TAIL, &c);
    for (size_t i = 0; n > step->n && i < n; i++) {
        uint64_t *child = i < TAIL ? &c.pending[i] : &c.placed[i - TAIL];
        pg_tail_solve(step, n - 1, *child / TAIL, &below[i * TAIL]);
        *child = i * TAIL + *child % TAIL;
    }
    solve_tail(&w, &c);
    if (index == 0)
        set_bit(tail, 0);
}
