/*
 * Faults for the harness to find. The linker routes permgame-bench's calls through here, which
 * makes the program permgame-bench-planted of it. The environment chooses the fault:
 *
 *     PLANTED_IN        the benchmark that has it
 *     PLANTED_PERCENT   after its work, it computes for this share of the time that took
 *     PLANTED_FAULT     "answer"   the first answer of every batch is wrong
 *                       "crash"    it is killed
 *                       "memory"   its solver takes twice the scratch memory
 *                       "serial"   the pool holds a lock during each job
 *
 * PLANTED_CASE_SECONDS makes every run of a program seem to take 1 ms, and that much for each case
 * above the smallest size, so that what is decided by those times can be tested on a busy machine.
 * With PLANTED_FAULT=stated-time, a run seems to take the milliseconds that it prints on stderr.
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "solvers/solver.h"
#include "timing/workload.h"

/* Declares the function as it was written, and the one that the linker calls instead. */
#define WRAP(function, real, planted)                        \
    __typeof__(function)(real) __asm__("__real_" #function); \
    __typeof__(function)(planted) __asm__("__wrap_" #function)

WRAP(workload_find, real_find, planted_find);
WRAP(workload_run, real_run, planted_run);
WRAP(session_run, real_session_run, planted_session_run);
WRAP(session_continue, real_session_continue, planted_session_continue);
WRAP(pg_solver_find, real_solver_find, planted_solver_find);
WRAP(pg_batch_reserve, real_reserve, planted_reserve);
WRAP(pg_pool_run, real_pool_run, planted_pool_run);

static double extra_share;
static const char *fault = "";
static const session *faulty_session; /* the first to solve, so that its checker stays sound */

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

pg_status planted_find(const char *name, subject **solver, workload_kind *kind, pg_error *error)
{
    const bool chosen = strcmp(name, setting("PLANTED_IN")) == 0;
    extra_share = chosen ? strtod(setting("PLANTED_PERCENT"), NULL) / 100 : 0;
    fault = chosen ? setting("PLANTED_FAULT") : "";
    return real_find(name, solver, kind, error);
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

static void spoil_answer(const session *s, pg_winner *winners)
{
    if (strcmp(fault, "answer") != 0)
        return;
    if (!faulty_session)
        faulty_session = s;
    if (s == faulty_session)
        winners[0] = winners[0] == PG_BOB ? PG_ALICE : PG_BOB;
}

pg_status planted_session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                              run_result *result, pg_error *error)
{
    PG_TRY(real_session_run(s, cases, count, winners, result, error));
    spoil_answer(s, winners);
    if (getenv("PLANTED_CASE_SECONDS") || strcmp(setting("PLANTED_FAULT"), "stated-time") == 0)
        result->process.waited_seconds = 0;
    if (result->process.wall_seconds > 0 && getenv("PLANTED_CASE_SECONDS"))
        result->process.cpu_seconds = 1e-3 + (double)(cases[0].n > PG_JUDGE_MIN_N ? count : 0) *
                                                 strtod(setting("PLANTED_CASE_SECONDS"), NULL);
    if (strcmp(setting("PLANTED_FAULT"), "stated-time") == 0)
        result->process.cpu_seconds =
            1e-3 * strtod(text_string(&result->process.stderr_text), NULL);
    return PG_OK;
}

pg_status planted_session_continue(session *s, const pg_perm *cases, size_t count,
                                   pg_winner *winners, run_result *result, pg_error *error)
{
    PG_TRY(real_session_continue(s, cases, count, winners, result, error));
    spoil_answer(s, winners);
    return PG_OK;
}

static const pg_kernel *sound_kernel;

static uint64_t doubled_scratch(unsigned n)
{
    return 2 * pg_kernel_memory(sound_kernel, n);
}

const pg_solver *planted_solver_find(const char *name)
{
    static pg_solver solver;
    static pg_kernel kernel;
    const pg_solver *found = real_solver_find(name);
    if (!found || strcmp(fault, "memory") != 0 || sound_kernel)
        return found;
    sound_kernel = pg_solver_kernel(found, pg_isa_width(PG_ISA_BEST));
    kernel = *sound_kernel;
    kernel.scratch_size = doubled_scratch;
    solver = *found;
    for (int width = 0; width < PG_WIDTH_COUNT; width++)
        solver.kernels[width] = &kernel;
    return &solver;
}

/* For a kernel that has no scratch_size, and asks as it goes. */
pg_status planted_reserve(const pg_batch *batch, uint64_t size, void **scratch, pg_error *error)
{
    return real_reserve(batch, strcmp(fault, "memory") == 0 ? 2 * size : size, scratch, error);
}

typedef struct locked_job {
    pg_job *job;
    void *user;
} locked_job;

static pg_status run_locked(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const locked_job *locked = user;
    pthread_mutex_lock(&lock);
    const pg_status status = locked->job(locked->user, index, worker, error);
    pthread_mutex_unlock(&lock);
    return status;
}

pg_status planted_pool_run(pg_pool *pool, uint64_t count, pg_job *job, void *user, pg_error *error)
{
    if (strcmp(fault, "serial") != 0)
        return real_pool_run(pool, count, job, user, error);
    return real_pool_run(pool, count, run_locked, &(locked_job){job, user}, error);
}
