/* The last step of a command: printing its report, and writing the files that were asked for. */
#ifndef PERMGAME_VERIFY_REPORT_FINISH_H
#define PERMGAME_VERIFY_REPORT_FINISH_H

#include "verify/report/report.h"

/*
 * Settles the report first. `trouble` is what cut the run short, and is all that is told if the
 * report was never started. Returns the exit code.
 */
int report_finish(report *r, const request *asked, const pg_error *trouble);

/* The parts of that, for a command whose report is of another type. Appends "pass: ", in colour. */
void add_verdict(verdict which, text *out);

/*
 * Each writes the text and frees it; a NULL path is skipped. Returns the exit code `code`, or after
 * a failure a worse one. A file that cannot be written leaves a finding a finding.
 */
int print_form(text *content, int code);
int write_form(const char *path, text *content, int code);

#endif
