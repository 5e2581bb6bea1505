/* JUnit XML: one test case for a run, with the coverage as its output. */
#ifndef PERMGAME_VERIFY_REPORT_JUNIT_H
#define PERMGAME_VERIFY_REPORT_JUNIT_H

#include "verify/report/report.h"

void report_junit(const report *r, text *out);

#endif
