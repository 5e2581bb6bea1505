/* From a failure to a finding in the report: blame, save, confirm, shrink, and confirm again. */
#ifndef PERMGAME_VERIFY_INVESTIGATE_H
#define PERMGAME_VERIFY_INVESTIGATE_H

#include "verify/report/report.h"
#include "verify/run/worker.h"

/*
 * The finding is saved, and announced on stderr, before it is shrunk. An interruption only ends
 * the shrinking. A failure that cannot be confirmed is saved too, but is an error and no finding.
 * The report's tally must hold what passed before.
 */
pg_status investigate(const request *asked, const plan *p, chunk_result *failed, report *r,
                      pg_error *error);

#endif
