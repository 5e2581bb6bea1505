/* The user's solutions in stored results, and which of them two files have in common. */
#ifndef PERMGAME_BENCH_RESULTS_SOLUTIONS_H
#define PERMGAME_BENCH_RESULTS_SOLUTIONS_H

#include "results/results.h"

/* Whether a benchmark of those results times a solution, a plug-in or a program of the user's. */
bool is_benchmark_of_solution(const results *all, const char *benchmark);

/* Fills an empty list with the names that those have in the benchmarks, or in later results. */
void results_list_solutions(const results *all, text *names);

/*
 * Before release 0.4.0, and outside a repository, a solution's name may be only the end of its
 * path. Where that fits exactly one solution of the other file, its benchmarks in `earlier` get
 * a later_name, by which results_find() knows them too.
 */
void results_match_names(results *earlier, const results *later);

/* A new copy of the context, whose compiler and flags are those of the solutions in both files. */
json_t *results_shared_context(const results *all, const results *other);

/* Sets the context's "compiler" and "flags" to those of the entries of that array, if it has any.
 */
void context_set_toolchains(json_t *context, const json_t *solutions);

#endif
