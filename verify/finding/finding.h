/* A failure, with all that is needed to believe it and to repeat it. */
#ifndef PERMGAME_VERIFY_FINDING_H
#define PERMGAME_VERIFY_FINDING_H

#include "judge/attempt.h"
#include "text/growth.h"
#include "text/json.h"

#define CAUSE_FINAL_NEWLINE "final-newline"
#define CAUSE_LAYOUT "layout"

/* Starts as {0}. */
typedef struct finding {
    attempt shown;        /* the smallest failing run that is known */
    uint64_t index;       /* in the plan, of the case that showed the failure */
    text source_file;     /* the file that this case was read from, or empty */
    uint64_t source_case; /* its number there, from 1; 0 if a whole batch failed */
    bool flaky;           /* the same input did not fail again */

    /* The investigation fills in the rest. */
    bool minimal;          /* every smaller size was tried */
    bool passes_alone;     /* the last case is answered rightly by itself */
    bool depends_on_place; /* ... but not after so many copies of itself */
    bool cannot_start;     /* it exits with an error on the simplest input, and prints no answer */
    text complaint;        /* of the sanitized build on the same input: one line, or empty */
    text cause_id;         /* both are empty unless an experiment showed a cause */
    text cause;            /* one sentence */
    growth growth;         /* of the time, after a time-limit */
    text notes;            /* whole lines for the user */
    text path;             /* of the saved input; empty if it was not saved */
    text original_path;    /* the same, before shrinking */
    json_t *json;          /* all of this, as a report holds it */
} finding;

static inline verdict finding_verdict(const finding *f)
{
    return f->flaky ? VERDICT_FLAKY : f->shown.run.verdict;
}

/* Leaves it {0}. */
static inline void finding_free(finding *f)
{
    text *const texts[] = {&f->source_file, &f->complaint, &f->cause_id,     &f->cause,
                           &f->notes,       &f->path,      &f->original_path};
    for (size_t i = 0; i < PG_COUNT(texts); i++)
        text_free(texts[i]);
    json_decref(f->json);
    attempt_free(&f->shown);
    *f = (finding){0};
}

#endif
