/* From the failure of a chunk to the subject at fault, and the run in which it failed. */
#ifndef PERMGAME_VERIFY_BLAME_H
#define PERMGAME_VERIFY_BLAME_H

#include "verify/finding/panel.h"
#include "verify/run/worker.h"

/* Fills in a finding that is zeros, but for its confirmation. It may take the result's attempt. */
pg_status assign_blame(const plan *p, chunk_result *failed, panel *voters, finding *f,
                       pg_error *error);

#endif
