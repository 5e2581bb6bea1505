#include "verify/run/sweep.h"

#include "support/clock.h"

#define WAIT_SECONDS 0.002

void sweep_chunks(chunk_source from, chunk_work *work, void *user)
{
    chunk_result result;
    for (assignment next = from.exchange(from.user, NULL); next.action != ACTION_STOP;) {
        if (next.action == ACTION_RUN) {
            result = (chunk_result){next.chunk};
            work(user, &result);
        } else {
            clock_nap(WAIT_SECONDS);
        }
        next = from.exchange(from.user, next.action == ACTION_RUN ? &result : NULL);
    }
}

pg_status sweep_admit(const plan *p, pg_error *error)
{
    for (size_t who = 0; who < p->subjects.count; who++) {
        const unsigned n = plan_largest_size_for(p, who);
        session *s = session_open(p->subjects.items[who], NULL);
        const pg_status status = n > 0 ? session_admit(s, n, error) : PG_OK;
        session_close(s);
        PG_TRY(status);
    }
    return PG_OK;
}
