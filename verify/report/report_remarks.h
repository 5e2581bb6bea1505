/* What a finished run adds to its totals: how each file fared, warnings, and what it left out. */
#ifndef PERMGAME_VERIFY_REPORT_REMARKS_H
#define PERMGAME_VERIFY_REPORT_REMARKS_H

#include "verify/plan/plan.h"
#include "verify/report/report.h"

void report_add_inputs(report *r, const request *asked, const plan *p);

/* For a solution that has passed all that it was to get. Does nothing for any other. */
void report_add_remarks(report *r, const request *asked, const subject *who);

#endif
