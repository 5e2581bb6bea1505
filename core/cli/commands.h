/* The commands of the `permgame` program itself. Each takes its arguments, its name first. */
#ifndef PERMGAME_CLI_COMMANDS_H
#define PERMGAME_CLI_COMMANDS_H

int solve_command(const char *const *argv);
int explain_command(const char *const *argv);
int gen_command(const char *const *argv);
int solvers_command(const char *const *argv);
int families_command(const char *const *argv);
int languages_command(const char *const *argv);

#endif
