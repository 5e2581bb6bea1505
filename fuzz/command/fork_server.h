/*
 * Runs a program that has server/server.c linked in, once for each input and far faster than
 * starting it. Its limits only keep a run from going on too long or growing too large. Such a run
 * is abandoned, and the caller lets the judge decide about that input.
 */
#ifndef PERMGAME_FUZZ_FORK_SERVER_H
#define PERMGAME_FUZZ_FORK_SERVER_H

#include "fuzz/command/server/channel.h"
#include "judge/attempt.h"

typedef struct fork_server fork_server;

/* `program` must outlive the server. Close it after a failure too. */
pg_status fork_server_open(const subject *program, fork_server **opened, pg_error *error);

void fork_server_close(fork_server *server);

/* Has the counts of the last run. */
const channel *fork_server_channel(const fork_server *server);

/* Later runs need not count that edge, and are faster for it. */
void fork_server_retire(fork_server *server, uint16_t edge_number);

/*
 * As session_run(). The verdict of an abandoned run is VERDICT_INCOMPLETE. Raw input has no cases
 * that we could tell apart, so all of its counts are those of the first.
 */
pg_status fork_server_run(fork_server *server, attempt *a, pg_error *error);

#endif
