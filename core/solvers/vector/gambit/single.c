/*
 * Each player's K grows greedily, an entry at a time, and the tests go from the largest K to the
 * smallest, so each costs twice the one before. Most of those that fail cost far less: the entries
 * that the opponent would keep come first, so the kernel soon meets a loss.
 *
 * If every test ran to its end and failed, a case would cost under three times the whole game.
 */
#include "solvers/vector/gambit/single.h"

#include "solvers/vector/gambit/position.h"
#include "solvers/vector/gambit/search.h"
#include "solvers/vector/simd.h"

#define MOST_DELETED (PG_MAX_N / 2)

/* Odd wins most large games, so Even's tests start only once this many of Odd's have failed. */
#define HEAD_START 3

/* The search comes before Odd's test with this m, where the tests begin to be costly. */
#define SEARCH_AT 3

/* A position without K. */
typedef struct smaller_game {
    pg_perm position;
    survey found;
} smaller_game;

/* The inversions among the first `count` entries of `order`, numbered in that order. */
static void list_inversions(const pg_perm *position, const uint8_t *order, unsigned count,
                            inversions *graph)
{
    uint64_t bit_at[PG_MAX_N] = {0}; /* by index */
    uint64_t bit_of[PG_MAX_N] = {0}; /* by value */
    for (unsigned i = 0; i < count; i++)
        bit_at[order[i]] = bit_of[position->entries[order[i]] - 1] = UINT64_C(1) << i;
    for (unsigned i = 1; i < position->n; i++) {
        bit_at[i] |= bit_at[i - 1];
        bit_of[i] |= bit_of[i - 1];
    }
    /* Two entries invert when one is earlier or smaller than the other, but not both. */
    graph->n = count;
    for (unsigned i = 0; i < count; i++)
        graph->earlier[i] =
            (bit_at[order[i]] ^ bit_of[position->entries[order[i]] - 1]) & ((UINT64_C(1) << i) - 1);
}

/* Whether `who`, to move, wins every subset of `size` entries. */
static pg_status wins_all(const pg_batch *batch, const smaller_game *game, player who,
                          unsigned size, bool *wins, pg_error *error)
{
    const unsigned n = game->position.n;
    uint8_t order[PG_MAX_N];
    inversions graph;
    pg_survey_rank(&game->found, opponent_of(who), order);

    /* The kernel is slow to reach subsets larger than a block, so the likeliest loss goes first. */
    if (size > SIMD_BLOCK_N) {
        list_inversions(&game->position, order, size, &graph);
        PG_TRY(pg_simd_wins_all(batch, &graph, size, wins, error));
        if (!*wins)
            return PG_OK;
    }
    list_inversions(&game->position, order, n, &graph);
    return pg_simd_wins_all(batch, &graph, size, wins, error);
}

/* The games that are left for one player's tests: games[m] lacks the first m entries of K. */
typedef struct series {
    player who;
    unsigned next; /* the m to test next */
    bool prepared;
    smaller_game games[MOST_DELETED + 1];
} series;

static void start_series(series *s, player who, const smaller_game *whole)
{
    s->who = who;
    s->next = most_deleted(who, whole->position.n);
    s->prepared = false;
    s->games[0] = *whole;
}

/* A test that does not fit in memory proves nothing. The other player's next may be smaller. */
static pg_status test_next(const pg_batch *batch, series *s, bool *proved, pg_error *error)
{
    for (unsigned m = 1; !s->prepared && m <= s->next; m++) {
        smaller_game *game = &s->games[m];
        game->position = game[-1].position;
        pg_position_delete(&game->position, most_urgent(&game[-1].found, s->who));
        pg_survey_take(&game->position, &game->found);
    }
    s->prepared = true;
    const gambit test = {s->who, s->next--};
    const unsigned size = size_after(test, s->games[0].position.n);
    pg_error failure;
    const pg_status status =
        wins_all(batch, &s->games[test.deleted], s->who, size, proved, &failure);
    if (status == PG_NO_MEMORY)
        *proved = false;
    else if (status != PG_OK)
        return pg_error_copy(error, &failure);
    return PG_OK;
}

/* Even's test with m = 1 is left out: it hardly ever succeeds where the others have failed. */
static pg_status try_shortcuts(const pg_batch *batch, const smaller_game *whole, bool *solved,
                               player *winner, pg_error *error)
{
    series odd;
    series even;
    start_series(&odd, ODD, whole);
    start_series(&even, EVEN, whole);
    for (unsigned round = 1; !*solved && (odd.next > 0 || even.next > 1); round++) {
        if (odd.next == SEARCH_AT)
            PG_TRY(pg_gambit_search(batch, &whole->position, solved, winner, error));
        if (!*solved && odd.next > 0) {
            *winner = ODD;
            PG_TRY(test_next(batch, &odd, solved, error));
        }
        if (!*solved && even.next > 1 && round >= HEAD_START) {
            *winner = EVEN;
            PG_TRY(test_next(batch, &even, solved, error));
        }
    }
    return PG_OK;
}

pg_status pg_gambit_whole(const pg_batch *batch, const pg_perm *perm, pg_winner *winner,
                          pg_error *error)
{
    pg_perm position = *perm;
    pg_position_drop_idle(&position);
    uint8_t order[PG_MAX_N];
    for (uint8_t i = 0; i < position.n; i++)
        order[i] = i;
    inversions graph;
    bool mover_wins;
    list_inversions(&position, order, position.n, &graph);
    PG_TRY(pg_simd_wins_all(batch, &graph, position.n, &mover_wins, error));
    *winner = mover_wins ? PG_ALICE : PG_BOB;
    return PG_OK;
}

pg_status pg_gambit_single(const pg_batch *batch, const pg_perm *perm, pg_winner *winner,
                           pg_error *error)
{
    smaller_game whole = {*perm};
    pg_position_drop_idle(&whole.position);
    pg_survey_take(&whole.position, &whole.found);

    player who;
    bool solved = pg_survey_decides(&whole.found, &who);
    if (!solved)
        PG_TRY(try_shortcuts(batch, &whole, &solved, &who, error));
    if (!solved)
        return pg_gambit_whole(batch, perm, winner, error);
    *winner = as_winner(who, perm->n);
    return PG_OK;
}
