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
 * in the same lane of step t - 2^b. The dots hold rubbish, which feeds only other dots. Steps come
 * in rounds of 16. The four low bits of H are quick; the children in its slow bits lie in earlier
 * rounds, and are gathered for a whole round at once.
 *
 * A child in X is the same lane and step of another block. So blocks are solved in layers of equal
 * |X|, and those of a layer are the work for threads. They lie in a ring, which holds two layers
 * for threads, and otherwise little more than one.
 *
 * Costs 2^(n-8) steps of about 30 + |X| operations, or 2^(n-9) of 20 + |X| with AVX-512.
 */
#include "solvers/vector/simd.h"

#include <stdatomic.h>

#define LOW VECTOR_LOG2
#define MID (SIMD_BLOCK_N - LOW)
#define MAX_OUTER (PG_MAX_N - LOW - MID)
#define STEPS ((1U << MID) + LOW)
#define QUICK 4
#define ROUND (1U << QUICK)
#define HALF ((LOW + 1) / 2)
#define BLOCKS_PER_JOB PG_CAPACITY(32, 2)

typedef struct block {
    vec steps[STEPS];
} block;

/* The same for every case. */
typedef struct constants {
    vec of_size[LOW + 1];       /* the lanes with that |L| */
    vec meeting[2][1U << HALF]; /* the lanes that meet a set, given by each half of its bits */

    /* For step k of a round. */
    vec having[2 * ROUND]; /* at 2^(b+1) + k % 2^(b+1): the lanes whose H has the quick bit b */
    vec lagging[LOW];      /* the lanes whose H still has the slow bits of the round before */

    uint32_t choose[MAX_OUTER + 1][MAX_OUTER + 1];
    uint8_t by_size[1U << MID]; /* every H, the smaller first */
    bool ready;
} constants;

_Static_assert(sizeof(constants) <= SIMD_STATE_SIZE, "other solvers keep room for the constants");

/* One thread's. Between blocks it is ready for the next. */
typedef struct workspace {
    vec unsorted[STEPS];
} workspace;

typedef struct game {
    vec real;         /* the lanes whose L exists: not all for a small case */
    vec rising;       /* the lanes whose L is increasing */
    unsigned longest; /* none of them has a larger |L| */
    const constants *fixed;
    const inversions *graph;
    unsigned mid;   /* positions in H: fewer than MID for a small case */
    unsigned outer; /* positions in X */

    unsigned asked;             /* the size of the subsets that are asked about */
    atomic_uint_least64_t lost; /* one of them that the mover loses, or 0 */
    uint32_t blocks;            /* in the layers that were begun */
} game;

typedef struct layer {
    game *game;
    const pg_options *options;
    block *ring;
    int32_t slots;
    unsigned size; /* |X| */
    int32_t start; /* the slot of its first block */
} layer;

static vec lanes_having(const constants *fixed, unsigned bit, unsigned step)
{
    vec lanes = VEC_NONE;
    for (unsigned size = 0; size <= LOW; size++)
        if ((step - size) >> bit & 1)
            lanes |= fixed->of_size[size];
    return lanes;
}

static void prepare(constants *fixed)
{
    vec with[2 * HALF] = {VEC_NONE}; /* the lanes whose L has that position */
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
        for (unsigned set = 1; set < 1U << HALF; set++)
            fixed->meeting[half][set] = fixed->meeting[half][set & (set - 1)] |
                                        with[HALF * half + (unsigned)__builtin_ctz(set)];
    for (unsigned bit = 0; bit < QUICK; bit++)
        for (unsigned step = 0; step < 2U << bit; step++)
            fixed->having[(2U << bit) + step] = lanes_having(fixed, bit, step);
    for (unsigned step = 0; step < LOW; step++)
        fixed->lagging[step] = lanes_having(fixed, QUICK, step);
    for (unsigned from = 0; from <= MAX_OUTER; from++) {
        fixed->choose[from][0] = 1;
        for (unsigned taken = 1; taken <= from; taken++)
            fixed->choose[from][taken] =
                fixed->choose[from - 1][taken - 1] + fixed->choose[from - 1][taken];
    }
    for (int size = 0, count = 0; size <= MID; size++)
        for (unsigned high = 0; high < 1U << MID; high++)
            if (__builtin_popcount(high) == size)
                fixed->by_size[count++] = (uint8_t)high;
    fixed->ready = true;
}

/* The lanes whose L has one of these positions. */
INLINE vec meeting(const constants *fixed, uint64_t positions)
{
    const unsigned half = (1U << HALF) - 1;
    return fixed->meeting[0][positions & half] | fixed->meeting[1][positions >> HALF & half];
}

