/* Running a suspect again, on other cases, within a budget. */
#ifndef PERMGAME_VERIFY_TRIAL_H
#define PERMGAME_VERIFY_TRIAL_H

#include "verify/finding.h"
#include "verify/referee.h"
#include "verify/shrink.h"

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
    double quickest; /* run of a program */
    pg_error failure;
} trials;

/* Fills in t->latest. */
pg_status trial_run(trials *t, const pg_perm *cases, size_t count, pg_error *error);

/* Rules whose `run` and `affords` use these trials. A failure goes to t->failure. */
shrink_rules trial_rules(trials *t);

#endif
