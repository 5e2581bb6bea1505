/* A failure, with all that is needed to believe it and to repeat it. */
#ifndef PERMGAME_VERIFY_FINDING_H
#define PERMGAME_VERIFY_FINDING_H

#include "verify/run/attempt.h"

/* Large: keep it on the heap. Starts as zeros, and owns none of its subjects. */
typedef struct finding {
    const subject *suspect;
    bool of_solution; /* it was checked against a reference, not cross-checked among equals */
    uint64_t index;   /* in the plan, of the case that showed the failure */
    const char *source_file; /* the file that this case was read from, or NULL */
    uint64_t source_case;    /* its number there, from 1; 0 if a whole batch failed */
    attempt shown;           /* the smallest failing run that is known */
    text original_path;      /* of the saved input, before shrinking */

    bool flaky;            /* the same input did not fail again */
    bool minimal;          /* every smaller size was tried */
    bool passes_alone;     /* the last case is answered rightly by itself */
    bool depends_on_place; /* ... but not after so many copies of itself */
    bool cannot_start;     /* it exits with an error on the simplest input, and prints no answer */
    text notes;            /* whole lines for the user */

    size_t confirmed_count;
    const subject *confirmed_by[MAX_SUBJECTS]; /* who agree on the expected answer */
} finding;

static inline void finding_free(finding *f)
{
    run_result_free(&f->shown.run);
    text_free(&f->original_path);
    text_free(&f->notes);
}

#endif
