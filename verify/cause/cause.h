/* Experiments that say why a solution fails. Each leaves its result in the finding, or nothing. */
#ifndef PERMGAME_VERIFY_CAUSE_H
#define PERMGAME_VERIFY_CAUSE_H

#include "verify/finding/trial.h"

/*
 * For a wrong answer, before it is shrunk: whether two rows share a hash in its memo. If so, the
 * finding gets the one or two cases that show it, and needs no more shrinking.
 */
bool find_hashed_memo(trials *t);

/* For a wrong answer to one case: the wrong idea, or else a contradiction, within the budget. */
void find_cause(trials *t);

/* For a time-limit: how the time grows with n, and whether a memo is missing. It takes seconds. */
void find_growth(trials *t);

#endif
