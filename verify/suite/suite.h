/*
 * Fitting a suite to solutions. Each runs on the files so far; if it passes them all, check's
 * plan looks for an input that it fails, and that becomes a file.
 */
#ifndef PERMGAME_VERIFY_SUITE_H
#define PERMGAME_VERIFY_SUITE_H

#include "document/document.h"
#include "subject/roster.h"
#include "verify/plan/request.h"
#include "verify/suite/directory.h"

typedef struct suite_row {
    const char *path;
    verdict verdict; /* the first failure that was seen, whether a file catches it or not */
    text detail;     /* why no file may catch it, or why it has no verdict; printable */
    text warnings;   /* a list of sentences */
} suite_row;

/* Starts as {0}, and borrows from the roster. */
typedef struct suite {
    test_list tests;
    suite_row *rows; /* tests.solution_count of them */
} suite;

/* Gives the suite its standard tests, and a row for each solution. Free it after a failure too. */
pg_status suite_start(suite *s, const roster *solutions, uint64_t seed, pg_error *error);

/*
 * Adds and drops files, to the limits and for the time that check's request names. What goes wrong
 * with one solution is in its row. Leaves no findings behind.
 */
pg_status suite_fit(suite *s, roster *solutions, const request *asked, pg_error *error);

void suite_free(suite *s);

/* Adds the files, which of them each solution fails, and the solutions that none catches. */
void suite_describe(const suite *s, const suite_directory *where, const text *left_out,
                    document *doc);

/* A wrong solution is what a suite is for, so it is a finding only if no file catches it. */
int suite_exit_code(const suite *s);

#endif
