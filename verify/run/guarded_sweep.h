/* The sweep of `verify`, which survives its solvers. */
#ifndef PERMGAME_VERIFY_GUARDED_SWEEP_H
#define PERMGAME_VERIFY_GUARDED_SWEEP_H

#include "verify/run/sweep.h"

/*
 * Cross-checks chunks on that many threads. A solver that crashes or hangs becomes the failure of
 * its chunk. Only the calling thread uses the source.
 */
pg_status sweep_guarded(const plan *p, unsigned threads, chunk_source from, pg_error *error);

#endif
