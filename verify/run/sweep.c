#include "verify/run/sweep.h"

#include "pool/pool.h"
#include "support/clock.h"

#define WAIT_SECONDS 0.002

typedef struct sweep_job {
    const sweep *sweep;
    pg_context *sibling; /* solves nothing; through it the threads share tables and memory */
} sweep_job;

static unsigned largest_size_for(const plan *p, size_t who)
{
    for (unsigned n = PG_MAX_N; n > 0; n--)
        for (size_t kind = 0; kind < SEGMENT_KINDS; kind++)
            if (p->shares[kind][n].strides[who] != 0)
                return n;
    return 0;
}

pg_status sweep_admit(const plan *p, pg_error *error)
{
    for (size_t who = 0; who < p->subjects.count; who++) {
        const unsigned n = largest_size_for(p, who);
        session *s = session_open(p->subjects.items[who], NULL);
        const pg_status status = n > 0 ? session_admit(s, n, error) : PG_OK;
        session_close(s);
        PG_TRY(status);
    }
    return PG_OK;
}

static pg_status work(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    (void)error;
    const sweep_job *job = user;
    const sweep *s = job->sweep;
    const chunk_source from =
        s->source_for ? s->source_for(s->source.user, (unsigned)index) : s->source;
    const worker_options options = {{.sibling = job->sibling}, from.running};
    chunk_result result = {0};
    worker *w;
    result.error.status = worker_create(s->plan, &options, &w, &result.error);
    assignment next = from.exchange(from.user, w ? NULL : &result);
    while (w && next.action != ACTION_STOP) {
        if (next.action == ACTION_RUN)
            worker_run(w, next.chunk, &result);
        else
            clock_nap(WAIT_SECONDS);
        next = from.exchange(from.user, next.action == ACTION_RUN ? &result : NULL);
    }
    worker_destroy(w);
    return PG_OK;
}

pg_status sweep_run(const sweep *s, pg_error *error)
{
    sweep_job job = {s};
    pg_pool *pool = NULL;
    pg_status status = pg_context_create(NULL, &job.sibling, error);
    if (status == PG_OK)
        status = pg_pool_create(s->threads, &pool, error);
    if (status == PG_OK)
        status = pg_pool_run(pool, s->threads, work, &job, error);
    pg_pool_destroy(pool);
    pg_context_destroy(job.sibling);
    return status;
}
