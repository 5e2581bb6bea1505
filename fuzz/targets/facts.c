/*
 * The fastest solver keeps to the facts that need no reference, at every instruction-set level and
 * at sizes past the slow solvers. The facts in turn refuse the opposite of its answer.
 */
#include "verify/run/facts.h"

#include "fuzz/games.h"
#include "solvers/solver.h"

/* Most inputs stay at or below the first size; a case of the second takes 100 times as long. */
#define USUAL_N 18
#define RARE_N 25

enum {
    KNOB_EFFORT,
    KNOB_LEVEL
};

static const games_domain usual = {1, USUAL_N, 1};
static const games_domain rare = {1, RARE_N, 1};

static const games_domain *domain_of(const uint8_t *data, size_t size)
{
    return size > KNOB_EFFORT && data[KNOB_EFFORT] >= 248 ? &rare : &usual;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const games played = games_take(domain_of(data, size), data, size);
    const pg_perm *position = &played.cases[0];
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    const pg_options options = {pg_solver_fastest(PG_MAX_N, 1),
                                levels[played.knobs[KNOB_LEVEL] % level_count]};
    pg_context *context;
    pg_winner winner;
    violation found;
    pg_error error;
    REQUIRE_OK(pg_context_create(&options, &context, &error), &error);
    REQUIRE_OK(pg_solve(context, position, &winner, &error), &error);

    REQUIRE_OK(facts_check(context, options.solver, position, winner, &found, &error), &error);
    if (found.fact)
        finding("%s/%s says %s, against this fact: %s", pg_solver_name(options.solver),
                pg_isa_name(options.isa), pg_winner_name(winner), found.fact);

    const pg_winner loser = winner == PG_ALICE ? PG_BOB : PG_ALICE;
    REQUIRE_OK(facts_check(context, options.solver, position, loser, &found, &error), &error);
    REQUIRE(found.fact != NULL);
    pg_context_destroy(context);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return games_mutate(domain_of(data, size), data, size, max_size, seed);
}
