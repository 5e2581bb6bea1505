/* The pool at work: every thread runs chunks for as long as it is given any. */
#ifndef PERMGAME_VERIFY_SWEEP_H
#define PERMGAME_VERIFY_SWEEP_H

#include "verify/run/ledger.h"

typedef struct sweep {
    const plan *plan;
    unsigned threads;
    exchange *exchange;
    void *user;
    void (*beside)(void *user); /* if not NULL, runs meanwhile on one more thread */
} sweep;

/* Fails at once if a subject cannot have the memory for its largest size. */
pg_status sweep_admit(const plan *p, pg_error *error);

/* Fails only if it cannot start. Later failures are handed in as results. */
pg_status sweep_run(const sweep *s, pg_error *error);

#endif
