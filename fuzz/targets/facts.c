/*
 * The fastest solver keeps to the facts that need no reference, at every instruction-set level and
 * at sizes past the slow solvers. The facts in turn refuse the opposite of its answer.
 */
#include "verify/run/facts.h"

#include "fuzz/games.h"
#include "fuzz/target.h"
#include "system/cpu.h"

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

void test_input(const uint8_t *data, size_t size)
{
    const games played = games_decode(domain_of(data, size), (span){data, size});
    show_cases(played.cases, played.count);
    const pg_perm *position = &played.cases[0];
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    const subject_settings settings = {levels[played.knobs[KNOB_LEVEL] % level_count]};
    CLEANUP(subject_close_pointer) subject *fastest = NULL;
    CLEANUP(session_close_pointer) session *solver = NULL;
    pg_winner winner;
    run_result run = {0};
    violation found = {&run};
    pg_error error;
    REQUIRE_OK(subject_open_solver(SUBJECT_AUTOMATIC, &settings, &fastest, &error), &error);
    /* The facts take one solution for each move, and are checked twice. */
    limit_cpu_time(subject_about(fastest)->label,
                   SECONDS_PER_INPUT + 10 * position->n * subject_allowance(fastest, position, 1));
    solver = session_open(fastest, NULL);
    REQUIRE_OK(session_run(solver, position, 1, &winner, &run, &error), &error);

    REQUIRE_OK(facts_check(solver, position, winner, &found, &error), &error);
    if (found.fact)
        fail_property("%s says %s, against this fact: %s", subject_about(fastest)->label,
                      pg_winner_name(winner), found.fact);

    const pg_winner loser = winner == PG_ALICE ? PG_BOB : PG_ALICE;
    REQUIRE_OK(facts_check(solver, position, loser, &found, &error), &error);
    REQUIRE(found.fact != NULL);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return games_mutate(domain_of(data, size), data, size, max_size, seed);
}
