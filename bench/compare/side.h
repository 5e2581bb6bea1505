/* The two sides of a comparison of solutions: finding each, building it, and comparing them. */
#ifndef PERMGAME_BENCH_COMPARE_SIDE_H
#define PERMGAME_BENCH_COMPARE_SIDE_H

#include "compare/methods.h"
#include "git/copy.h"

/* Starts as {0}. */
typedef struct solution_side {
    text path;           /* empty if the side lacks the solution */
    text members;        /* as in the roster */
    text shown;          /* its name in messages */
    git_copy *copy;      /* which holds `path`; NULL if the files are the user's */
    const text *variant; /* see subject/variant.h */
    subject *built;
    pg_error trouble; /* why it is not built: PG_BAD_INPUT if the solution is to blame */
} solution_side;

/* Leaves it {0}. */
void side_free(solution_side *side);

/*
 * Makes it the solution that the new side has at `path` from the top, as that copy has it, which
 * may be under an earlier name. It is shown as COMMIT:SHOWN, or as SHOWN if `commit_name` is NULL.
 */
pg_status side_find(solution_side *side, git_copy *copy, const char *path, const char *commit_name,
                    const char *shown, const method_options *options, pg_error *error);

/* Sets `built` or `trouble`. A commit's side counts as built only if it is that commit's code. */
void side_open(solution_side *side, const method_options *options);

/* The only row of a solution that cannot be timed, which is added if there is none yet. */
row *untimed_row(const method_options *options, comparison *result);

/* Adds the rows of two opened sides, or one that says why they cannot be compared. */
pg_status compare_sides(const solution_side *const sides[SIDES], const method_options *options,
                        comparison *result, pg_error *error);

#endif
