/* From a failed run to a finding: clear the machine, save, confirm, shrink, and confirm again. */
#ifndef PERMGAME_VERIFY_INVESTIGATE_H
#define PERMGAME_VERIFY_INVESTIGATE_H

#include "verify/finding/finding.h"
#include "verify/plan/plan.h"
#include "verify/run/scheduler.h"

typedef struct investigation {
    const request *asked; /* for the limits, the budget, and where to save */
    const subject *suspect;
    const subject *sanitized; /* its sanitized build, or NULL */
    bool among_solvers;       /* solvers were compared with one another, so ours are in doubt too */
    bool announces;           /* the finding is told on stderr before it is shrunk */
    bool legal_only;          /* these two are as in shrink_rules */
    unsigned cleared_upto;
} investigation;

/*
 * Completes a finding that holds the failed run. An interruption only ends the shrinking. A failure
 * that cannot be confirmed is saved too, but is an error and no finding.
 */
pg_status investigate(const investigation *how, finding *f, pg_error *error);

/* The same for an answer that cannot be asked for again: it is only confirmed, saved and described.
 */
pg_status investigate_as_it_is(const investigation *how, finding *f, pg_error *error);

/* Notes in the finding where in the plan that chunk failed. */
void finding_locate(finding *f, const plan *p, const chunk_result *failed);

#endif
