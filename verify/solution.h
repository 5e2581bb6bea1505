/* Opening the solution that a request checks. */
#ifndef PERMGAME_VERIFY_SOLUTION_H
#define PERMGAME_VERIFY_SOLUTION_H

#include "verify/plan/request.h"

/*
 * Sets asked->solution, and asked->sanitized where the language has sanitizers and they work here;
 * if they do not, `warnings` gets an item. Failures and `build_errors` are as for
 * subject_open_solution(). Close it after a failure too.
 */
pg_status solution_open(request *asked, const char *path, text *build_errors, text *warnings,
                        pg_error *error);

void solution_close(request *asked);

#endif
