/* What a run of `bench` is to time, and the names that its subjects go by in the results. */
#ifndef PERMGAME_BENCH_TIMING_SELECTION_H
#define PERMGAME_BENCH_TIMING_SELECTION_H

#include "results/name.h"
#include "subject/references.h"
#include "support/values.h"
#include "text/list.h"

/* How a subject is timed follows from where the command line names it. */
typedef enum timing {
    TIMING_BY_NAME,   /* one of our own workloads, which workload_find() knows */
    TIMING_WORKLOAD,  /* a path in --solvers: a workload too, but it gets a trial run first */
    TIMING_CASES,     /* a solution or a program: its process, less its start-up, for each case */
    TIMING_WHOLE_RUN, /* that process with its start-up, for single benchmarks */
} timing;

typedef struct chosen_subject {
    subject *who;
    timing timing;
    text path;                 /* the user's file that it was opened from, if there is one */
    char name[NAME_PART_SIZE]; /* within the names of its benchmarks */
} chosen_subject;

/* Starts as {0}. Whatever is 0 was not chosen, and has a default. */
typedef struct selection {
    chosen_subject subjects[MAX_SUBJECTS];
    size_t count;
    uint64_t families; /* bit i for pg_family_at(i) */
    size_range sizes;
    bool default_set; /* also every family at the judge's largest size, and the other tasks */
} selection;

/*
 * Takes `who` over. If it has a `path`, its benchmarks go by `name` and its variant. A solver that
 * is there already is not added again.
 */
pg_status selection_add(selection *chosen, subject *who, timing how, const char *path,
                        const char *name, pg_error *error);

/* Closes `who`, which must be among the chosen. */
void selection_remove(selection *chosen, const subject *who);
void selection_close(selection *chosen);

bool selection_has(const selection *chosen, const pg_family *family, unsigned n);

#endif
