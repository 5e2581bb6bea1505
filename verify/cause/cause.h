/* Experiments that say why a solution fails. Each leaves its result in the finding, or nothing. */
#ifndef PERMGAME_VERIFY_CAUSE_H
#define PERMGAME_VERIFY_CAUSE_H

#include "verify/finding/trial.h"

/* For a wrong answer to one case: the wrong idea, or else a contradiction, within the budget. */
void find_cause(trials *t);

/* For a time-limit: how the time grows with n. It takes a few seconds. */
void find_growth(trials *t);

#endif
