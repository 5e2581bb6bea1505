#include "compare/default_set.h"

#include <string.h>

#include "results/name.h"
#include "system/cpu.h"

#define SMALLEST_STEP_NS 1e5 /* the most that one case, or one vector of cases, may cost */

/* Commits name these in Allow-Regression lines, so their sizes stay whatever the costs become. */
static const struct {
    const char *solver;
    unsigned n;
} released[] = {{"memo", 9},    {"bitmask", 11}, {"bottomup", 12}, {"simd", 15},  {"simd", 20},
                {"sliced", 15}, {"table", 9},    {"gambit", 15},   {"gambit", 26}};

static void add_name(const char *solver, unsigned n, text *names)
{
    text_format(names, "solve/%s/" DEFAULT_FAMILY "/%u,", solver, n);
}

/* The largest size that is quick enough; and the judge's largest too, if that is smaller. */
static void add_by_cost(const pg_solver *solver, text *names)
{
    unsigned n = pg_solver_max_n(solver);
    while (n > PG_JUDGE_MIN_N && pg_solver_cost(solver, n, 1) > SMALLEST_STEP_NS)
        n--;
    if (n > PG_JUDGE_MAX_N)
        add_name(pg_solver_name(solver), PG_JUDGE_MAX_N, names);
    add_name(pg_solver_name(solver), n, names);
}

void default_set_list(bool with_threads, text *names)
{
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const char *solver = pg_solver_name(pg_solver_at(i));
        const size_t before = names->size;
        for (size_t k = 0; k < PG_COUNT(released); k++)
            if (strcmp(released[k].solver, solver) == 0)
                add_name(solver, released[k].n, names);
        if (names->size == before)
            add_by_cost(pg_solver_at(i), names);
    }
    text_format(names, "parse/" DEFAULT_FAMILY "/%u", PG_JUDGE_MAX_N);
    if (with_threads && pg_cpu_count() > 1)
        text_format(names, ",pool/" BASELINE_SOLVER "/" DEFAULT_FAMILY "/%u/2", PG_JUDGE_MAX_N);
}
