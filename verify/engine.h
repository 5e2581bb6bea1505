/*
 * The one engine behind verify and check:
 *
 *     request -> plan -> chunks -> pool -> subjects -> suspicion -> inquiry -> finding -> report
 */
#ifndef PERMGAME_VERIFY_ENGINE_H
#define PERMGAME_VERIFY_ENGINE_H

#include "verify/run/cluster.h"

/* Does all that was asked, prints the report, and returns the exit code. `peers` may be NULL. */
int engine_run(request *asked, const cluster *peers);

#endif
