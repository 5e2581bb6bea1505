/* Ctrl-C and the other signals that ask us to stop, turned into a flag that long work polls. */
#ifndef PERMGAME_SUPPORT_INTERRUPT_H
#define PERMGAME_SUPPORT_INTERRUPT_H

#include <permgame/permgame.h>

/*
 * From now on SIGINT, SIGTERM, SIGQUIT and SIGHUP only set the flag, and SIGPIPE is ignored, so a
 * command can stop its children and finish its files. Another signal, over 1 s later, ends it.
 */
void interrupt_catch(void);

/* The first signal that arrived, or 0. */
int interrupt_signal(void);

/* Sets the flag as if that signal had arrived. */
void interrupt_record(int signal_number);

/* PG_INTERRUPTED once the flag is set. */
pg_status interrupt_check(pg_error *error);

/*
 * The same, after a child has ended with that wait status. Whoever stops a whole job may reach the
 * child first, so if one of those signals ended it, this waits half a second for ours.
 */
pg_status interrupt_check_after_child(int wait_status, pg_error *error);

/* The flag in the form that pg_options.should_stop takes. */
bool interrupt_should_stop(void *unused);

#endif
