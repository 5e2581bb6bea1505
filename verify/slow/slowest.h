/* The search for the legal file on which a solution that has passed is slowest. */
#ifndef PERMGAME_VERIFY_SLOWEST_H
#define PERMGAME_VERIFY_SLOWEST_H

#include "verify/plan/plan.h"
#include "verify/report/report.h"

/*
 * Does nothing unless the report is a pass of a default or timed plan, whose slowest batch, the
 * chunk with that number, came near a time limit. Then the report gets either the slowest file,
 * which is saved, or a finding.
 */
pg_status slowest_search(const request *asked, const plan *passed, uint64_t slowest_chunk,
                         report *r, pg_error *error);

#endif
