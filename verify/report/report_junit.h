/* JUnit XML: one test case for a run, with the coverage as its output. */
#ifndef PERMGAME_VERIFY_REPORT_JUNIT_H
#define PERMGAME_VERIFY_REPORT_JUNIT_H

#include "verify/report/report.h"

/* Appends a whole file. */
void report_junit(const report *r, text *out);

/* For a file of several runs: count them all, open it, add each, and close it. */
typedef struct junit_totals {
    size_t tests;
    size_t failures;
    size_t errors;
    double seconds;
} junit_totals;

void junit_count(junit_totals *totals, const report *r);
void junit_open(const junit_totals *totals, text *out);
void junit_add_case(const report *r, text *out);
void junit_close(text *out);

#endif
