/* For a caller that builds a solution in its own way, or starts the program itself. */
#ifndef PERMGAME_SUBJECT_PROGRAM_H
#define PERMGAME_SUBJECT_PROGRAM_H

#include "subject/build.h"
#include "subject/subject.h"

/* subject_open_solution() with any options. Their limits are taken from `settings`. */
pg_status subject_open_build(const char *path, const build_options *options,
                             const subject_settings *settings, subject **opened, text *build_errors,
                             pg_error *error);

/* NULL unless the subject is a solution. */
const build *subject_build(const subject *who);

/* The limits that a run of the program on `count` cases really gets, given those asked for. */
process_limits program_limits(const subject *who, process_limits asked, size_t count);

/* Given result->process, of a run on `count` cases, fills in the winners and the rest of `result`.
 */
void program_conclude(const subject *who, const process_limits *limits, pg_winner *winners,
                      size_t count, run_result *result);

#endif
