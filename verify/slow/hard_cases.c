#include "verify/slow/hard_cases.h"

#include <stdlib.h>

#include "game/perm.h"
#include "game/random.h"
#include "game/shapes.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "text/text.h"

#define SPREAD_TRIES 400 /* each a thousand times cheaper than a search */

#define MEMO_BITS (PG_JUDGE_MAX_N + 1) /* so it is at most half full */
#define LOW_NIBBLES UINT64_C(0x0f0f0f0f0f0f0f0f)
#define BYTE_ONES UINT64_C(0x0101010101010101)

const hard_file hard_files[HARD_FILE_COUNT] = {
    {"pattern-memo", "slow for a memo of patterns that is kept between cases", MODEL_PATTERN_MEMO,
     24},
    {"subset-memo", "slow for a memo of subsets", MODEL_SUBSET_MEMO, 100, true},
    {"no-memo", "slow for a search without a memo", MODEL_NO_MEMO, 10, true},
    {"cleared-memo", "slow for a memo of patterns that is cleared for each case",
     MODEL_PATTERN_MEMO, 300, true},
    {"many-patterns", "slow for a memo of patterns if every move is tried", MODEL_PATTERN_MEMO, 0},
};

/* ---- The model ---------------------------------------------------------------------------- */

/* A position, four bits an entry, with the first entry lowest. No entry is 0. */
typedef uint64_t packed;

typedef struct memo_slot {
    packed position;
    uint64_t steps : 47; /* of its whole search */
    uint64_t won : 1;
    uint64_t stamp : 16; /* the slot is empty unless this is the model's */
} memo_slot;

typedef struct model {
    search_model kind;
    uint16_t stamp;
    uint64_t steps;
    memo_slot memo[1 << MEMO_BITS];
} model;

static bool is_increasing(packed position)
{
    for (; position > 15; position >>= 4)
        if ((position & 15) > (position >> 4 & 15))
            return false;
    return true;
}

/* 1 in each byte of `entries` that is above `value`. */
static uint64_t above(uint64_t entries, uint64_t value)
{
    return (entries + (15 - value) * BYTE_ONES) >> 4 & BYTE_ONES;
}

static packed after_move(const model *m, packed position, unsigned index)
{
    const uint64_t before = (UINT64_C(1) << 4 * index) - 1;
    const uint64_t value = position >> 4 * index & 15;
    const packed rest = (position & before) | (position >> 4 & ~before);
    if (m->kind == MODEL_SUBSET_MEMO || m->kind == MODEL_NO_MEMO)
        return rest;
    return rest - above(rest & LOW_NIBBLES, value) - (above(rest >> 4 & LOW_NIBBLES, value) << 4);
}

static bool ends_at_once(const model *m, packed position, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        if (is_increasing(after_move(m, position, i)))
            return true;
    return false;
}

/* Whether the mover wins. A move costs a step for each entry. */
static bool search(model *m, packed position, unsigned n)
{
    size_t at = (size_t)(position * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MEMO_BITS));
    while (m->memo[at].stamp == m->stamp && m->memo[at].position != position)
        at = (at + 1) % PG_COUNT(m->memo);
    memo_slot *slot = &m->memo[at];
    if (slot->stamp == m->stamp) {
        m->steps += m->kind == MODEL_NO_MEMO ? (uint64_t)slot->steps : 0;
        return slot->won;
    }
    *slot = (memo_slot){position, .stamp = m->stamp};
    if (is_increasing(position))
        return false;
    const uint64_t before = m->steps;
    bool won = m->kind == MODEL_SUBSET_MEMO && ends_at_once(m, position, n);
    for (unsigned i = 0; i < n && !won; i++) {
        m->steps += n;
        won = !search(m, after_move(m, position, i), n - 1);
    }
    slot->steps = (m->steps - before) & ((UINT64_C(1) << 47) - 1);
    slot->won = won;
    return won;
}

static uint64_t count_steps(model *m, const pg_perm *perm)
{
    packed position = 0;
    for (unsigned i = 0; i < perm->n; i++)
        position |= (packed)perm->entries[i] << 4 * i;
    m->stamp++;
    m->steps = 0;
    search(m, position, perm->n);
    progress_tick();
    return m->steps;
}

