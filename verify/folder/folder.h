/* A report for each solution of a roster, as `check` and `fuzz` give them. */
#ifndef PERMGAME_VERIFY_FOLDER_H
#define PERMGAME_VERIFY_FOLDER_H

#include "verify/check/checker.h"

typedef struct folder_row {
    const char *path;
    report report;
    double timed_seconds; /* CPU time on the shared batches; 0 if it did not pass them */
    unsigned rank;        /* by that time, from 1, or 0; times that are close share one */
} folder_row;

/* Borrows from the roster. */
typedef struct folder_report {
    verdict verdict; /* that of the first row with a finding; else incomplete if any row is */
    size_t count;
    folder_row *rows; /* those that pass by rank, then findings, then the rest */
    const text *left_out;
    double seconds;
} folder_report;

typedef struct folder_run {
    roster *solutions;
    const request *asked;
    void *user; /* the command's own */
    folder_report all;
    request turn; /* as asked, but one of several solutions has a folder of findings to itself */
    text out;
    double started_at;
} folder_run;

/* The first three fields are set. Goes through the roster; the task's steps get `run` as user. */
void folder_examine(folder_run *run, roster_task task);

/* For the solution whose turn it is. It lasts until the next call. */
checker folder_checker(folder_run *run, const solution *one);

folder_row *folder_row_of(const folder_run *run, const solution *one);

/* Appends the path of a folder in `parent` that is this solution's alone. */
void folder_add_own_path(const char *parent, const solution *one, text *path);

/* Sorts and ranks the rows, and gives the verdict. */
void folder_rank(folder_report *f);

/* The files of a roster that are no solutions, each with its "name" and "reason". */
json_t *left_out_json(const text *left_out);

/* Prints the lone report or the table, writes the files, frees the run and returns the exit code.
 */
int folder_conclude(folder_run *run);

#endif
