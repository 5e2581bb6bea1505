/* The tables of a report. Each function appends one, and a blank line. */
#ifndef PERMGAME_VERIFY_REPORT_TABLES_H
#define PERMGAME_VERIFY_REPORT_TABLES_H

#include "verify/report/report.h"

void report_table_of_inputs(const report *r, text *out);
void report_table_of_sizes(const report *r, text *out);
void report_table_of_solvers(const report *r, text *out);
void report_table_of_families(const report *r, text *out);

#endif
