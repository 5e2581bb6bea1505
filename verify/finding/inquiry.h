/* From a suspicion to a finding: blame, confirm, shrink, and confirm the right answers. */
#ifndef PERMGAME_VERIFY_INQUIRY_H
#define PERMGAME_VERIFY_INQUIRY_H

#include "verify/finding/finding.h"
#include "verify/finding/referee.h"
#include "verify/run/worker.h"

/*
 * The finding is saved, and announced on stderr, before it is shrunk. An interruption only ends
 * the shrinking. `covered` is what passed before. Destroy *found after a failure too.
 */
pg_status inquire(const request *asked, const plan *p, chunk_result *suspicious,
                  const tally *covered, finding **found, pg_error *error);

/* Replaces the expected answers with the referee's, and names who back them. */
pg_status confirm_answers(referee *judges, finding *f, pg_error *error);

#endif
