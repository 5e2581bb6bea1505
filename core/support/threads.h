/* Running jobs on a pool that lasts only as long as they do. */
#ifndef PERMGAME_SUPPORT_THREADS_H
#define PERMGAME_SUPPORT_THREADS_H

#include "pool/pool.h"

static inline pg_status run_on_threads(unsigned threads, uint64_t count, pg_job *job, void *user,
                                       pg_error *error)
{
    pg_pool *pool;
    PG_TRY(pg_pool_create(threads, &pool, error));
    const pg_status status = pg_pool_run(pool, count, job, user, error);
    pg_pool_destroy(pool);
    return status;
}

#endif
