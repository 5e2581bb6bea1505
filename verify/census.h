/* Counting the winners of all permutations, by retrograde analysis. */
#ifndef PERMGAME_VERIFY_CENSUS_H
#define PERMGAME_VERIFY_CENSUS_H

#include "verify/plan/request.h"

/* Counts every size up to `largest`, prints the report, and returns the exit code. */
int census_run(const request *asked, unsigned largest);

#endif
