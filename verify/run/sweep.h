/* The pool at work: every thread runs chunks for as long as it is given any. */
#ifndef PERMGAME_VERIFY_SWEEP_H
#define PERMGAME_VERIFY_SWEEP_H

#include "verify/run/scheduler.h"

/* Where one thread gets its chunks. */
typedef struct chunk_source {
    exchange *exchange;
    void *user;
    atomic_uint *running; /* as in worker_options */
} chunk_source;

typedef struct sweep {
    const plan *plan;
    unsigned threads;
    chunk_source source;
    chunk_source (*source_for)(void *user, unsigned thread); /* if not NULL, gives each its own */
} sweep;

/* Fails at once if a subject cannot have the memory for its largest size. */
pg_status sweep_admit(const plan *p, pg_error *error);

/* Fails only if it cannot start. Later trouble is handed in as a result. */
pg_status sweep_run(const sweep *s, pg_error *error);

#endif
