/* The last step of a command: printing its report, and writing the files that were asked for. */
#ifndef PERMGAME_VERIFY_REPORT_FINISH_H
#define PERMGAME_VERIFY_REPORT_FINISH_H

#include "verify/report/report.h"

/*
 * Settles the report first. `trouble` is what cut the run short, and is all that is told if the
 * report was never started. `csv`, which may be NULL, appends that form. Returns the exit code.
 */
int report_finish(report *r, const request *asked, const pg_error *trouble,
                  void (*csv)(const report *r, text *out));

#endif
