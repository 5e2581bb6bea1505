/* Putting a finding into a report. */
#ifndef PERMGAME_VERIFY_FINDING_REPORT_H
#define PERMGAME_VERIFY_FINDING_REPORT_H

#include "verify/finding/finding.h"
#include "verify/report/report.h"

/* Saves the finding, and gives the report its verdict, its JSON and its words. */
pg_status finding_publish(const finding *f, const request *asked, report *r, pg_error *error);

#endif
