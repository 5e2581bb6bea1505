/*
 * Checking several solutions alike. One after another, each is built, gets the same plan, and is
 * timed on the same full batches. Last, each that still passes gets the inputs that broke the rest.
 */
#ifndef PERMGAME_VERIFY_FOLDER_H
#define PERMGAME_VERIFY_FOLDER_H

#include "subject/folder.h"
#include "verify/report/report.h"

typedef struct folder_row {
    const char *path;
    report report;
    double timed_seconds; /* CPU time on the shared batches; 0 if it did not pass them */
    unsigned rank;        /* by that time, from 1, or 0; times that are close share one */
} folder_row;

/* Starts as {0}, and borrows from the solution list. */
typedef struct folder_report {
    verdict verdict; /* that of the first row with a finding; else incomplete if any row is */
    size_t count;
    folder_row *rows; /* those that pass by rank, then findings, then the rest */
    const text *left_out;
    double seconds;
} folder_report;

/* What goes wrong with one solution is in its row. After an interruption the rows are still whole.
 */
pg_status folder_check(const request *asked, const solution_list *solutions, folder_report *f,
                       pg_error *error);

/* The steps of that, for a command that examines each solution in its own way. */
void folder_add_findings_path(const char *out, const char *path, text *added);
void folder_settle_row(folder_row *row, const request *asked, const pg_error *trouble,
                       const text *build_errors);
void folder_conclude(folder_report *f); /* sorts and ranks the rows, and gives the verdict */

void folder_report_free(folder_report *f);

#endif
