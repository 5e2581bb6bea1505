/* Our own solvers as a panel, which finds the right answer without trusting any one of them. */
#ifndef PERMGAME_JUDGE_PANEL_H
#define PERMGAME_JUDGE_PANEL_H

#include "judge/attempt.h"
#include "subject/references.h"

typedef struct vote {
    pg_winner winner;
    uint32_t agreeing; /* bit i for members.items[i], if it gave that answer */
    unsigned lead;     /* over the other answer */
    bool confirmed;    /* by two solvers that share no game logic */
    pg_error absence;  /* why a member could not vote, if one could not */
} vote;

/* The references at their best instruction set, then `runs`, then the vector kernels at the others.
 */
typedef struct panel {
    const subject *suspect; /* whose answers are in question, or NULL */
    subject_list members;
    size_t reference_count;
    session *sessions[MAX_SUBJECTS];
    subject_list confirmers; /* some of the members: see panel_confirm() */
    run_result run;
    pg_perm last_voted_on; /* a vote on a large case takes seconds, and is often asked for again */
    vote last_vote;
} panel;

/*
 * `isolated` keeps a faulty member from ending us, at the price of a process a question.  The panel
 * starts as {0}.
 */
void panel_open(panel *voters, const subject *suspect, bool isolated);
void panel_close(panel *voters);

/*
 * Asks one solver after another, cheapest first, until an answer leads by two. Where too few reach
 * the size, their other instruction sets are asked too. A tie goes to the last one asked.
 *
 * For a large position of few runs, `runs` is asked first, and wins a tie by a lead of one: it is
 * the plainest solver, and above n = 32 the only one beside `simd`.
 */
vote panel_vote(panel *voters, const pg_perm *position);

/* The quickest member that reaches every size. */
const subject *panel_reference(const panel *voters);

/*
 * Whom to ask about such cases, or NULL. For a user's subject that is the reference. For one of
 * ours it is the cheapest independent solver or, if that is slow, the cheapest of the confirmers.
 */
const subject *panel_second_opinion(const panel *voters, unsigned n, size_t count);

/* Puts one such opinion on each case in a->expected, and sets a->has_expected if that was possible.
 */
pg_status panel_answer(panel *voters, attempt *a, pg_error *error);

/*
 * Puts the expected answers to the vote. Those who agree on the failing case become the confirmers.
 * Fails if that answer stays in doubt, and the verdict depends on it.
 */
pg_status panel_confirm(panel *voters, const attempt *shown, pg_error *error);

#endif
