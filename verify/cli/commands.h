/* The commands of permgame-verify that have a file of their own. */
#ifndef PERMGAME_VERIFY_COMMANDS_H
#define PERMGAME_VERIFY_COMMANDS_H

int census_command(const char *const *argv);
int check_command(const char *const *argv);
int run_command(const char *const *argv);
int suite_command(const char *const *argv);

#endif
