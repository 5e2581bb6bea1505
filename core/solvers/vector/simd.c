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
#include "solvers/vector/simd.h"

#include <stdatomic.h>

#define LOW VECTOR_LOG2
#define MID (SIMD_BLOCK_N - LOW)
#define QUICK 4
#define MAX_OUTER (PG_MAX_N - LOW - MID)
#define STRIDE 8
#define STEPS ((1U << MID) + STRIDE) /* room for LOW steps of skew */
#define LOOK_BACK (1U << (MID - 1))
#define BLOCKS_PER_JOB PG_CAPACITY(32, 2)

typedef struct block {
    vec steps[STEPS];
} block;

/* The same for every case. */
typedef struct constants {
    vec of_size[LOW + 1]; /* the lanes with that |L| */
    vec meeting[2][16];   /* the lanes that meet a set, given by its low and its high four bits */

    /* The lanes whose H has a bit, by step. For the quick bits that soon repeats. */
    vec having_quick[1U << QUICK][QUICK];
    vec having_slow[STEPS][MID - QUICK];

    uint32_t choose[MAX_OUTER + 1][MAX_OUTER + 1];
    uint8_t by_size[1U << MID]; /* every H, the smaller first */
    bool ready;
} constants;

_Static_assert(sizeof(constants) <= SIMD_STATE_SIZE, "other solvers keep room for the constants");

/* One thread's. Between blocks it is ready for the next. */
typedef struct workspace {
    vec unsorted[STEPS];
    vec history[LOOK_BACK + STEPS]; /* early steps look back before the first, under a mask */
} workspace;

typedef struct game {
    vec rising; /* the lanes whose L is increasing */
    vec real;   /* the lanes whose L exists: not all for a small case */
    const constants *fixed;
    const inversions *graph;
    unsigned mid;   /* positions in H: fewer than MID for a small case */
    unsigned outer; /* positions in X */

    unsigned asked;   /* the size of the subsets that are asked about */
    atomic_bool lost; /* the mover loses one of them */
} game;

typedef struct layer {
    game *game;
    const pg_options *options;
    unsigned size; /* |X| */
    const block *below;
    block *blocks; /* in the numerical order of X */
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
    for (unsigned step = 0; step < 1U << QUICK; step++)
        for (unsigned bit = 0; bit < QUICK; bit++)
            fixed->having_quick[step][bit] = lanes_having(fixed, bit, step);
    for (unsigned step = 0; step < STEPS; step++)
        for (unsigned bit = QUICK; bit < MID; bit++)
            fixed->having_slow[step][bit - QUICK] = lanes_having(fixed, bit, step);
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
    return fixed->meeting[0][positions & 15] | fixed->meeting[1][positions >> 4 & 15];
}

static void clear_workspace(workspace *w)
{
    memset(w->unsorted, 0xff, sizeof w->unsorted);
    memset(w->history, 0, LOOK_BACK * sizeof(vec));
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
}

/* Unmarks the increasing sets of block X: for one H they are a vector, which is then skewed. */
static void unmark_increasing(const game *g, uint32_t outer, vec unsorted[STEPS])
{
    uint64_t barred = 0;
    for (uint32_t rest = outer; rest != 0; rest &= rest - 1)
        barred |= g->graph->earlier[LOW + MID + __builtin_ctz(rest)];
    if (barred >> (LOW + MID) & outer)
        return;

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
            unsorted[(size_t)found[i].steps + size] ^= lanes & g->fixed->of_size[size];
    }
}

/* The lanes with a losing child in the step before, as a tree: the next step waits for this. */
INLINE vec wins_from_last(vec last, vec wins)
{
    vec raised[8] = {VEC_NONE};
    UNROLLED
    for (unsigned position = 0; position < LOW; position++)
        raised[position] = vec_raise(last, position);
    const vec near = vec_settled(raised[0] | raised[1]) | vec_settled(raised[2] | wins);
    const vec far = vec_settled(raised[3] | raised[4]) | vec_settled(raised[5] | raised[6]);
    return vec_settled(near) | vec_settled(far | raised[7]);
}

