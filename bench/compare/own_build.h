/* compare --build: running the user's own build in a copy, and recognizing an unchanged program. */
#ifndef PERMGAME_BENCH_COMPARE_OWN_BUILD_H
#define PERMGAME_BENCH_COMPARE_OWN_BUILD_H

#include "compare/side.h"

/*
 * Makes sure that the next build in the side's copy uses nothing that an earlier one made, there or
 * in the checkout. Does nothing without --build.
 */
pg_status own_build_prepare(const solution_side *side, const method_options *options,
                            pg_error *error);

/*
 * PG_BAD_INPUT if the build fails or does not make the side's file, and PG_SYSTEM if that may be
 * the machine's fault. Either way `last_lines`, which may be NULL, gets the end of what it printed.
 */
pg_status own_build_run(const solution_side *side, const method_options *options, text *last_lines,
                        pg_error *error);

/* Whether two built sides are the same machine code, and open the same files when they run. */
bool own_builds_are_identical(const solution_side *const sides[SIDES],
                              const method_options *options);

#endif
