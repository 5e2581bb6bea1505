/* What bench and compare ask of git. Nothing here changes a repository's history or checkout. */
#ifndef PERMGAME_BENCH_GIT_GIT_H
#define PERMGAME_BENCH_GIT_GIT_H

#include "text/list.h"

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/*
 * Runs git in that directory, and stores its output without the last line feed. If git fails, this
 * is PG_BAD_INPUT with git's first complaint. `environment` may be NULL.
 */
pg_status git_run(const char *directory, const char *const *words, const char *const *environment,
                  text *output, pg_error *error);

/* "3feb78de7b0d", with "-dirty" if the file's checkout differs from that; or "unknown". */
pg_label git_commit_of(const char *file);

/* "2024-05-01T12:00:00+02:00", or "" where the commit is unknown. */
pg_label git_commit_date(const char *file);

/* The first line of that commit's message, and the number of commits that lead to it; or "". */
void git_commit_subject(const char *file, text *subject);
pg_label git_commit_count(const char *file);

/* A checkout, and a file or folder in it. Starts as {0}. */
typedef struct git_checkout {
    text top;  /* its top folder, as a real path */
    text path; /* of the file, from there; "." for the top itself */

    /* From git_checkout_survey(). The lists have paths of files and folders, from the top. */
    text base;      /* a commit's hash */
    text changed;   /* all that may differ from it, unless git ignores it */
    text untracked; /* those among them that git does not track */
    text ignored;
} git_checkout;

/* Finds the checkout that holds `file`. Free it in any case. */
pg_status git_checkout_find(const char *file, git_checkout *found, pg_error *error);

/* The same for a file that need not exist, in the checkout of our working directory. */
pg_status git_checkout_find_here(const char *file, git_checkout *found, pg_error *error);

/* Looks through the whole checkout, which then need not be done for each commit of a range. */
pg_status git_checkout_survey(git_checkout *checkout, const char *base, pg_error *error);

void git_checkout_free(git_checkout *checkout);

/* Stores the full hash of the commit with that name. PG_BAD_INPUT if there is none. */
pg_status git_commit_find(const char *directory, const char *name, text *commit, pg_error *error);

/* What follows `folder` in a path that is that folder or below it: "" or "/rest". Else NULL. */
const char *path_within(const char *folder, const char *path);

/*
 * Takes the path of a file or folder in the commit `later`, or for NULL in the checkout, and makes
 * it the path that it had in the commit `earlier`. If it was added since, *found is false, and the
 * path is the one that it was added at.
 */
pg_status git_follow_renames(const git_checkout *checkout, const char *earlier, const char *later,
                             text *path, bool *found, pg_error *error);

/* Takes a hash, or a line of git_list_commits(). PG_BAD_INPUT if it has no parent here. */
pg_status git_find_parent(const git_checkout *checkout, const char *commit, text *parent,
                          pg_error *error);

/*
 * Lists the commits after `from` up to `to` along first parents, oldest first, as "HASH SUBJECT".
 * If the list `files` has any paths, only the commits that change one of them are listed.
 */
pg_status git_list_commits(const git_checkout *checkout, const char *from, const char *to,
                           const text *files, text *commits, pg_error *error);

/* Lists the paths that those commits change, some of them more than once. */
pg_status git_list_changes(const git_checkout *checkout, const char *from, const char *to,
                           text *paths, pg_error *error);

/* Appends ",PATTERN" for each that an Allow-Regression line names in the commits of from..to. */
pg_status git_allowed_regressions(const char *directory, const char *from, const char *to,
                                  text *patterns, pg_error *error);

#endif
