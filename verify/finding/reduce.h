/* Repeating a finding, and making its input as small and as telling as the budget allows. */
#ifndef PERMGAME_VERIFY_REDUCE_H
#define PERMGAME_VERIFY_REDUCE_H

#include "verify/finding/trial.h"

/* The finding always shows a run that failed, so stopping at any point loses nothing. */
void reduce_finding(trials *t, const shrink_rules *rules);

/* The same for a time-limit, where each run that fails takes `limit` seconds. */
void reduce_time_limit(trials *t, const shrink_rules *rules, double limit);

/*
 * The same for raw bytes, within that many seconds; see reduce_raw.c. If their cases fail in the
 * judge's layout too, the finding is left with that run, which is not raw and has not been shrunk.
 */
void reduce_raw(trials *t, double budget);

#endif
