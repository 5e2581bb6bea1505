/*
 * Each player's K grows greedily, an entry at a time, and the tests go from the largest K to the
 * smallest, so each costs twice the one before. Most of those that fail cost far less: the entries
 * that the opponent would keep come first, so the kernel soon meets a loss.
 *
 * A failed test shows a subset that is lost. Where one of Odd's costly tests fails early, the
 * entries of that subset become more urgent, and another K of the same size is tried.
 *
 * If every test ran to its end and failed, a case would cost about three times the whole game.
 */
#include "solvers/vector/gambit/single.h"

#include "solvers/vector/gambit/position.h"
#include "solvers/vector/gambit/search.h"
#include "solvers/vector/simd.h"

#define MOST_DELETED (PG_MAX_N / 2)

/* Odd wins most large games, so Even's tests start only once this many of Odd's have failed. */
#define HEAD_START 3

/* The least n for a survey, the tests and the search. Below it, the whole game takes less time. */
#define SURVEYED_FROM PG_CAPACITY(SIMD_BLOCK_N - 2, 3)
#define TESTED_FROM PG_CAPACITY(SIMD_BLOCK_N + 2, 1)
#define SEARCHED_FROM PG_CAPACITY(SIMD_BLOCK_N + 5, 1)

/* The search comes before Odd's test with this m, where the tests begin to be costly. */
#define SEARCH_AT 3
#define SEARCHED_EARLY_FROM PG_CAPACITY(30, 12) /* there it comes sooner if the runs are long */

/* Another K is tried from this m up, and while the failures have cost under this part of a test. */
#define RETRIED_FROM PG_CAPACITY(5, 2)
#define RETRIED_PART 4
#define MOST_RETRIES 32
#define SURVEY_SUBSETS \
    PG_CAPACITY(1U << (SIMD_BLOCK_N - 1), 0) /* what choosing an entry of K costs */
#define BLAME 35 /* the urgency that an entry gains by being in a lost subset */

