/* A thread of a sweep runs chunks for as long as it is given any. */
#ifndef PERMGAME_VERIFY_SWEEP_H
#define PERMGAME_VERIFY_SWEEP_H

#include "verify/run/scheduler.h"

/* Where a thread gets its chunks. */
typedef struct chunk_source {
    exchange *exchange;
    void *user;
} chunk_source;

/* Fills in a result that holds only its number. */
typedef void chunk_work(void *user, chunk_result *result);

void sweep_chunks(chunk_source from, chunk_work *work, void *user);

/* Fails at once if a subject cannot take its largest size, or cannot have the memory for it. */
pg_status sweep_admit(const plan *p, pg_error *error);

/*
 * The sweep of `verify`: cross-checks chunks on that many threads. A solver that crashes or hangs
 * becomes the failure of its chunk. Only the calling thread uses the source.
 */
pg_status sweep_guarded(const plan *p, unsigned threads, chunk_source from, pg_error *error);

#endif
