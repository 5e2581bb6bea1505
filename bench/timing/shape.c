#include "timing/shape.h"

#include <math.h>
#include <string.h>

#define STEP_NS 5e5
#define BENCH_PASS_SECONDS 0.08
#define MIN_CASES 4
#define FAIR_CASES 16 /* for solvers whose time varies from case to case, if it is affordable */
#define FAIR_CASES_NS 3e8
#define MAX_BATCH 4096
#define MAX_CASES 32768

/*
 * Stored results compare only if they timed the same cases, and the number of cases follows from a
 * cost. So released benchmarks are sized by these costs, fixed + scale * growth^n nanoseconds,
 * which never change, whatever the solvers state later.
 */
static const struct sizing {
    const char *solver;
    unsigned max_n;
    double fixed, scale, growth;
} released_sizing[] = {
    {"rules", 12, 20, 0.1, 4.3},
    {"memo", 16, 25, 0.2, 2.3},
    {"bitmask", 30, 20, 7, 2},
    {"bottomup", 32, 20, 6, 2},
    {"simd", 36, 140, 0.028, 2},
    {"sliced", 20, 18, 0.0025, 2.17},
    {"table", 15, 30, 8e-8, 6},
    {SUBJECT_AUTOMATIC, 20, 18, 0.0025, 2.17},
    {"gambit", 20, 30, 0.0165, 1.85},
    {"gambit", 36, 8000, 0.95, 1.53},
    {SUBJECT_AUTOMATIC, 36, 8000, 0.95, 1.53},
};

static pg_status check_kind(const name_parts *parts, subject **solver, workload_kind *kind,
                            pg_error *error)
{
    if (parts->solver[0])
        PG_TRY(subject_open_solver(parts->solver, NULL, solver, error));
    *kind = (workload_kind){parts->task, *solver, pg_family_find(parts->family), parts->n,
                            parts->threads};
    if (!kind->family)
        return PG_FAIL(error, PG_BAD_INPUT, "there is no family '%s'", parts->family);
    if (kind->n < pg_family_min_n(kind->family) ||
        (*solver && kind->n > subject_about(*solver)->max_n))
        return PG_FAIL(error, PG_BAD_INPUT, "there is no such benchmark at n=%u", kind->n);
    return PG_OK;
}

pg_status workload_find(const char *name, subject **solver, workload_kind *kind, pg_error *error)
{
    *solver = NULL;
    name_parts parts;
    if (!name_parse(name, &parts))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.128s', expected solve/SOLVER/FAMILY/N, "
                       "pool/SOLVER/FAMILY/N/THREADS, parse/FAMILY/N or generate/FAMILY/N",
                       name);
    const pg_status status = check_kind(&parts, solver, kind, error);
    if (status != PG_OK) {
        pg_error_prefix(error, "%s: ", name);
        subject_close(*solver);
        *solver = NULL;
    }
    return status;
}

/* 0 if it is not in the table. */
static double released_cost(const char *solver, unsigned n)
{
    for (size_t i = 0; i < PG_COUNT(released_sizing); i++) {
        const struct sizing *one = &released_sizing[i];
        if (strcmp(one->solver, solver) == 0 && n <= one->max_n)
            return one->fixed + one->scale * pow(one->growth, n);
    }
    return 0;
}

/* A plug-in gets the baseline's cases however fast it is, so any two versions of it compare. */
double workload_case_cost(const workload_kind *kind)
{
    if (!kind->solver)
        return (kind->task == TASK_PARSE ? 10.0 : 100.0) * kind->n;
    const subject_traits *about = subject_about(kind->solver);
    const double released =
        released_cost(about->reference ? about->name : BASELINE_SOLVER, kind->n);
    return released > 0 ? released : subject_cost(kind->solver, kind->n, MAX_BATCH) / MAX_BATCH;
}

/* As with a solver that works on hundreds of cases at once. */
static bool more_cases_are_free(const workload_kind *kind, size_t batch)
{
    return kind->solver && subject_cost(kind->solver, kind->n, 2 * batch) <
                               1.01 * subject_cost(kind->solver, kind->n, batch);
}

/* Powers of two, so that a small change to a solver's stated cost seldom changes its input. */
workload_shape workload_shape_for(const workload_kind *kind, double seconds)
{
    const double cost = workload_case_cost(kind);
    workload_shape shape = {WORKLOAD_SEED, 1, 1};
    if (kind->task == TASK_POOL) { /* one batch for the threads to share */
        while (shape.batch < WORKLOAD_MAX_CASES && 2 * (double)shape.batch * cost <= seconds * 1e9)
            shape.batch *= 2;
        return shape;
    }
    while (shape.batch < MAX_BATCH &&
           (2 * (double)shape.batch * cost <= STEP_NS || more_cases_are_free(kind, shape.batch)))
        shape.batch *= 2;
    const size_t least = FAIR_CASES * cost <= FAIR_CASES_NS ? FAIR_CASES : MIN_CASES;
    for (size_t count = shape.batch; count < MAX_CASES; count *= 2, shape.steps *= 2)
        if (count >= least && 2 * (double)count * cost > seconds * 1e9)
            break;
    return shape;
}

workload_shape workload_whole_pass(const workload_kind *kind)
{
    const workload_shape stepped = workload_shape_for(kind, BENCH_PASS_SECONDS);
    return (workload_shape){stepped.seed, stepped.batch * stepped.steps, 1};
}
