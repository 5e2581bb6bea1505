/* A failure, with all that is needed to believe it and to repeat it. */
#ifndef PERMGAME_VERIFY_FINDING_H
#define PERMGAME_VERIFY_FINDING_H

#include "verify/plan/plan.h"
#include "verify/report/report.h"

/* One run of the suspect. */
typedef struct observation {
    verdict verdict;
    size_t count;
    pg_perm cases[MAX_CHUNK];
    pg_winner expected[MAX_CHUNK];
    pg_winner actual[MAX_CHUNK]; /* only with VERDICT_PASS and VERDICT_WRONG_ANSWER */
    solution_result run;         /* of a program */
    const char *fact;            /* what the answer broke, if no other solver could tell */
} observation;

typedef struct finding {
    subject suspect;
    uint64_t index;    /* in the plan, of the case that gave it away */
    observation seen;  /* the smallest that is known */
    bool flaky;        /* the same input did not fail again */
    bool minimal;      /* every smaller size was tried */
    bool passes_alone; /* the case that is answered wrongly is answered rightly by itself */
    size_t backer_count;
    subject backers[MAX_SUBJECTS]; /* who agree on the expected answers */
    text original_path;            /* of the input as it was found */
} finding;

static inline pg_winner opposite(pg_winner winner)
{
    return winner == PG_ALICE ? PG_BOB : PG_ALICE;
}

/* The first case that is answered wrongly; if there are no answers, the last case. */
size_t observation_culprit(const observation *seen);

/*
 * Saves the input, the right answers and what a program printed, under a name that comes from
 * the input, and gives the input's path.
 */
pg_status finding_save(const finding *f, const request *asked, text *path, pg_error *error);

/* Saves the finding, and puts it in the report as JSON and in words. */
pg_status finding_publish(const finding *f, const request *asked, report *r, pg_error *error);

/* Accepts NULL. */
void finding_destroy(finding *f);

#endif
