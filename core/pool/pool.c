#include "pool/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "system/error.h"

typedef struct pool_thread {
    pg_pool *pool;
    pthread_t id;
} pool_thread;

/* One call of pg_pool_run(). */
typedef struct run {
    pg_job *job;
    void *user;
    uint64_t next;
    uint64_t count; /* lowered to the index of a job that fails */
    unsigned running;
    pg_error failure;
    struct run *later;
} run;

struct pg_pool {
    pthread_mutex_t lock; /* guards the runs too; jobs are long enough for it not to matter */
    pthread_cond_t run_started;
    pthread_cond_t run_started_or_ended;
    bool closing;
    run *runs; /* the outer one, then those of its jobs in the order in which they started */

    unsigned size;
    pool_thread threads[]; /* by worker; the first is unused */
};

/* Does one job, of the first run from `r` on that has any left. Called with the lock held. */
static bool do_a_job(pg_pool *pool, run *r, unsigned worker)
{
    while (r && r->next >= r->count)
        r = r->later;
    if (!r)
        return false;
    const uint64_t index = r->next++;
    pg_error error;
    r->running++;
    pthread_mutex_unlock(&pool->lock);
    const pg_status status = r->job(r->user, index, worker, &error);
    pthread_mutex_lock(&pool->lock);
    if (status != PG_OK && index < r->count) {
        r->count = index;
        r->failure = error;
    }
    if (--r->running == 0 && r->next >= r->count)
        pthread_cond_broadcast(&pool->run_started_or_ended);
    return true;
}

static void *serve(void *argument)
{
    const pool_thread *self = argument;
    pg_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing)
        if (!do_a_job(pool, pool->runs, (unsigned)(self - pool->threads)))
            pthread_cond_wait(&pool->run_started, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* A plug-in may expect the usual 8 MiB, but a few such stacks would use up a limit on memory. */
static size_t stack_size(void)
{
    struct rlimit space;
    struct rlimit data;
    const bool unlimited = getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur == RLIM_INFINITY &&
                           getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY;
    return (size_t)(unlimited ? 8 : 1) << 20;
}

static int start_threads(pg_pool *pool, unsigned workers)
{
    pthread_attr_t attributes;
    int code = pthread_attr_init(&attributes);
    if (code != 0)
        return code;
    pthread_attr_setstacksize(&attributes, stack_size());
    while (code == 0 && pool->size < workers) {
        pool_thread *thread = &pool->threads[pool->size];
        thread->pool = pool;
        code = pthread_create(&thread->id, &attributes, serve, thread);
        if (code == 0)
            pool->size++;
    }
    pthread_attr_destroy(&attributes);
    return code;
}

pg_status pg_pool_create(unsigned workers, pg_pool **pool, pg_error *error)
{
    *pool = NULL;
    pg_pool *fresh = calloc(1, sizeof *fresh + workers * sizeof fresh->threads[0]);
    if (!fresh)
        return PG_FAIL_MEMORY(error);
    pthread_mutex_init(&fresh->lock, NULL);
    pthread_cond_init(&fresh->run_started, NULL);
    pthread_cond_init(&fresh->run_started_or_ended, NULL);
    fresh->size = 1;

    const int code = start_threads(fresh, workers);
    if (code != 0) {
        pg_pool_destroy(fresh);
        return PG_FAIL_ERRNO(error, PG_SYSTEM, code, "cannot start %u threads", workers);
    }
    *pool = fresh;
    return PG_OK;
}

void pg_pool_destroy(pg_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->run_started);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 1; i < pool->size; i++)
        pthread_join(pool->threads[i].id, NULL);
    pthread_cond_destroy(&pool->run_started_or_ended);
    pthread_cond_destroy(&pool->run_started);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

unsigned pg_pool_size(const pg_pool *pool)
{
    return pool ? pool->size : 1;
}

static unsigned calling_worker(const pg_pool *pool)
{
    unsigned worker = pool ? pool->size - 1 : 0;
    while (worker > 0 && !pthread_equal(pool->threads[worker].id, pthread_self()))
        worker--;
    return worker;
}

/* The pointer to `wanted` in the list of runs; for NULL, the end of the list. */
static run **link_to(pg_pool *pool, const run *wanted)
{
    run **link = &pool->runs;
    while (*link != wanted)
        link = &(*link)->later;
    return link;
}

pg_status pg_pool_run(pg_pool *pool, uint64_t count, pg_job *job, void *user, pg_error *error)
{
    const unsigned worker = calling_worker(pool);
    if (!pool || count == 1) {
        for (uint64_t index = 0; index < count; index++)
            PG_TRY(job(user, index, worker, error));
        return PG_OK;
    }
    run own = {job, user, .count = count};
    pthread_mutex_lock(&pool->lock);
    *link_to(pool, NULL) = &own;
    pthread_cond_broadcast(&pool->run_started);
    pthread_cond_broadcast(&pool->run_started_or_ended);
    while (own.next < own.count || own.running > 0)
        if (!do_a_job(pool, &own, worker))
            pthread_cond_wait(&pool->run_started_or_ended, &pool->lock);
    *link_to(pool, &own) = own.later;
    pthread_mutex_unlock(&pool->lock);
    return pg_error_copy(error, &own.failure);
}
