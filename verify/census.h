/* Counting the winners of all permutations, by retrograde analysis. */
#ifndef PERMGAME_VERIFY_CENSUS_H
#define PERMGAME_VERIFY_CENSUS_H

#include "verify/report/report.h"

/* Counts every size up to `largest`. The report and the status are as for verify_lead(). */
pg_status census_run(const request *asked, unsigned largest, report *r, pg_error *error);

#endif
