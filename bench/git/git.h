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
} git_revision;

/*
 * Looks `name` up in the repository that holds `file`, or the working directory if that is NULL.
 * PG_BAD_INPUT if it is no commit there. Free the revision in any case.
 */
pg_status git_revision_find(const char *name, const char *file, git_revision *found,
                            pg_error *error);

void git_revision_free(git_revision *revision);

/*
 * Writes all the files of the commit to a temporary folder, and stores the path that `file`, which
 * the revision was found by, has there. It may not exist.
 */
pg_status git_export(const git_revision *revision, const char *file, text *copy, pg_error *error);

/* Appends ",PATTERN" for each that an Allow-Regression line of a later commit up to HEAD names. */
pg_status git_allowed_regressions(const git_revision *revision, text *patterns, pg_error *error);

#endif
