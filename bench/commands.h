/* The commands of permgame-bench. `argv` starts with the command's name; each returns its exit
 * code. */
#ifndef PERMGAME_BENCH_COMMANDS_H
#define PERMGAME_BENCH_COMMANDS_H

int bench_command(const char *const *argv);
int compare_command(const char *const *argv);
int report_command(const char *const *argv);

/* Not for people: the other end of `compare --builds`. */
int worker_command(const char *const *argv);

#endif
