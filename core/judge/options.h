/* The options that say how solutions are opened and limited. They mean the same in every command.
 */
#ifndef PERMGAME_JUDGE_OPTIONS_H
#define PERMGAME_JUDGE_OPTIONS_H

#include "subject/roster.h"
#include "support/options.h"

#define DEFAULT_TIMED_CPU_SECONDS 30 /* for bench and compare, whose runs may be far longer */

/* --entry, --together, --variant and the limits. `time_help` states the command's default.
 */
option_group solution_option_group(subject_settings *settings, const char *time_help);

/* For an option whose target is a subject_settings. */
pg_status parse_memory_limit(const char *word, void *target, pg_error *error);

/*
 * Appends a shell command for the user to paste: permgame, the list `words`, the options for those
 * settings, and the list `operands`.
 */
void add_replay_command(const text *words, const subject_settings *settings, const text *operands,
                        text *out);

#endif
