/*
 * One live line on stderr, if that is a terminal: what is going on, for how long, and a bar with
 * the rate and the time left. Any thread may call any of these, and often. The display has no
 * thread of its own: whoever waits calls progress_tick(). Without a terminal, a phase that has no
 * bar prints a line every 30 s.
 */
#ifndef PERMGAME_SUPPORT_PROGRESS_H
#define PERMGAME_SUPPORT_PROGRESS_H

#include "system/error.h"

/*
 * Names what is going on, such as "building a.cpp", and drops the bar. The clock starts anew with
 * a new `format`, and runs on if only the arguments differ.
 */
void progress_phase(const char *format, ...) PG_PRINTF(1, 2);

/*
 * Adds the bar. `done` and `fraction` (0 to 1) count from the start of the phase, which this call
 * begins if there is none. `unit` is what is counted, in the plural.
 */
void progress_count(uint64_t done, const char *unit, double fraction);

/* Redraws the line, ten times a second at most. Does nothing outside a phase. */
void progress_tick(void);

/* Ends the phase and erases the line. */
void progress_end(void);

/* Erases the line and holds it back until progress_resume(), so that something else can print. */
void progress_pause(void);
void progress_resume(void);

#endif
