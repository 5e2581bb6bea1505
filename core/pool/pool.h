/* The thread pool: numbered jobs, taken in order by whichever worker is free. */
#ifndef PERMGAME_POOL_POOL_H
#define PERMGAME_POOL_POOL_H

#include <permgame/permgame.h>

#define PG_MAX_THREADS 1024

typedef struct pg_pool pg_pool;

/* `worker` is below the pool's size, and no two jobs of a run are on the same worker at once. */
typedef pg_status pg_job(void *user, uint64_t index, unsigned worker, pg_error *error);

/* The thread that calls pg_pool_run() is worker 0, so this starts `workers` - 1 threads. */
pg_status pg_pool_create(unsigned workers, pg_pool **pool, pg_error *error);

/* Accepts NULL. */
void pg_pool_destroy(pg_pool *pool);

/* A NULL pool is the calling thread alone, here and below. */
unsigned pg_pool_size(const pg_pool *pool);

/*
 * Runs jobs 0 to count - 1 and waits for them. Once a job has failed no other starts, and the
 * failure with the lowest index is returned.
 *
 * A job may run the pool in its turn, and workers with nothing else to do then help it. That goes
 * one level deep: an inner job must not run the pool.
 */
pg_status pg_pool_run(pg_pool *pool, uint64_t count, pg_job *job, void *user, pg_error *error);

#endif
