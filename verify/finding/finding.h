/* A failure, with all that is needed to believe it and to repeat it. */
#ifndef PERMGAME_VERIFY_FINDING_H
#define PERMGAME_VERIFY_FINDING_H

#include "judge/attempt.h"
#include "text/growth.h"
#include "text/json.h"

#define CAUSE_FINAL_NEWLINE "final-newline"

/* Starts as {0}. It outlives the subjects that it is about, so it holds their names. */
typedef struct finding {
    attempt shown;        /* the smallest failing run that is known */
    uint64_t index;       /* in the plan, of the case that showed the failure */
    text source_file;     /* the file that this case was read from, or empty */
    uint64_t source_case; /* its number there, from 1; 0 if a whole batch failed */
    bool flaky;           /* the same input did not fail again */

    /* The investigation fills in the rest. */
    text subject;
    pg_isa isa;
    bool minimal;          /* every smaller size was tried */
    bool passes_alone;     /* the last case is answered rightly by itself */
    bool depends_on_place; /* ... but not after so many copies of itself */
    bool cannot_start;     /* it exits with an error on the simplest input, and prints no answer */
    text complaint;        /* of the sanitized build on the same input: one line, or empty */
    text file;             /* the source file that the failure or that complaint names, or empty */
    unsigned long line;    /* in that file */
    text cause_id;         /* both are empty unless an experiment showed a cause */
    text cause;            /* one sentence */
    growth growth;         /* of the time, after a time-limit */
    text notes;            /* whole lines for the user */
    text confirmed_by;     /* a list: the solvers that agree on the expected answer */
    text path;             /* of the saved input; empty if it was not saved */
    text original_path;    /* the same, before shrinking */
    text replay;           /* a shell command */
    text run_line;   /* another, for `permgame run`; empty unless the subject is a source file */
    bool run_debugs; /* that one has --debug */
    json_t *json;    /* all of this, as a report holds it */
    text message;    /* all of this in words */
} finding;

static inline verdict finding_verdict(const finding *f)
{
    return f->flaky ? VERDICT_FLAKY : f->shown.run.verdict;
}

/* Leaves it {0}. */
static inline void finding_free(finding *f)
{
    text *const texts[] = {&f->source_file,  &f->subject,  &f->complaint,     &f->notes,
                           &f->confirmed_by, &f->path,     &f->original_path, &f->replay,
                           &f->message,      &f->cause_id, &f->cause,         &f->run_line,
                           &f->file};
    for (size_t i = 0; i < PG_COUNT(texts); i++)
        text_free(texts[i]);
    json_decref(f->json);
    attempt_free(&f->shown);
    *f = (finding){0};
}

#endif
