#include "verify/run/generate.h"

#include "process/call.h"

/* The CPU seconds after which a solver is taken to hang. A right one needs under one. */
#define USUAL_SECONDS 3
#define BASELINE_SECONDS 60

typedef struct generation {
    const plan *plan;
    const chunk *chunk;
    const pg_solver *solver;
} generation;

static pg_status generate(void *user, void *result, pg_error *error)
{
    const generation *g = user;
    chunk_cases *made = result;
    pg_context *context;
    PG_TRY(pg_context_create(&(pg_options){.solver = g->solver}, &context, error));
    const pg_status status =
        plan_cases(g->plan, g->chunk, context, made->cases, made->turns, error);
    pg_context_destroy(context);
    return status;
}

pg_status generate_isolated(const plan *p, const chunk *c, chunk_cases *made, pg_error *error)
{
    generation g = {p, c};
    process_call call = {generate, &g, made, sizeof *made, {.cpu_seconds = USUAL_SECONDS}};
    process_result ending = {0};
    bool returned;
    pg_status status = process_run_call(&call, &ending, &returned, error);
    if (status == PG_OK && !returned) {
        g.solver = pg_solver_find("bottomup");
        call.limits.cpu_seconds = BASELINE_SECONDS;
        status = process_run_call(&call, &ending, &returned, error);
    }
    process_result_free(&ending);
    if (status == PG_OK && !returned)
        return PG_FAIL(error, PG_SYSTEM, "permgame crashed or hung while it made random cases");
    return status;
}