static void clear_workspace(workspace *w)
{
    memset(w->unsorted, 0xff, sizeof w->unsorted);
}

static void list_inversions(const pg_perm *perm, inversions *graph)
{
    graph->n = perm->n;
    uint8_t position_of[PG_MAX_N + 1] = {0};
    for (unsigned position = 0; position < perm->n; position++)
        position_of[perm->entries[position]] = (uint8_t)position;
    uint64_t larger = 0;
    for (unsigned value = perm->n; value > 0; value--) {
        const uint64_t here = UINT64_C(1) << position_of[value];
        graph->earlier[position_of[value]] = larger & (here - 1);
        larger |= here;
    }
}

static void find_rising(game *g)
{
    g->rising = VEC_ALL;
    for (unsigned position = 1; position < LOW && position < g->graph->n; position++)
        g->rising &=
            ~(meeting(g->fixed, 1U << position) & meeting(g->fixed, g->graph->earlier[position]));
    g->longest = g->mid < QUICK ? LOW : LOW / 2;
    for (unsigned size = LOW / 2 + 1; g->mid >= QUICK && size <= LOW; size++)
        g->longest += !vec_is_all(~(g->rising & g->fixed->of_size[size]));
}

/*
 * Unmarks the increasing sets of block X, and returns whether it has any. For one H they are a
 * vector, which is then skewed.
 */
