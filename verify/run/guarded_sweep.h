/* A sweep that survives its solvers. */
#ifndef PERMGAME_VERIFY_GUARDED_SWEEP_H
#define PERMGAME_VERIFY_GUARDED_SWEEP_H

#include "verify/run/sweep.h"

/*
 * Like sweep_run(), but a solver that crashes or hangs becomes the failure of its chunk. Only the
 * calling thread uses the sweep's source.
 */
pg_status sweep_guarded(const sweep *s, pg_error *error);

#endif
