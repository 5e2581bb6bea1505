/* The ways to measure two sides. Each adds rows to a comparison whose `sides` are set. */
#ifndef PERMGAME_BENCH_COMPARE_METHODS_H
#define PERMGAME_BENCH_COMPARE_METHODS_H

#include "compare/comparison.h"
#include "git/git.h"
#include "judge/options.h"
#include "results/results.h"
#include "support/cases.h"
#include "support/values.h"

typedef struct method_options {
    metric metric;
    unsigned rounds; /* samples of each benchmark; 0: the method's own choice */
    bool instructions;
    bool confirm;
    const char *benchmarks; /* for builds: comma-separated names, or NULL */
    seed_choice seed;

    /* For programs and solutions: */
    size_range sizes;
    uint64_t families; /* a mask, as from parse_family_mask(); 0 for every kind of input */
    uint64_t cases;
    const char *input;     /* a file of cases, in place of those four; or NULL */
    case_list input_cases; /* what that file holds */
    subject_settings settings;
    double seconds; /* that the default rows usually take together; four times that in doubt */
    const char *const *commands[SIDES]; /* for programs */
    double search_seconds;              /* 0 for no search */
    text side_words;                    /* a list: what names the sides on a command line */

    /* For solutions: */
    const git_checkout *checkout;
    const char *commits[SIDES]; /* of that checkout; NULL for a side that is not a commit */
    const char *rev;            /* the old commit as the user named it; or NULL */
    const char *own_build;      /* the command of --build; or NULL */
    double build_seconds;       /* the limit on that */
    roster *solutions;          /* of the new side */
    bool several;               /* each row of that roster is compared with its own old side */
    bool folders;               /* and that is the solution of the same name in the old folder */
    const text *old_variant;    /* without --rev; settings.variant is then the new side's */
    const char *row_prefix;     /* or NULL */
    build_purpose purpose;
    const text *changed; /* a list of the paths that a range changes; or NULL */
    text *sources;       /* a list that gains those of them which a side reads; or NULL */
} method_options;

typedef pg_status method(const method_options *options, comparison *result, pg_error *error);

method compare_files;
method compare_builds;
method compare_programs;
method compare_solutions;
method compare_range; /* from commits[OLD] to commits[NEW] */

/* What compare_files() does once it has read them. */
void compare_results(const results sides[SIDES], metric wanted, comparison *result);

#endif
