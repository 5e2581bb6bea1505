/* What bench and compare ask of git. Nothing here changes a repository or its checkout. */
#ifndef PERMGAME_BENCH_GIT_GIT_H
#define PERMGAME_BENCH_GIT_GIT_H

#include "text/text.h"

/* "3feb78de7b0d", with "-dirty" if the file's checkout differs from that; or "unknown". */
pg_label git_commit_of(const char *file);

/* "2024-05-01T12:00:00+02:00", or "" where the above is unknown. */
pg_label git_commit_date(const char *file);

/* A commit of some repository. Starts as {0}. */
typedef struct git_revision {
    text directory; /* any in the repository */
    text commit;    /* its full hash */
    text top;       /* for one that was found by a file: the top folder of the checkout, */
    text path;      /* and the file's path from there */
} git_revision;

/*
 * Looks `name` up in the repository that holds `file`, or the working directory if that is NULL.
 * PG_BAD_INPUT if it is no commit there. Free the revision in any case.
 */
pg_status git_revision_find(const char *name, const char *file, git_revision *found,
                            pg_error *error);

void git_revision_free(git_revision *revision);

/* Where things lie in a copy of a commit. Neither need exist. Starts as {0}. */
typedef struct git_copy {
    text file;              /* the one that the revision was found by */
    text working_directory; /* ours; empty if that is outside the checkout */
} git_copy;

/* Writes all the files of the commit to a temporary folder. Free the copy in any case. */
pg_status git_export(const git_revision *revision, git_copy *copy, pg_error *error);

void git_copy_free(git_copy *copy);

/* Appends ",PATTERN" for each that an Allow-Regression line of a later commit up to HEAD names. */
pg_status git_allowed_regressions(const git_revision *revision, text *patterns, pg_error *error);

#endif