/* A position without K. */
typedef struct smaller_game {
    pg_perm position;
    uint64_t kept; /* its entries, as indices in the whole game */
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

/* Member `index` of a set, counting from the lowest, as a mask. */
static uint64_t member_of(uint64_t set, unsigned index)
{
#if VECTOR_BITS == 512
    return _pdep_u64(UINT64_C(1) << index, set);
#else
    for (; index > 0; index--)
        set &= set - 1;
    return set & -set;
#endif
}

static void delete_most_urgent(const smaller_game *game, player who, smaller_game *smaller)
{
    const unsigned index = most_urgent(&game->found, who);
    smaller->kept = game->kept ^ member_of(game->kept, index);
    smaller->position = game->position;
    pg_position_delete(&smaller->position, index);
    pg_survey_take(&smaller->position, &smaller->found);
}

/* Whether `who`, to move, wins every subset of `size` entries. A lost one is given as `kept` is. */
static pg_status wins_all(const pg_batch *batch, const smaller_game *game, player who,
                          unsigned size, simd_outcome *outcome, pg_error *error)
{
    uint8_t order[PG_MAX_N];
    inversions graph;
    pg_survey_rank(&game->found, opponent_of(who), order);

    /* The kernel is slow to reach subsets larger than a block, so the likeliest loss goes first. */
    outcome->lost = 0;
    if (size > SIMD_BLOCK_N) {
        list_inversions(&game->position, order, size, &graph);
        PG_TRY(pg_simd_wins_all(batch, &graph, size, outcome, error));
    }
    if (!outcome->lost) {
        list_inversions(&game->position, order, game->position.n, &graph);
        PG_TRY(pg_simd_wins_all(batch, &graph, size, outcome, error));
    }
    uint64_t lost = 0;
    for (uint64_t rest = outcome->lost; rest != 0; rest &= rest - 1)
        lost |= member_of(game->kept, order[__builtin_ctzll(rest)]);
    outcome->lost = lost;
    return PG_OK;
}

/* Odd deletes the blamed entries sooner, and Even keeps them longer, which finds a loss sooner. */
static void add_blame(smaller_game *game, const int16_t blame[PG_MAX_N])
{
    unsigned i = 0;
    for (uint64_t rest = game->kept; rest != 0; rest &= rest - 1, i++) {
        game->found.urgency[ODD][i] += blame[__builtin_ctzll(rest)];
        game->found.urgency[EVEN][i] -= blame[__builtin_ctzll(rest)];
    }
}

/* After Odd's test on `failed` has had that outcome, tries other K until one succeeds. */
static pg_status retry(const pg_batch *batch, const smaller_game *whole, const smaller_game *failed,
                       simd_outcome *outcome, pg_error *error)
{
    const gambit test = {ODD, (unsigned)(whole->position.n - failed->position.n)};
    const uint64_t allowed = (UINT64_C(1) << failed->position.n) / RETRIED_PART;
    uint64_t spent = outcome->subsets;
    uint64_t tested = failed->kept;
    int16_t blame[PG_MAX_N] = {0};
    for (unsigned tries = 0; outcome->lost && tries < MOST_RETRIES; tries++) {
        spent += test.deleted * SURVEY_SUBSETS;
        if (spent > allowed)
            break;
        for (uint64_t rest = outcome->lost; rest != 0; rest &= rest - 1)
            blame[__builtin_ctzll(rest)] += BLAME;
        smaller_game game = *whole;
        add_blame(&game, blame);
        for (unsigned m = 0; m < test.deleted; m++) {
            delete_most_urgent(&game, ODD, &game);
            add_blame(&game, blame);
        }
        if (game.kept == tested)
            continue;
        tested = game.kept;
        PG_TRY(wins_all(batch, &game, ODD, size_after(test, whole->position.n), outcome, error));
        spent += outcome->subsets;
    }
    return PG_OK;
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
    for (unsigned m = 1; !s->prepared && m <= s->next; m++)
        delete_most_urgent(&s->games[m - 1], s->who, &s->games[m]);
    s->prepared = true;
    const gambit test = {s->who, s->next--};
    const smaller_game *game = &s->games[test.deleted];
    simd_outcome outcome;
    pg_error failure;
    pg_status status =
        wins_all(batch, game, s->who, size_after(test, s->games[0].position.n), &outcome, &failure);
    if (status == PG_OK && outcome.lost && s->who == ODD && test.deleted >= RETRIED_FROM &&
        pg_survey_has_few_chains(&game->found))
        status = retry(batch, &s->games[0], game, &outcome, &failure);
    *proved = status == PG_OK && !outcome.lost;
    return status == PG_OK || status == PG_NO_MEMORY ? PG_OK : pg_error_copy(error, &failure);
}

/* The m of Odd's test before which the search comes; 0 for no search. */
static unsigned search_at(const pg_perm *position)
{
    const unsigned n = position->n;
    if (n >= SEARCHED_EARLY_FROM && 4 * pg_gambit_runs(position) <= n)
        return most_deleted(ODD, n) - 2;
    return n >= SEARCHED_FROM ? SEARCH_AT : 0;
}

/* Even's test with m = 1 is left out: it hardly ever succeeds where the others have failed. */
static pg_status try_shortcuts(const pg_batch *batch, const smaller_game *whole, bool *solved,
                               player *winner, pg_error *error)
{
    series odd;
    series even;
    start_series(&odd, ODD, whole);
    start_series(&even, EVEN, whole);
    const unsigned searched_at = search_at(&whole->position);
    for (unsigned round = 1; !*solved && (odd.next > 0 || even.next > 1); round++) {
        if (odd.next > 0 && odd.next == searched_at)
            *solved = pg_gambit_search(batch, &whole->position, winner);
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
    simd_outcome outcome;
    list_inversions(&position, order, position.n, &graph);
    PG_TRY(pg_simd_wins_all(batch, &graph, position.n, &outcome, error));
    *winner = outcome.lost || position.n == 0 ? PG_BOB : PG_ALICE;
    return PG_OK;
}

pg_status pg_gambit_single(const pg_batch *batch, const pg_perm *perm, pg_winner *winner,
                           pg_error *error)
{
    if (perm->n < SURVEYED_FROM)
        return pg_gambit_whole(batch, perm, winner, error);
    smaller_game whole = {*perm};
    pg_position_drop_idle(&whole.position);
    whole.kept = (UINT64_C(1) << whole.position.n) - 1;
    pg_survey_take(&whole.position, &whole.found);

    player who;
    bool solved = pg_survey_decides(&whole.found, &who);
    if (!solved && whole.position.n >= TESTED_FROM)
        PG_TRY(try_shortcuts(batch, &whole, &solved, &who, error));
    if (!solved)
        return pg_gambit_whole(batch, perm, winner, error);
    *winner = as_winner(who, perm->n);
    return PG_OK;
}
