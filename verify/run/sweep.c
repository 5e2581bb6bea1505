#include "verify/run/sweep.h"

#include "pool/pool.h"
#include "support/clock.h"

#define WAIT_SECONDS 0.002

typedef struct crew {
    const sweep *sweep;
    pg_context *eldest; /* solves nothing; it only makes the others siblings */
} crew;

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
    for (size_t who = 0; who < p->subject_count; who++) {
        const unsigned n = largest_size_for(p, who);
        if (n == 0 || p->subjects[who].program)
            continue;
        session s = {p->subjects[who]};
        pg_status status = session_reset(&s, error);
        if (status == PG_OK)
            status = pg_context_admit(s.context, n, error);
        session_close(&s);
        PG_TRY(status);
    }
    return PG_OK;
}

static void work(const sweep *s, const pg_context *sibling)
{
    chunk_result result = {0};
    worker *w;
    result.error.status = worker_create(s->plan, sibling, &w, &result.error);
    ticket next = s->exchange(s->user, w ? NULL : &result);
    while (w && next.order != ORDER_STOP) {
        if (next.order == ORDER_RUN)
            worker_run(w, next.chunk, &result);
        else
            clock_nap(WAIT_SECONDS);
        next = s->exchange(s->user, next.order == ORDER_RUN ? &result : NULL);
    }
    worker_destroy(w);
}

static pg_status run_job(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    (void)error;
    const crew *c = user;
    if (index == 0 && c->sweep->beside)
        c->sweep->beside(c->sweep->user);
    else
        work(c->sweep, c->eldest);
    return PG_OK;
}

pg_status sweep_run(const sweep *s, pg_error *error)
{
    const unsigned jobs = s->threads + (s->beside != NULL);
    crew c = {s};
    pg_pool *pool = NULL;
    pg_status status = pg_context_create(NULL, &c.eldest, error);
    if (status == PG_OK)
        status = pg_pool_create(jobs, &pool, error);
    if (status == PG_OK)
        status = pg_pool_run(pool, jobs, run_job, &c, error);
    pg_pool_destroy(pool);
    pg_context_destroy(c.eldest);
    return status;
}
