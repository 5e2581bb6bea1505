/* A report for people. */
#ifndef PERMGAME_VERIFY_REPORT_TEXT_H
#define PERMGAME_VERIFY_REPORT_TEXT_H

#include "text/junit.h"
#include "verify/report/report.h"

#define FUNCTION_ONLY "only the function was checked"

/* Appends all that comes above the verdict: a few sentences, after the tables if `verbose`. */
void report_coverage(const report *r, bool verbose, text *out);

/* Appends "pass: ", in colour on a terminal. */
void add_verdict(verdict which, text *out);

/* Appends all that follows the verdict's name. */
void report_outcome(const report *r, text *out);

/* Markdown: the verdict and its cause as text, and the input and all else as a block of code. */
void report_markdown(const report *r, text *out);

/* JUnit XML: one test case for a run, with the coverage as its output; and a whole file of that. */
void report_add_junit_case(const report *r, junit_suite *suite);
void report_junit(const report *r, text *out);

#endif
