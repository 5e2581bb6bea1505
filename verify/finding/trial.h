/* Running the suspect of a finding again, on other cases, within a budget. */
#ifndef PERMGAME_VERIFY_TRIAL_H
#define PERMGAME_VERIFY_TRIAL_H

#include "judge/judge.h"
#include "verify/finding/finding.h"
#include "verify/finding/shrink.h"

typedef struct trials {
    /* A run that fails in the same way, with no more cases, replaces the one that this shows. */
    finding *finding;
    const subject *suspect;
    judge *judge;
    pg_perm *scratch; /* for the caller: the cases that are being shrunk, as many as first failed */
    attempt latest;

    size_t copies; /* if not 0, a trial of one case runs so many copies of it */
    bool probing;  /* the time limit is not the real one, so a failure changes no finding */

    /*
     * In seconds. One of our own solvers spends its stated cost, so that it is shrunk to the same
     * result on every machine; anything else spends wall time.
     */
    double budget;
    double spent;
    double quickest_run;
    pg_error trouble; /* ends the trials */
} trials;

/* Runs the cases on the suspect, started afresh, unless the budget is spent. */
trial_outcome trial_run(trials *t, const pg_perm *cases, size_t count);

/* The same, whatever has been spent. */
trial_outcome trial_run_anyway(trials *t, const pg_perm *cases, size_t count);

/* Runs the cases for an experiment, within so many seconds. True if t->latest has its answers. */
bool trial_probe(trials *t, const pg_perm *cases, size_t count, double seconds);

/* Rules for shrink() that use these trials. */
shrink_rules trial_rules(trials *t);

#endif
