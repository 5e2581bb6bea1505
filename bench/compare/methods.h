/* The ways to measure two sides. Each adds rows to a comparison whose `sides` are set. */
#ifndef PERMGAME_BENCH_COMPARE_METHODS_H
#define PERMGAME_BENCH_COMPARE_METHODS_H

#include "compare/comparison.h"
#include "git/git.h"
#include "judge/options.h"
#include "results/results.h"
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
    const pg_family *family;
    uint64_t cases;
    const char *input;                  /* a file of cases, in place of those four; or NULL */
    subject_settings settings;          /* its limits are zeros for the defaults */
    const char *const *commands[SIDES]; /* for programs */
    const git_revision *revision;       /* for solutions: where the old side is; or NULL */
    const solution_list *several;       /* for solutions: those of the new folder; NULL for one */
    build_purpose purpose;              /* for solutions */
    text *build_errors;                 /* for solutions: takes the toolchain's words */
} method_options;

typedef pg_status method(const method_options *options, comparison *result, pg_error *error);

method compare_files;
method compare_builds;
method compare_programs;
method compare_solutions;

/* What compare_files() does once it has read them. */
void compare_results(const results sides[SIDES], metric wanted, comparison *result);

#endif
