/*
 * Faults for the harness to find. The linker routes permgame-bench's calls through here, which
 * makes the program permgame-bench-planted of it. The environment chooses the fault:
 *
 *     PLANTED_IN        the benchmark that has it
 *     PLANTED_PERCENT   after its work, it computes for this share of the time that took
 *     PLANTED_FAULT     "answer": the first answer of every batch is wrong; "crash": it is killed
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "suite/workload.h"

__typeof__(workload_find) real_find __asm__("__real_workload_find");
__typeof__(workload_find) planted_find __asm__("__wrap_workload_find");
__typeof__(workload_run) real_run __asm__("__real_workload_run");
__typeof__(workload_run) planted_run __asm__("__wrap_workload_run");
__typeof__(pg_solve_batch) real_solve __asm__("__real_pg_solve_batch");
__typeof__(pg_solve_batch) planted_solve __asm__("__wrap_pg_solve_batch");

static double extra_share;
static const char *fault = "";
static const pg_context *faulty_context; /* the first to solve, so its checker stays sound */

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

pg_status planted_find(const char *name, workload_kind *kind, pg_error *error)
{
    const bool chosen = strcmp(name, setting("PLANTED_IN")) == 0;
    extra_share = chosen ? strtod(setting("PLANTED_PERCENT"), NULL) / 100 : 0;
    fault = chosen ? setting("PLANTED_FAULT") : "";
    return real_find(name, kind, error);
}

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

pg_status planted_run(workload *work, uint64_t steps, pg_error *error)
{
    if (strcmp(fault, "crash") == 0)
        raise(SIGKILL);
    if (extra_share == 0)
        return real_run(work, steps, error);
    /* Reading this clock is a system call. Its cost is part of the share, not on top of it. */
    const double start = cpu_seconds();
    const pg_status status = real_run(work, steps, error);
    const double finish = cpu_seconds();
    const double reading = cpu_seconds() - finish;
    const double end = start + (finish - start - reading) * (1 + extra_share) - 1.5 * reading;
    while (cpu_seconds() < end)
        continue;
    return status;
}

pg_status planted_solve(pg_context *context, const pg_perm *cases, size_t count, pg_winner *winners,
                        pg_error *error)
{
    PG_TRY(real_solve(context, cases, count, winners, error));
    if (strcmp(fault, "answer") != 0)
        return PG_OK;
    if (!faulty_context)
        faulty_context = context;
    if (context == faulty_context)
        winners[0] = winners[0] == PG_BOB ? PG_ALICE : PG_BOB;
    return PG_OK;
}
