/* The work of `solve`: from a reader's cases to their answers on stdout, in flat memory. */
#ifndef PERMGAME_CLI_ANSWERS_H
#define PERMGAME_CLI_ANSWERS_H

#include <permgame/permgame.h>

/* Prints the answers in input order, up to any fault. `name` is the input's, for messages. */
pg_status answer_all(pg_reader *reader, const char *name, const pg_options *options,
                     pg_error *error);

#endif
