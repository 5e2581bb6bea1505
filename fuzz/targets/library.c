/*
 * The library's functions, with any arguments and under any limits.
 *
 *   - A draw is refused, or gives a valid position, whose rank leads back to it.
 *   - A position is refused exactly when it is no permutation.
 *   - A context that is short of memory or is told to stop either fails for that cause or answers
 *     rightly, and so it does again afterwards.
 *   - The winning moves are those that leave a lost position, and the best move is one of them.
 */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "game/perm.h"

#define BUDGET 2e6 /* nanoseconds for one call */
#define LARGEST_SOLVED_N 22
#define COPIES 600 /* more than the widest vector holds */
#define TABLE_MEMORY (1U << 16)

/* Above its small table, `table` searches without a memo, and takes far more than its cost. */
#define LARGEST_N_FOR_TABLE 12

static pg_context *reference;

static pg_winner winner_of(const pg_perm *position)
{
    pg_winner winner;
    pg_error error;
    REQUIRE_OK(pg_solve(reference, position, &winner, &error), &error);
    return winner;
}

static bool is_permutation(const pg_perm *perm)
{
    bool all = perm->n >= 1 && perm->n <= PG_MAX_N;
    for (int value = 1; all && value <= perm->n; value++)
        all = memchr(perm->entries, value, perm->n);
    return all;
}

static void check_damaged(const pg_perm *position, span *input)
{
    pg_perm pair[2] = {*position, *position};
    ((uint8_t *)&pair[1])[take_byte(input) % sizeof(pg_perm)] ^= take_byte(input);
    pg_winner winners[2];
    pg_error error;
    if (is_permutation(&pair[1])) {
        REQUIRE_OK(pg_perm_validate(&pair[1], &error), &error);
        return;
    }
    REQUIRE(pg_solve_batch(reference, pair, 2, winners, &error) != PG_OK);
    require_printable(error.message);
}

static void check_listing(const pg_perm *position, uint64_t rank)
{
    pg_perm listed[60];
    const uint64_t left = pg_factorial(position->n) - rank;
    const size_t count = left < PG_COUNT(listed) ? (size_t)left : PG_COUNT(listed);
    pg_perm_list(*position, listed, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t found;
        REQUIRE(pg_rank(&listed[i], &found, NULL) == PG_OK && found == rank + i);
    }
}

static void check_rank(const pg_perm *position)
{
    uint64_t rank = 0;
    pg_perm back;
    const pg_status expected = position->n <= PG_MAX_RANK_N ? PG_OK : PG_TOO_LARGE;
    REQUIRE(pg_rank(position, &rank, NULL) == expected);
    REQUIRE(pg_unrank(position->n, rank, &back, NULL) == expected);
    REQUIRE(expected != PG_OK || pg_perm_equal(&back, position));
    REQUIRE(pg_unrank(position->n, pg_factorial(position->n), &back, NULL) != PG_OK);
    if (expected == PG_OK)
        check_listing(position, rank);
}

/* Whether a call succeeded. If not, one of the options must be the cause. */
static bool succeeded(pg_status status, const pg_options *options, const pg_perm *position)
{
    REQUIRE(status == PG_OK || (status == PG_NO_MEMORY && options->memory_limit > 0) ||
            (status == PG_INTERRUPTED && *(atomic_int *)options->user < 0) ||
            (status == PG_TOO_LARGE && position->n > pg_solver_max_n(options->solver)));
    return status == PG_OK;
}

static void check_batch(pg_context *context, const pg_options *options, const pg_perm *position,
                        size_t count)
{
    CLEANUP(free_pointer) pg_perm *cases = allocate(count, sizeof *cases);
    CLEANUP(free_pointer) pg_winner *winners = allocate(count, sizeof *winners);
    for (size_t i = 0; i < count; i++)
        cases[i] = *position;
    const pg_winner expected = winner_of(position);
    if (succeeded(pg_solve_batch(context, cases, count, winners, NULL), options, position))
        for (size_t i = 0; i < count; i++)
            REQUIRE(winners[i] == expected);
}

static void check_moves(pg_context *context, const pg_options *options, const pg_perm *position)
{
    uint64_t expected = 0;
    for (unsigned i = 0; i < position->n && !pg_perm_is_increasing(position); i++) {
        const pg_perm child = pg_perm_delete(position, i);
        if (winner_of(&child) == PG_BOB)
            expected |= UINT64_C(1) << i;
    }
    uint64_t moves;
    if (succeeded(pg_winning_moves(context, position, &moves, NULL), options, position))
        REQUIRE(moves == expected);
    unsigned best;
    const pg_status status = pg_best_move(context, position, &best, NULL);
    if (pg_perm_is_increasing(position))
        REQUIRE(status == PG_BAD_INPUT);
    else if (succeeded(status, options, position))
        REQUIRE(best < position->n && (expected == 0 || expected >> best & 1));
}

static bool polls_used_up(void *polls_left)
{
    return --*(atomic_int *)polls_left < 0;
}

static void check_solving(const pg_perm *position, span *input)
{
    atomic_int polls_left = take_byte(input);
    pg_options options = {
        .table_memory = TABLE_MEMORY, .should_stop = polls_used_up, .user = &polls_left};
    options.solver = pg_solver_at(take_byte(input) % (pg_solver_count() + 1));
    options.threads = take_byte(input) % 3;
    options.memory_limit = UINT64_C(1) << take_byte(input) % 32 >> 1;
    const bool refused = options.solver && position->n > pg_solver_max_n(options.solver);
    if (!refused && pg_solver_cost(options.solver, position->n, 1) > BUDGET / position->n)
        return;
    if (!refused && options.solver == pg_solver_find("table") && position->n > LARGEST_N_FOR_TABLE)
        return;
    const bool many = pg_solver_cost(options.solver, position->n, COPIES) <= BUDGET;

    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    pg_error error;
    REQUIRE_OK(pg_context_create(&options, &context, &error), &error);
    check_batch(context, &options, position, many ? COPIES : 1);
    polls_left = INT32_MAX;
    check_batch(context, &options, position, 1);
    if (!refused)
        check_moves(context, &options, position);
}

void test_input(const uint8_t *data, size_t size)
{
    span input = {data, size};
    pg_error error;
    if (!reference)
        REQUIRE_OK(pg_context_create(&(pg_options){pg_solver_find("simd")}, &reference, &error),
                   &error);
    pg_draw draw = {pg_family_at(take_byte(&input) % pg_family_count())};
    draw.n = take_byte(&input) % (PG_MAX_N + 2);
    draw.seed = take_byte(&input);
    draw.index = take_byte(&input);
    pg_perm position;
    const bool exists = draw.n >= pg_family_min_n(draw.family) && draw.n <= PG_MAX_N;
    REQUIRE((pg_generate(reference, &draw, &position, &error) == PG_OK) == exists);
    if (!exists)
        return;
    REQUIRE(position.n == draw.n && is_permutation(&position));
    REQUIRE(position.n == 1 || !pg_perm_is_increasing(&position));
    show_cases(&position, 1);
    check_rank(&position);
    check_damaged(&position, &input);
    if (position.n <= LARGEST_SOLVED_N)
        check_solving(&position, &input);
}
