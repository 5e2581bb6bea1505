/* From the failure of a chunk of `verify` to the solver at fault, and the run in which it failed.
 */
#ifndef PERMGAME_VERIFY_BLAME_H
#define PERMGAME_VERIFY_BLAME_H

#include "verify/finding/finding.h"
#include "verify/plan/plan.h"
#include "verify/run/scheduler.h"

/* Fills in the first part of a finding that is {0}. It may take the result's attempt. */
pg_status assign_blame(const plan *p, chunk_result *failed, const subject **suspect, finding *f,
                       pg_error *error);

/* Makes the finding's run one wrong answer. */
void blame_for_one(finding *f, const pg_perm *position, pg_winner answer);

#endif
