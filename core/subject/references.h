/* Our own solvers as second opinions, and the one rule for choosing among subjects. */
#ifndef PERMGAME_SUBJECT_REFERENCES_H
#define PERMGAME_SUBJECT_REFERENCES_H

#include "subject/subject.h"

#define MAX_SUBJECTS 32

/* Starts as {0}. */
typedef struct subject_list {
    size_t count;
    subject *items[MAX_SUBJECTS];
} subject_list;

/* Closes every subject, and empties the list. */
void subject_list_close(subject_list *list);

/* Opens a solver as subject_open_solver() does, and appends it. */
pg_status subject_list_open(subject_list *list, const char *name, const subject_settings *settings,
                            pg_error *error);

/* Appends every built-in solver that builds no table and wraps no other, at its best. */
void references_open(subject_list *list);

typedef struct wanted_subject {
    unsigned n;
    uint64_t count;
    const subject *independent_of; /* may be NULL */
    uint32_t left_out;             /* bit i for list->items[i] */
    bool few_runs; /* the cases have few runs, so a subject that needs that will do */
} wanted_subject;

/* The index of the cheapest for those cases among those that take such cases; list->count
 * for none. */
size_t cheapest_subject(const subject_list *list, const wanted_subject *wanted);

#endif
