/* A program that stays running, and answers each line on its stdin with one on its stdout. */
#ifndef PERMGAME_PROCESS_RESIDENT_H
#define PERMGAME_PROCESS_RESIDENT_H

#include "process/supervisor.h"
#include "text/text.h"

/* Starts as {0}. */
typedef struct resident {
    text reply; /* the last one, without its line feed */
    supervisor supervisor;
    int socket;
    bool running;
} resident;

/* Its stderr is ours. PG_BAD_INPUT if the program cannot be run. */
pg_status resident_start(const char *const *argv, resident *started, pg_error *error);

/*
 * Sends `request`, which ends in a line feed, and waits that many seconds for the reply. If none
 * comes, the program is stopped and the result is PG_SYSTEM, with how it ended.
 */
pg_status resident_ask(resident *program, const char *request, double seconds, pg_error *error);

/* Harmless if it is not running. */
void resident_stop(resident *program);

#endif
