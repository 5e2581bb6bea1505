/*
 * simd: one case at a time, a vector of its subsets an instruction.
 *
 *     lose(S) = S is increasing, or no v in S has lose(S - v)
 *
 * A set of positions is cut in three. The numbers are for 256-bit vectors:
 *
 *     position    0 ....... 7 | 8 ...... 14 | 15 .......... n-1
 *     part        L: a lane   | H: a step   | X: a block
 *
 * If a vector held all L of one H, a lane's children in L would lie in that same vector, and it
 * would need eight passes. So the block is skewed: lane L of step t holds H = t - |L|.
 *
 *     step t      0     1     2     3    ...   135
 *     |L| = 0    H=0   H=1   H=2   H=3
 *     |L| = 1     .    H=0   H=1   H=2
 *     |L| = 2     .     .    H=0   H=1
 *     |L| = 8     .     .     .     .    ...  H=127
 *
 * Now every child in L lies in step t - 1, one shift away, and the child without bit b of H lies
 * in the same lane of step t - 2^b. The dots hold rubbish, which feeds only other dots. A child
 * in X is the same lane and step of another block, so blocks are solved in layers of equal |X|:
 * two layers are all the memory needed, and the blocks of a layer are the work for threads.
 *
 * Costs 2^(n-8) steps of about 35 + |X| operations.
 */
#include "solvers/solver.h"
#include "solvers/vector/vector.h"

#define LOW VECTOR_LOG2
#define MID 7
#define MAX_OUTER (PG_MAX_N - LOW - MID)
#define STEPS ((1U << MID) + LOW)
#define LOOK_BACK (1U << (MID - 1))
#define BLOCKS_PER_JOB 32

typedef struct block {
    vec steps[STEPS];
} block;

/* The same for every case. */
typedef struct constants {
    vec of_size[LOW + 1]; /* the lanes with that |L| */
    vec meeting[2][16];   /* the lanes that meet a set, given by its low and its high four bits */
    vec having[2 << MID]; /* the lanes whose H has bit b at step t; see having_bit() */
    uint32_t choose[MAX_OUTER + 1][MAX_OUTER + 1];
    bool ready;
} constants;

typedef struct game {
    const constants *fixed;
    unsigned mid;                /* positions in H: fewer than MID for a small case */
    unsigned outer;              /* positions in X */
    uint64_t inverted[PG_MAX_N]; /* for each position, the earlier ones that hold more */
    vec rising;                  /* the lanes whose L is increasing */
} game;

typedef struct layer {
    const game *game;
    const pg_options *options;
    unsigned size; /* |X| */
    const block *below;
    block *blocks; /* in the numerical order of X */
} layer;

/* The pattern of bit b repeats every 2^(b+1) steps, so that many are kept, from that index on. */
INLINE unsigned having_bit(unsigned bit, unsigned step)
{
    const unsigned period = 2U << bit;
    return period + step % period;
}

static void prepare(constants *fixed)
{
    vec with[8] = {VEC_NONE}; /* the lanes whose L has that position */
    UNROLLED
    for (unsigned position = 0; position < LOW; position++)
        with[position] = vec_raise(VEC_ALL, position);

    fixed->of_size[0] = VEC_ALL;
    for (unsigned position = 0; position < LOW; position++) {
        for (unsigned size = LOW; size > 0; size--)
            fixed->of_size[size] = (fixed->of_size[size] & ~with[position]) |
                                   (fixed->of_size[size - 1] & with[position]);
        fixed->of_size[0] &= ~with[position];
    }
    for (unsigned half = 0; half < 2; half++)
        for (unsigned set = 1; set < 16; set++)
            fixed->meeting[half][set] = fixed->meeting[half][set & (set - 1)] |
                                        with[4 * half + (unsigned)__builtin_ctz(set)];
    for (unsigned bit = 0; bit < MID; bit++)
        for (unsigned step = 0; step < 2U << bit; step++)
            for (unsigned size = 0; size <= LOW; size++)
                if ((step - size) >> bit & 1)
                    fixed->having[having_bit(bit, step)] |= fixed->of_size[size];
    for (unsigned from = 0; from <= MAX_OUTER; from++) {
        fixed->choose[from][0] = 1;
        for (unsigned taken = 1; taken <= from; taken++)
            fixed->choose[from][taken] =
                fixed->choose[from - 1][taken - 1] + fixed->choose[from - 1][taken];
    }
    fixed->ready = true;
}

