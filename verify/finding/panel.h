/* Our own solvers as a panel, which finds the right answer without trusting any one of them. */
#ifndef PERMGAME_VERIFY_PANEL_H
#define PERMGAME_VERIFY_PANEL_H

#include "verify/finding/finding.h"

typedef struct vote {
    pg_winner winner;
    uint32_t agreeing; /* bit i for members.items[i], if it gave that answer */
    unsigned lead;     /* over the other answer */
    bool confirmed;    /* by two solvers that share no game logic */
    pg_error absence;  /* why a member could not vote, if one could not */
} vote;

/* The references at their best instruction set, then the vector kernels at the others. */
typedef struct panel {
    subject_list members;
    size_t reference_count;
    session *sessions[MAX_SUBJECTS];
    run_result run;
    pg_perm last_voted_on; /* a vote on a large case takes seconds, and is often asked for again */
    vote last_vote;
} panel;

/*
 * `isolated` keeps a faulty member from ending us, at the price of a process a question. The panel
 * starts as {0}; close it after a failure too.
 */
pg_status panel_open(panel *voters, bool isolated, pg_error *error);
void panel_close(panel *voters);

/*
 * Asks one solver after another, cheapest first, until an answer leads by two. Where too few reach
 * the size, their other instruction sets are asked too. A tie goes to the last one asked.
 */
vote panel_vote(panel *voters, const pg_perm *position);

/*
 * One second opinion on each case, in a->expected, and sets a->has_expected. It comes from the
 * cheapest solver that is independent of the suspect or, if that is slow, from the cheapest that
 * has confirmed the finding. Adds their cost in seconds to *seconds.
 */
pg_status panel_answer(panel *voters, const finding *f, attempt *a, double *seconds,
                       pg_error *error);

/*
 * Puts the finding's expected answers to the vote, and names who confirm that of its failing case.
 * Fails if that answer stays in doubt, and the verdict depends on it.
 */
pg_status panel_confirm(panel *voters, finding *f, pg_error *error);

#endif
