/*
 * Runs a program that has server/server.c linked in, once for each input and far faster than
 * starting it. It enforces no limit exactly: a run that goes on too long or grows too large is
 * abandoned, and the caller lets process_run() decide about that input.
 */
#ifndef PERMGAME_FUZZ_COMMAND_FORK_SERVER_H
#define PERMGAME_FUZZ_COMMAND_FORK_SERVER_H

#include "subject/subject.h"

/* A run is abandoned after this much wall time, or this much more memory than its limit. */
#define FORK_SERVER_SECONDS 5
#define FORK_SERVER_EXTRA_MEMORY PG_GIB

/* Or when it has printed more than this. */
#define FORK_SERVER_OUTPUT PG_MIB

typedef struct fork_server fork_server;

/* `program` must outlive the server. Close it after a failure too. */
pg_status fork_server_open(const subject *program, fork_server **opened, pg_error *error);

/* Accepts NULL. */
void fork_server_close(fork_server *server);

/* COUNTER_COUNT bytes, to which each run adds. They stay in one place. */
uint8_t *fork_server_counters(fork_server *server);

/* Unless *abandoned, `result` has how the run ended and what it printed, but no time or memory. */
pg_status fork_server_run(fork_server *server, const text *input, process_result *result,
                          bool *abandoned, pg_error *error);

#endif