/* On entry, `out` marks the sets that have a losing child in X, unless X is empty. */
INLINE void solve_block(const game *g, uint32_t outer, block *out, workspace *w)
{
    unmark_increasing(g, outer, w->unsorted);
    if (outer == 0)
        w->unsorted[0] |= g->fixed->of_size[0]; /* the empty set loses as it is */

    vec *lose = w->history + LOOK_BACK;
    vec last = VEC_NONE;
    for (size_t step = 0, steps = (1U << g->mid) + LOW; step < steps; step++, lose++) {
        const vec *quick = g->fixed->having_quick[step % (1U << QUICK)];
        const vec *slow = g->fixed->having_slow[step];
        vec wins = outer ? out->steps[step] : VEC_NONE;
        UNROLLED
        for (unsigned bit = MID - 1; bit > 0; bit--)
            wins |= *(lose - (1U << bit)) & (bit < QUICK ? quick[bit] : slow[bit - QUICK]);
        wins = wins_from_last(last, vec_settled(wins) | (last & quick[0]));

        /* An increasing set has only losing children, so it loses exactly where `wins` is set. */
        *lose = out->steps[step] = last = wins ^ w->unsorted[step];
        w->unsorted[step] = VEC_ALL;
    }
}

/* Notes whether the mover loses a set of the asked size in a block with that |X|. */
static void look_for_loss(game *g, unsigned outer_size, const block *solved)
{
    vec lost = VEC_NONE;
    const uint8_t *highs = g->fixed->by_size;
    for (unsigned size = 0; size <= g->mid; highs += g->fixed->choose[MID][size++]) {
        const unsigned low = g->asked - outer_size - size;
        if (low > LOW)
            continue;
        vec lanes = VEC_NONE;
        for (unsigned i = 0; i < g->fixed->choose[g->mid][size]; i++)
            lanes |= solved->steps[highs[i] + low];
        lost |= lanes & g->fixed->of_size[low];
    }
    if (!vec_is_all(~(lost & g->real)))
        g->lost = true;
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
    for (unsigned step = 0; step < STEPS; step += STRIDE) {
        vec wins[STRIDE] = {VEC_NONE};
        for (unsigned i = 0; i < l->size; i++) {
            UNROLLED
            for (unsigned k = 0; k < STRIDE; k++)
                wins[k] |= children[i]->steps[step + k];
        }
        UNROLLED
        for (unsigned k = 0; k < STRIDE; k++)
            out->steps[step + k] = wins[k];
    }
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
        const uint32_t outer = outer_of_rank(l, rank);
        gather_children(l, outer, rank, &l->blocks[rank]);
        solve_block(l->game, outer, &l->blocks[rank], &w);
        if (l->size + SIMD_BLOCK_N >= l->game->asked)
            look_for_loss(l->game, l->size, &l->blocks[rank]);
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
    block *const layers[2] = {memory, memory + widest_layer(g->outer)};
    for (unsigned size = 1; size <= g->outer && size <= g->asked && !g->lost; size++) {
        layer l = {g, batch->options, size, layers[(size - 1) % 2], layers[size % 2]};
        const uint32_t jobs = (g->fixed->choose[g->outer][size] - 1) / BLOCKS_PER_JOB + 1;
        PG_TRY(pg_pool_run(batch->pool, jobs, solve_blocks, &l, error));
    }
    return PG_OK;
}

pg_status pg_simd_wins_all(const pg_batch *batch, const inversions *graph, unsigned size,
                           bool *wins, pg_error *error)
{
    game g = {.graph = graph, .asked = size};
    workspace w;
    block first;
    set_up(&g, batch->state, graph->n);
    clear_workspace(&w);
    find_rising(&g);
    solve_block(&g, 0, &first, &w);
    look_for_loss(&g, 0, &first);
    if (g.outer > 0 && !g.lost) {
        void *memory;
        PG_TRY(pg_batch_reserve(batch, scratch_size(graph->n), &memory, error));
        PG_TRY(solve_layers(batch, &g, memcpy(memory, &first, sizeof first), error));
    }
    *wins = !g.lost;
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
        solve_block(&g, 0, first, &w);
        bool lost = vec_lane(first->steps[(1U << g.mid) - 1 + low], (1U << low) - 1);
        if (g.outer > 0) {
            PG_TRY(solve_layers(batch, &g, first, error));
            lost = atomic_exchange(&g.lost, false);
        }
        batch->winners[i] = lost ? PG_BOB : PG_ALICE;
    }
    return PG_OK;
}

const pg_kernel KERNEL(pg_simd) = {solve, scratch_size, sizeof(constants)};