static bool unmark_increasing(const game *g, uint32_t outer, vec unsorted[STEPS])
{
    uint64_t barred = 0;
    for (uint32_t rest = outer; rest != 0; rest &= rest - 1)
        barred |= g->graph->earlier[LOW + MID + __builtin_ctz(rest)];
    if (barred >> (LOW + MID) & outer)
        return false;

    /* Each increasing H, with the positions that it bars. Writing one too many spares a branch. */
    struct rising {
        uint16_t steps;
        uint16_t barred;
    } found[(1U << MID) + 1];
    found[0] = (struct rising){0, (uint16_t)barred};
    unsigned count = 1;
    for (unsigned bit = g->mid; bit-- > 0;) {
        for (unsigned i = 0, known = count; i < known; i++) {
            const struct rising was = found[i];
            found[count] = (struct rising){(uint16_t)(was.steps | 1U << bit),
                                           (uint16_t)(was.barred | g->graph->earlier[LOW + bit])};
            count += !(was.barred >> (LOW + bit) & 1);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        const vec lanes = g->rising & ~meeting(g->fixed, found[i].barred);
        UNROLLED
        for (unsigned size = 0; size <= LOW; size++)
            if (size <= LOW / 2 || size <= g->longest)
                unsorted[(size_t)found[i].steps + size] ^= lanes & g->fixed->of_size[size];
    }
    if (outer == 0)
        unsorted[0] = VEC_ALL; /* the empty set loses as it is */
    return true;
}

/* Adds the lanes that have a losing child in a slow bit, for `count` steps from step `first`. */
INLINE void gather_slow(const constants *fixed, const block *own, size_t first, unsigned count,
                        vec wins[ROUND])
{
    for (size_t bit = ROUND; bit <= first && bit < 1U << MID; bit *= 2) {
        const vec *child = &own->steps[first - bit];
        const bool now = first & bit;
        const bool before = (first - ROUND) & bit;
        if (now && before) {
            UNROLLED
            for (unsigned k = 0; k < count; k++)
                wins[k] |= child[k];
        } else if (now) {
            UNROLLED
            for (unsigned k = 0; k < count; k++)
                wins[k] |= k < LOW ? child[k] & ~fixed->lagging[k] : child[k];
        } else if (before) {
            UNROLLED
            for (unsigned k = 0; k < LOW; k++)
                wins[k] |= child[k] & fixed->lagging[k];
        }
    }
}

/* The same for the children in X, but for the first two. */
INLINE void gather_outer(const block *const *children, unsigned size, size_t first, unsigned count,
                         vec wins[ROUND])
{
    for (unsigned i = 2; i < size; i++) {
        UNROLLED
        for (unsigned k = 0; k < count; k++)
            wins[k] |= children[i]->steps[first + k];
    }
}

/*
 * `children` are the blocks of X less one member, or NULL if X is empty. Two of them are read step
 * by step, so that the wait for memory overlaps with the work.
 */
INLINE void solve_block(const game *g, uint32_t outer, const block *const *children,
                        block *restrict out, workspace *restrict w)
{
    const bool any_increasing = unmark_increasing(g, outer, w->unsorted);
    const constants *fixed = g->fixed;
    const unsigned size = children ? (unsigned)__builtin_popcount(outer) : 0;
    const block *one = children ? children[0] : NULL;
    const block *other = children ? children[size > 1] : NULL;
    const size_t steps = (1U << g->mid) + LOW;
    vec last = VEC_NONE;
    for (size_t first = 0; first < steps; first += ROUND) {
        vec wins[ROUND] = {VEC_NONE};
        if (first + ROUND <= STEPS) {
            gather_outer(children, size, first, ROUND, wins);
            gather_slow(fixed, out, first, ROUND, wins);
        } else {
            gather_outer(children, size, first, LOW, wins);
            gather_slow(fixed, out, first, LOW, wins);
        }
        vec *lose = &out->steps[first];
        const vec *before = first > 0 ? lose - ROUND : fixed->having; /* any will do for dots */
        vec *unsorted = &w->unsorted[any_increasing ? first : 0];
        UNROLLED
        for (unsigned k = 0; k < ROUND; k++) {
            if (__builtin_popcount((k - LOW) % ROUND) <= 1 && first + k == steps) /* 2^mid + LOW */
                return;
            if (children)
                wins[k] = vec_or3(one->steps[first + k], other->steps[first + k], wins[k]);
            UNROLLED
            for (unsigned back = ROUND / 2; back > 1; back /= 2)
                wins[k] =
                    vec_or_both(wins[k], k >= back ? lose[k - back] : before[ROUND + k - back],
                                fixed->having[2 * back + k % (2 * back)]);
            wins[k] = vec_or_both(vec_settled(wins[k]), last, fixed->having[2 + k % 2]);

            /* An increasing set has only losing children, so it loses exactly where it "wins". */
            lose[k] = last = vec_settled(vec_or_raised(wins[k], last) ^ unsorted[k]);
            unsorted[k] = VEC_ALL;
        }
    }
}

static void solve_first_block(const game *g, block *out, workspace *w)
{
    solve_block(g, 0, NULL, out, w);
}

/* Notes a set of the asked size that the mover loses in block X, if there is any. */
static void look_for_loss(game *g, uint32_t outer, const block *solved)
{
    const constants *fixed = g->fixed;
    const unsigned wanted = g->asked - (unsigned)__builtin_popcount(outer);
    const uint8_t *highs = fixed->by_size;
    for (unsigned size = 0; size <= g->mid; highs += fixed->choose[MID][size++]) {
        const unsigned low = wanted - size;
        if (low > LOW)
            continue;
        const vec *steps = &solved->steps[low];
        vec lost = VEC_NONE;
#pragma GCC unroll 7
        for (unsigned i = 0; i < fixed->choose[g->mid][size]; i++)
            lost |= steps[highs[i]];
        lost &= fixed->of_size[low] & g->real;
        if (vec_is_all(~lost))
            continue;
        const unsigned lane = vec_first_lane(lost);
        while (!vec_lane(steps[*highs], lane))
            highs++;
        g->lost = (uint64_t)outer << SIMD_BLOCK_N | (unsigned)*highs << LOW | lane;
        return;
    }
}

/*
 * Within a layer, the sets x1 < x2 < ... come in the order of a dictionary. So each member x stands
 * for the sets that come later because they have a larger one in its place.
 */
static uint32_t later_sets(const layer *l, unsigned x, unsigned members_from_x)
{
    return l->game->fixed->choose[l->game->outer - 1 - x][members_from_x];
}

/* `offset` counts from the layer's first block, and is less than the ring either way. */
static block *block_at(const layer *l, int32_t offset)
{
    int32_t slot = l->start + offset;
    slot += slot < 0 ? l->slots : slot >= l->slots ? -l->slots : 0;
    return &l->ring[slot];
}

/* Returns the X that so many sets follow in its layer, and finds its children. */
static uint32_t find_block(const layer *l, uint32_t later, const block **children)
{
    uint32_t outer = 0;
    uint32_t moved = 0; /* what the members before x add up to once x is gone */
    for (unsigned x = 0, left = l->size; left > 0; x++) {
        if (later_sets(l, x, left) > later)
            continue;
        outer |= UINT32_C(1) << x;
        later -= later_sets(l, x, left--);
        *children++ = block_at(l, -1 - (int32_t)(moved + later));
        moved += later_sets(l, x, left);
    }
    return outer;
}

static pg_status solve_blocks(void *user, uint64_t job, unsigned worker, pg_error *error)
{
    (void)worker;
    const layer *l = user;
    const uint32_t total = l->game->fixed->choose[l->game->outer][l->size];
    const uint32_t first = (uint32_t)job * BLOCKS_PER_JOB;
    const uint32_t end = total - first < BLOCKS_PER_JOB ? total : first + BLOCKS_PER_JOB;
    if (l->game->lost)
        return PG_OK;
    workspace w;
    clear_workspace(&w);
    for (uint32_t rank = first; rank < end && !l->game->lost; rank++) {
        const block *children[MAX_OUTER] = {0};
        const uint32_t outer = find_block(l, total - 1 - rank, children);
        block *out = block_at(l, (int32_t)rank);
        solve_block(l->game, outer, children, out, &w);
        if (l->size + SIMD_BLOCK_N >= l->game->asked)
            look_for_loss(l->game, outer, out);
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

/* No block is further from a child than the widest layers of all smaller X add up to (Harper). */
static uint64_t fewest_slots(unsigned outer)
{
    uint64_t slots = 1;
    for (unsigned smaller = 0; smaller < outer; smaller++)
        slots += widest_layer(smaller);
    return slots;
}

static uint64_t ring_slots(unsigned outer, bool on_threads)
{
    return on_threads ? 2 * widest_layer(outer) : fewest_slots(outer);
}

static uint64_t scratch_size(unsigned n)
{
    return ring_slots(outer_count(n), true) * sizeof(block);
}

static unsigned low_count(unsigned n)
{
    return n < LOW ? n : LOW;
}

/* Leaves the rest of the game to be filled in for each case. */
static void set_up(game *g, constants *fixed, unsigned n)
{
    if (!fixed->ready)
        prepare(fixed);
    g->fixed = fixed;
    g->outer = outer_count(n);
    g->mid = n - low_count(n) - g->outer;
    g->real = ~meeting(fixed, UINT64_MAX << low_count(n));
}

/* Solves layer after layer, until `lost` is set or no larger set is asked about. */
static pg_status solve_layers(const pg_batch *batch, game *g, block *memory, pg_error *error)
{
    const uint64_t slots = ring_slots(g->outer, batch->pool);
    layer l = {g, batch->options, memory, (int32_t)slots, .size = 1, .start = 1};
    for (; l.size <= g->outer && l.size <= g->asked && !g->lost; l.size++) {
        const uint32_t blocks = g->fixed->choose[g->outer][l.size];
        PG_TRY(
            pg_pool_run(batch->pool, (blocks - 1) / BLOCKS_PER_JOB + 1, solve_blocks, &l, error));
        l.start = (l.start + (int32_t)blocks) % l.slots;
        g->blocks += blocks;
    }
    return PG_OK;
}

pg_status pg_simd_wins_all(const pg_batch *batch, const inversions *graph, unsigned size,
                           simd_outcome *outcome, pg_error *error)
{
    game g = {.graph = graph, .asked = size, .blocks = 1};
    workspace w;
    block first;
    set_up(&g, batch->state, graph->n);
    clear_workspace(&w);
    find_rising(&g);
    solve_first_block(&g, &first, &w);
    look_for_loss(&g, 0, &first);
    if (g.outer > 0 && !g.lost) {
        void *memory;
        const uint64_t bytes = ring_slots(g.outer, batch->pool) * sizeof(block);
        PG_TRY(pg_batch_reserve(batch, bytes, &memory, error));
        PG_TRY(solve_layers(batch, &g, memcpy(memory, &first, sizeof first), error));
    }
    *outcome = (simd_outcome){g.lost, (uint64_t)g.blocks << SIMD_BLOCK_N};
    return PG_OK;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    const unsigned low = low_count(batch->n);
    block *first = batch->scratch;
    inversions graph;
    game g = {.graph = &graph, .asked = batch->n};
    workspace w;
    set_up(&g, batch->state, batch->n);
    clear_workspace(&w);
    for (size_t i = 0; i < batch->count; i++) {
        list_inversions(&batch->cases[i], &graph);
        find_rising(&g);
        solve_first_block(&g, first, &w);
        bool lost = vec_lane(first->steps[(1U << g.mid) - 1 + low], (1U << low) - 1);
        if (g.outer > 0) {
            PG_TRY(solve_layers(batch, &g, first, error));
            lost = atomic_exchange(&g.lost, 0) != 0;
        }
        batch->winners[i] = lost ? PG_BOB : PG_ALICE;
    }
    return PG_OK;
}

const pg_kernel KERNEL(pg_simd) = {solve, scratch_size, sizeof(constants)};
