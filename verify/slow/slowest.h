/* The search for the legal file on which a solution that has passed is slowest. */
#ifndef PERMGAME_VERIFY_SLOWEST_H
#define PERMGAME_VERIFY_SLOWEST_H

#include "verify/check/checker.h"

/*
 * Does nothing unless the report is a pass of a default or timed plan, whose slowest batch came
 * near a time limit. Then the report gets either the slowest file, which is saved, or a finding.
 */
pg_status slowest_search(const checker *c, const timed_batch *slowest_of_plan, pg_error *error);

#endif