/*
 * Estimates the number of different patterns in a position. Deleting either of two entries leaves
 * the same pattern, once all the entries between them in place and in value are gone.
 */
static uint64_t measure_spread(model *unused, const pg_perm *perm)
{
    (void)unused;
    uint64_t spread = UINT64_MAX;
    for (int i = 0; i < perm->n; i++)
        for (int k = i + 1; k < perm->n; k++)
            spread -= UINT64_C(1) << (32 - (k - i) - abs(perm->entries[k] - perm->entries[i]));
    return pg_perm_is_increasing(perm) ? 0 : spread;
}

/* ---- The climb ---------------------------------------------------------------------------- */

/* Swaps two entries, or moves one to another place. */
static pg_perm neighbour_of(pg_perm perm, pg_random *random)
{
    unsigned from = pg_random_below(random, perm.n);
    const unsigned to = (from + 1 + pg_random_below(random, perm.n - 1U)) % perm.n;
    if (pg_random_below(random, 2)) {
        pg_perm_swap(&perm, from, to);
        return perm;
    }
    for (; from < to; from++)
        pg_perm_swap(&perm, from, from + 1);
    for (; from > to; from--)
        pg_perm_swap(&perm, from, from - 1);
    return perm;
}

/* 0 for an increasing position, so that no climb goes there. */
typedef uint64_t score(model *m, const pg_perm *perm);

static void climb(score *rate, model *m, unsigned tries, pg_random *random, pg_perm *best)
{
    for (uint64_t most = tries > 0 ? rate(m, best) : 0; tries > 0; tries--) {
        const pg_perm next = neighbour_of(*best, random);
        const uint64_t rating = rate(m, &next);
        if (rating >= most) {
            most = rating;
            *best = next;
        }
    }
}

static void try_extremes(model *m, pg_perm *best)
{
    uint64_t most = 0;
    for (unsigned which = 0; which < PG_EXTREME_COUNT; which++) {
        const pg_perm extreme = pg_extreme(best->n, which);
        const uint64_t steps = count_steps(m, &extreme);
        if (steps > most) {
            most = steps;
            *best = extreme;
        }
    }
}

/* A memo of patterns is at its worst on scattered entries, and any other search on sorted ones. */
static pg_status make_case(model *m, const hard_draw *draw, size_t index, pg_perm *made,
                           pg_error *error)
{
    const uint64_t seed = pg_hash(draw->seed, (uint64_t)(draw->file - hard_files));
    pg_random random = {pg_hash(seed, index)};
    PG_TRY(pg_generate(NULL, &(pg_draw){NULL, draw->n, seed, index}, made, error));
    if (m->kind == MODEL_PATTERN_MEMO)
        climb(measure_spread, m, SPREAD_TRIES, &random, made);
    else
        try_extremes(m, made);
    climb(count_steps, m, draw->file->tries, &random, made);
    return interrupt_check(error);
}

pg_status hard_cases(const hard_draw *draw, pg_perm *cases, size_t count, pg_error *error)
{
    CLEANUP(free_pointer) model *m = allocate(1, sizeof *m);
    m->kind = draw->file->model;
    for (size_t i = 0; i < count; i++) {
        if (draw->file->copies && i > 0)
            cases[i] = cases[0];
        else
            PG_TRY(make_case(m, draw, i, &cases[i], error));
    }
    return PG_OK;
}

/*
 * Neither map changes the game. The inverse exchanges places and values, and the other reverses
 * both.
 */
pg_perm hard_case_for_order(const pg_perm *from_left, move_order order)
{
    const bool by_value = order == ORDER_FROM_SMALLEST || order == ORDER_FROM_LARGEST;
    const bool backwards = order == ORDER_FROM_RIGHT || order == ORDER_FROM_LARGEST;
    const pg_perm turned = backwards ? pg_perm_reverse_complement(from_left) : *from_left;
    return by_value ? pg_perm_inverse(&turned) : turned;
}
