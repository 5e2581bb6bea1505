/* Experiments that say why a solution fails. Each leaves its result in the finding, or nothing. */
#ifndef PERMGAME_VERIFY_CAUSE_H
#define PERMGAME_VERIFY_CAUSE_H

#include "verify/finding/trial.h"

/* For a wrong answer: a hashed memo, a wrong idea, or else a contradiction. */
void find_cause(trials *t);

/* For a time-limit: how the time grows with n, and whether a memo is missing. It takes seconds. */
void find_growth(trials *t);

/*
 * For n > 4: 4 2 3 1 after or before sorted entries. A search without a memo that tries those
 * entries first goes through every order of deleting them.
 */
pg_perm slowest_without_memo(unsigned n, bool sorted_first);

#endif
