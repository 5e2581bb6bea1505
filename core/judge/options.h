/* The options that say how solutions are opened and limited. They mean the same in every command.
 */
#ifndef PERMGAME_JUDGE_OPTIONS_H
#define PERMGAME_JUDGE_OPTIONS_H

#include "subject/roster.h"
#include "support/options.h"

#define DEFAULT_CPU_SECONDS 10
#define DEFAULT_TIMED_CPU_SECONDS 30 /* for bench and compare, whose runs may be far longer */
#define DEFAULT_MEMORY (512 * PG_MIB)

/* --entry, --together, --time-limit and --memory-limit. `time_help` states the command's default.
 */
option_group solution_option_group(subject_settings *settings, const char *time_help);

/* Appends the limits that differ from the defaults above as options, a space before each. */
void add_limit_options(const subject_settings *settings, text *out);

#endif
