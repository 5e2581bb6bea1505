/* A report for people. */
#ifndef PERMGAME_VERIFY_REPORT_TEXT_H
#define PERMGAME_VERIFY_REPORT_TEXT_H

#include "verify/report/report.h"

/* Appends all that comes above the verdict. A solution gets the table of sizes only if `verbose`.
 */
void report_coverage(const report *r, bool verbose, text *out);

/* Appends all that follows the verdict's name. */
void report_outcome(const report *r, text *out);

#endif
