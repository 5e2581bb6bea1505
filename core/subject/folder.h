/* From the paths on a command line to the solutions that they stand for. */
#ifndef PERMGAME_SUBJECT_FOLDER_H
#define PERMGAME_SUBJECT_FOLDER_H

#include "text/list.h"

#define MAX_SOLUTIONS 10000

/* Starts as {0}. */
typedef struct solution_list {
    size_t count;
    char **paths;    /* sorted, and each once */
    text left_out;   /* a list: each entry of a folder that is no solution, then why not */
    bool has_folder; /* among the operands */
} solution_list;

/*
 * A folder stands for the solutions directly in it, hidden files apart. PG_BAD_INPUT for any other
 * operand that is no solution, or if there is none at all. Free the list after a failure too.
 */
pg_status solutions_find(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error);

void solution_list_free(solution_list *found);

#endif
