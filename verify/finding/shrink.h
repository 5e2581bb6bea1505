/* Makes a failing sequence of cases as small as it can, while it keeps failing. */
#ifndef PERMGAME_VERIFY_SHRINK_H
#define PERMGAME_VERIFY_SHRINK_H

#include <permgame/permgame.h>

/* Cases up to this size are tried one to a run, since a fault may show only on a first case. */
#define ALONE_N 4

typedef enum trial_outcome {
    TRIAL_PASSES,
    TRIAL_FAILS,   /* in the way that is being shrunk */
    TRIAL_UNCLEAR, /* it fails, but in another way */
    TRIAL_REFUSED, /* it was not run, and nothing more will be: the budget is spent */
} trial_outcome;

typedef struct shrink_rules {
    /* Runs the cases, in order, on a fresh subject. */
    trial_outcome (*run)(void *user, const pg_perm *cases, size_t count);

    /* Whether the budget allows `runs` runs of `cases` cases in all, of size n. */
    bool (*affords)(void *user, unsigned n, uint64_t cases, uint64_t runs);
    void *user;

    bool legal_only;       /* never try an increasing case, unless it was given */
    unsigned cleared_upto; /* every case up to this size is known to pass in a batch */
    bool large_batches;    /* a run may have thousands of cases, not only the judge's hundred */
} shrink_rules;

/*
 * Replaces the *count >= 1 cases, which fail, with others that fail and are no more and no
 * larger. Returns true if every smaller size was tried and passed: every case, alone up to n = 4
 * and in batches above, and for a pair also every pair. The result depends only on the outcomes.
 */
bool shrink(const shrink_rules *rules, pg_perm *cases, size_t *count);

#endif
