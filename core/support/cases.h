/* Many cases at once: drawn, or read from a file. */
#ifndef PERMGAME_SUPPORT_CASES_H
#define PERMGAME_SUPPORT_CASES_H

#include "text/text.h"

/* Starts as {0}. */
typedef struct case_list {
    pg_perm *cases;
    size_t count;
} case_list;

void case_list_free(case_list *list);

/* Fills `cases` with draws from `first` on. */
pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error);

/* Appends the cases of a file. `start`, unless it is NULL, gets as many bytes as a judge's file
 * has. */
pg_status read_cases(const char *path, size_t most, case_list *list, text *start, pg_error *error);

#endif
