/* Opening what the command line of `bench` names. */
#ifndef PERMGAME_BENCH_TIMING_SUBJECTS_H
#define PERMGAME_BENCH_TIMING_SUBJECTS_H

#include "subject/folder.h"
#include "timing/selection.h"

typedef struct subject_names {
    const char *const *solutions; /* files and folders */
    size_t solution_count;
    solution_list found;        /* what those stand for, once they are open */
    size_t unbuilt;             /* how many of them do not build */
    const char *const *program; /* NULL-terminated, or NULL */
    const char *solvers;        /* comma-separated, or NULL */
    subject_settings settings;
    const char *output; /* the file that results will go to, which none of them may be; or NULL */
} subject_names;

/*
 * Adds them all to the selection. Without `solvers` it adds ours: beside solutions the baseline and
 * the fastest, and otherwise all. The toolchain's words on a solution that does not build are
 * printed on stderr. That is a failure only if no solution builds.
 */
pg_status subjects_open(subject_names *names, selection *chosen, pg_error *error);

#endif