/* The lanes whose L has one of these positions. */
INLINE vec meeting(const constants *fixed, uint64_t positions)
{
    return fixed->meeting[0][positions & 15] | fixed->meeting[1][positions >> 4 & 15];
}

static void set_up(game *g, const pg_perm *perm)
{
    uint8_t position_of[PG_MAX_N + 1] = {0};
    for (unsigned position = 0; position < perm->n; position++)
        position_of[perm->entries[position]] = (uint8_t)position;
    uint64_t larger = 0;
    for (unsigned value = perm->n; value > 0; value--) {
        const uint64_t here = UINT64_C(1) << position_of[value];
        g->inverted[position_of[value]] = larger & (here - 1);
        larger |= here;
    }
    g->rising = VEC_ALL;
    for (unsigned position = 1; position < LOW && position < perm->n; position++)
        g->rising &=
            ~(meeting(g->fixed, 1U << position) & meeting(g->fixed, g->inverted[position]));
}

/* Marks the increasing sets of block X: for one H they are a vector, which is then skewed. */
static void mark_increasing(const game *g, uint32_t outer, vec increasing[STEPS])
{
    memset(increasing, 0, ((1U << g->mid) + LOW) * sizeof(vec));
    uint64_t barred = 0;
    for (uint32_t rest = outer; rest != 0; rest &= rest - 1)
        barred |= g->inverted[LOW + MID + __builtin_ctz(rest)];
    if (barred >> (LOW + MID) & outer)
        return;

    /* Each increasing H, with the positions that it bars. One more is written than is kept. */
    struct {
        uint16_t steps;
        uint16_t barred;
    } found[(1U << MID) + 1];
    found[0].steps = 0;
    found[0].barred = (uint16_t)barred;
    unsigned count = 1;
    for (unsigned bit = g->mid; bit-- > 0;) {
        for (unsigned i = 0, known = count; i < known; i++) {
            found[count].steps = (uint16_t)(found[i].steps | 1U << bit);
            found[count].barred = (uint16_t)(found[i].barred | g->inverted[LOW + bit]);
            count += ~(unsigned)found[i].barred >> (LOW + bit) & 1;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        const vec lanes = g->rising & ~meeting(g->fixed, found[i].barred);
        UNROLLED
        for (unsigned size = 0; size <= LOW; size++)
            increasing[found[i].steps + size] |= lanes & g->fixed->of_size[size];
    }
}

/* On entry, `out` marks the sets that have a losing child in X, unless X is empty. */
INLINE void solve_block(const game *g, uint32_t outer, block *out)
{
    vec increasing[STEPS];
    mark_increasing(g, outer, increasing);

    /* Early steps look back before the first, but only at lanes that they then mask out. */
    vec history[LOOK_BACK + STEPS];
    memset(history, 0, LOOK_BACK * sizeof(vec));
    vec *lose = history + LOOK_BACK;
    vec last = VEC_NONE;
    const vec *having = g->fixed->having;
    for (unsigned step = 0, steps = (1U << g->mid) + LOW; step < steps; step++, lose++) {
        vec wins = outer ? out->steps[step] : VEC_NONE;
        UNROLLED
        for (unsigned bit = MID - 1; bit > 0; bit--)
            wins |= *(lose - (1U << bit)) & having[having_bit(bit, step)];
        wins |= last & having[having_bit(0, step)];
        UNROLLED
        for (unsigned position = 0; position < LOW; position++)
            wins |= vec_raise(last, position);
        last = increasing[step] | ~wins;
        *lose = last;
        out->steps[step] = last;
    }
}

/* Within a layer, the set x1 < x2 < ... has the rank C(x1, 1) + C(x2, 2) + ... */
static uint32_t outer_of_rank(const layer *l, uint32_t rank)
{
    uint32_t outer = 0;
    for (unsigned position = l->game->outer, left = l->size; left > 0;) {
        const uint32_t before = l->game->fixed->choose[--position][left];
        if (before <= rank) {
            outer |= UINT32_C(1) << position;
            rank -= before;
            left--;
        }
    }
    return outer;
}

static void gather_children(const layer *l, uint32_t outer, uint32_t rank, block *out)
{
    const constants *fixed = l->game->fixed;
    const block *children[MAX_OUTER];
    uint32_t moved_down = 0; /* what the later members add to the rank once one before is gone */
    for (unsigned i = l->size; i > 0; i--) {
        const int position = 31 - __builtin_clz(outer);
        outer ^= UINT32_C(1) << position;
        rank -= fixed->choose[position][i];
        children[i - 1] = &l->below[rank + moved_down];
        moved_down += fixed->choose[position][i - 1];
    }
    for (unsigned step = 0; step < STEPS; step++) {
        vec wins = VEC_NONE;
        for (unsigned i = 0; i < l->size; i++)
            wins |= children[i]->steps[step];
        out->steps[step] = wins;
    }
}

static pg_status solve_blocks(void *user, uint64_t job, unsigned worker, pg_error *error)
{
    (void)worker;
    const layer *l = user;
    const uint32_t total = l->game->fixed->choose[l->game->outer][l->size];
    const uint32_t first = (uint32_t)job * BLOCKS_PER_JOB;
    for (uint32_t rank = first; rank < total && rank < first + BLOCKS_PER_JOB; rank++) {
        const uint32_t outer = outer_of_rank(l, rank);
        gather_children(l, outer, rank, &l->blocks[rank]);
        solve_block(l->game, outer, &l->blocks[rank]);
    }
    return pg_poll(l->options, error);
}

static unsigned outer_count(unsigned n)
{
    return n > LOW + MID ? n - LOW - MID : 0;
}

static uint64_t widest_layer(unsigned outer)
{
    uint64_t blocks = 1;
    for (unsigned i = 0; i < outer / 2; i++)
        blocks = blocks * (outer - i) / (i + 1);
    return blocks;
}

static uint64_t scratch_size(unsigned n)
{
    return 2 * widest_layer(outer_count(n)) * sizeof(block);
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    constants *fixed = batch->state;
    if (!fixed->ready)
        prepare(fixed);
    const unsigned low = batch->n < LOW ? batch->n : LOW;
    game g = {.fixed = fixed, .outer = outer_count(batch->n)};
    g.mid = batch->n - low - g.outer;
    block *const layers[2] = {batch->scratch, (block *)batch->scratch + widest_layer(g.outer)};

    for (size_t i = 0; i < batch->count; i++) {
        set_up(&g, &batch->cases[i]);
        solve_block(&g, 0, layers[0]);
        for (unsigned size = 1; size <= g.outer; size++) {
            layer l = {&g, batch->options, size, layers[(size - 1) % 2], layers[size % 2]};
            const uint32_t jobs = (fixed->choose[g.outer][size] - 1) / BLOCKS_PER_JOB + 1;
            PG_TRY(pg_pool_run(batch->pool, jobs, solve_blocks, &l, error));
        }
        const vec whole = layers[g.outer % 2]->steps[(1U << g.mid) - 1 + low];
        batch->winners[i] = vec_lane(whole, (1U << low) - 1) ? PG_BOB : PG_ALICE;
    }
    return PG_OK;
}

const pg_kernel KERNEL(pg_simd) = {solve, scratch_size, sizeof(constants)};
