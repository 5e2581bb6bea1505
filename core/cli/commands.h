/* The commands of the `permgame` program itself. Each takes its arguments, its name first. */
#ifndef PERMGAME_CLI_COMMANDS_H
#define PERMGAME_CLI_COMMANDS_H

#include <permgame/permgame.h>

int solve_command(const char *const *argv);
int explain_command(const char *const *argv);
int gen_command(const char *const *argv);
int solvers_command(const char *const *argv);
int families_command(const char *const *argv);
int languages_command(const char *const *argv);

/* The work of `solve`: prints the answers in input order, up to any fault. `name` is the input's,
 * for messages. */
pg_status answer_all(pg_reader *reader, const char *name, const pg_options *options,
                     pg_error *error);

#endif
