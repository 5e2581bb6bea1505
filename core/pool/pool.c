#include "pool/pool.h"

#include <pthread.h>
#include <stdlib.h>

#include "system/error.h"

/* The usual 8 MiB would let a few idle threads use up an address-space limit. */
#define STACK_SIZE ((size_t)1 << 20)

typedef struct pool_thread {
    pg_pool *pool;
    pthread_t id;
} pool_thread;

struct pg_pool {
    pthread_mutex_t lock; /* guards everything below; jobs are long enough for it not to matter */
    pthread_cond_t has_work;
    pthread_cond_t idle;
    bool closing;

    pg_job *job;
    void *user;
    uint64_t next;
    uint64_t count; /* lowered to the index of a job that fails */
    unsigned running;
    pg_error failure;

    unsigned size;
    pool_thread threads[]; /* by worker; the first is unused */
};

/* Takes jobs until none is left. Called with the lock held. */
static void drain(pg_pool *pool, unsigned worker)
{
    pool->running++;
    while (pool->next < pool->count) {
        const uint64_t index = pool->next++;
        pg_error error;
        pthread_mutex_unlock(&pool->lock);
        const pg_status status = pool->job(pool->user, index, worker, &error);
        pthread_mutex_lock(&pool->lock);
        if (status != PG_OK && index < pool->count) {
            pool->count = index;
            pool->failure = error;
        }
    }
    if (--pool->running == 0)
        pthread_cond_signal(&pool->idle);
}

static void *serve(void *argument)
{
    const pool_thread *self = argument;
    pg_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->next < pool->count)
            drain(pool, (unsigned)(self - pool->threads));
        else
            pthread_cond_wait(&pool->has_work, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int start_threads(pg_pool *pool, unsigned workers)
{
    pthread_attr_t attributes;
    int code = pthread_attr_init(&attributes);
    if (code != 0)
        return code;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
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
    pthread_cond_init(&fresh->has_work, NULL);
    pthread_cond_init(&fresh->idle, NULL);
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
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 1; i < pool->size; i++)
        pthread_join(pool->threads[i].id, NULL);
    pthread_cond_destroy(&pool->idle);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

unsigned pg_pool_size(const pg_pool *pool)
{
    return pool ? pool->size : 1;
}

pg_status pg_pool_run(pg_pool *pool, uint64_t count, pg_job *job, void *user, pg_error *error)
{
    if (!pool || count == 1) {
        for (uint64_t index = 0; index < count; index++)
            PG_TRY(job(user, index, 0, error));
        return PG_OK;
    }
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->user = user;
    pool->next = 0;
    pool->count = count;
    pool->failure.status = PG_OK;
    pthread_cond_broadcast(&pool->has_work);
    drain(pool, 0);
    while (pool->running > 0)
        pthread_cond_wait(&pool->idle, &pool->lock);
    const pg_status status = pg_error_copy(error, &pool->failure);
    pthread_mutex_unlock(&pool->lock);
    return status;
}
