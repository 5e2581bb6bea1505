/*
 * Every solver at every level against the baseline, with nothing but the library, so that it can
 * be built for another architecture. Prints the levels, and a hash of all cases and answers.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "game/random.h"
#include "system/cpu.h"

#define MOST_CASES 300 /* more than one vector of them */
#define LARGEST_N 20
#define BUDGET 2e7 /* nanoseconds for a solver at a size */

static size_t affordable(const pg_solver *solver, unsigned n, size_t count)
{
    const double each = pg_solver_cost(solver, n, MOST_CASES) / MOST_CASES;
    return each * (double)count > BUDGET ? (size_t)(BUDGET / each) + 1 : count;
}

static bool solve(pg_options options, const pg_perm *cases, size_t count, pg_winner *winners)
{
    pg_context *context;
    const bool solved = pg_context_create(&options, &context, NULL) == PG_OK &&
                        pg_solve_batch(context, cases, count, winners, NULL) == PG_OK;
    pg_context_destroy(context);
    return solved;
}

static bool agrees(const pg_solver *solver, pg_isa isa, const pg_perm *cases, size_t count,
                   const pg_winner *expected)
{
    pg_winner actual[MOST_CASES];
    count = affordable(solver, cases[0].n, count);
    if (solve((pg_options){solver, isa}, cases, count, actual) &&
        memcmp(actual, expected, count * sizeof *actual) == 0)
        return true;
    fprintf(stderr, "%s/%s is wrong at n = %d\n", pg_solver_name(solver), pg_isa_name(isa),
            cases[0].n);
    return false;
}

static bool check_size(pg_context *generator, unsigned n, uint64_t *hash)
{
    const pg_solver *baseline = pg_solver_find("bottomup");
    const size_t count = affordable(baseline, n, MOST_CASES);
    pg_perm cases[MOST_CASES] = {{0}};
    pg_winner expected[MOST_CASES];
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        const pg_draw draw = {pg_family_at((i + n) % pg_family_count()), n, 1, i};
        sound &= pg_generate(generator, &draw, &cases[i], NULL) == PG_OK;
    }
    if (!sound || !solve((pg_options){baseline}, cases, count, expected))
        return false;
    for (size_t i = 0; i < count; i++)
        *hash = pg_hash(pg_hash_bytes(*hash, cases[i].entries, n), expected[i]);

    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        const size_t kernels = pg_solver_is_vectorized(solver) ? level_count : 1;
        for (size_t k = 0; k < kernels && n <= pg_solver_max_n(solver); k++)
            sound &= agrees(solver, levels[k], cases, count, expected);
    }
    return sound;
}

int main(void)
{
    pg_isa levels[PG_WIDTH_COUNT];
    printf("levels:");
    for (size_t i = 0, count = pg_isa_levels(levels); i < count; i++)
        printf(" %s", pg_isa_name(levels[i]));

    pg_context *generator;
    uint64_t hash = 0;
    bool sound = pg_context_create(NULL, &generator, NULL) == PG_OK;
    for (unsigned n = 3; sound && n <= LARGEST_N; n++)
        sound = check_size(generator, n, &hash);
    pg_context_destroy(generator);
    printf("\nhash: %016" PRIx64 "\n", hash);
    return !sound;
}
