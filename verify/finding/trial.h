/* Running a suspect again, on other cases, within a budget. */
#ifndef PERMGAME_VERIFY_TRIAL_H
#define PERMGAME_VERIFY_TRIAL_H

#include "verify/finding/finding.h"
#include "verify/finding/referee.h"
#include "verify/finding/shrink.h"

typedef struct trials {
    session suspect;
    referee *judges;
    bool by_facts; /* judge by the facts, as no other solver reaches the size */
    observation latest;
    observation *kept; /* takes each run that fails as it did, unless that has more cases */

    /*
     * In seconds. A program spends wall time; a solver spends its stated cost, so that it is
     * shrunk to the same result on every machine.
     */
    double budget;
    double spent;
    const solution *unstretched; /* the program with its real limits, once there is a margin */
    solution stretched;
    double quickest; /* run of a program */
    pg_error failure;
} trials;

/*
 * From now on, a program fails by time only if it is well over the limit. Otherwise shrinking
 * would end at an input that fails only now and then.
 */
void trial_demand_margin(trials *t);

/* Rules whose `run` and `affords` use these trials. A failure goes to t->failure. */
shrink_rules trial_rules(trials *t);

#endif
