/* One run of a subject, with its input, and the right answers once they are known. */
#ifndef PERMGAME_JUDGE_ATTEMPT_H
#define PERMGAME_JUDGE_ATTEMPT_H

#include "subject/subject.h"

/* Starts as {0}, and may serve one run after another. */
typedef struct attempt {
    run_result run;   /* its verdict becomes VERDICT_WRONG_ANSWER once the answers are compared */
    bool sanitized;   /* the run was one of the sanitized build */
    const char *fact; /* what an answer broke, if no other solver could tell */
    bool has_expected;
    double expected_cost; /* the stated seconds of the solvers that found `expected` for this run */
    size_t count;
    pg_perm *cases;
    input_ending ending; /* of the input that the subject got */
    /*
     * The subject got `bytes` as they are. If those are no legal file, even apart from their
     * layout, `count` is 0.
     */
    bool raw;
    text bytes;
    pg_winner *expected;
    pg_winner *actual; /* only with VERDICT_PASS and VERDICT_WRONG_ANSWER */
} attempt;

/* Copies the cases in. The right answers are kept if it held the same cases before. */
void attempt_set_cases(attempt *a, const pg_perm *cases, size_t count);

/* Copies raw bytes in, and the cases that they hold. */
pg_status attempt_set_bytes(attempt *a, const text *bytes, pg_error *error);

/* Gives `a` the input of another attempt. */
void attempt_copy_input(attempt *a, const attempt *like);

/* Appends the input, byte for byte as the subject got it. */
void attempt_add_input(const attempt *a, text *out);

/* Whether the input is raw bytes that a solution may refuse, or answer as it likes. */
static inline bool attempt_is_malformed(const attempt *a)
{
    return a->raw && a->count == 0;
}

/* The first case that is answered wrongly; if there are no answers, the last case. */
size_t attempt_failing_case(const attempt *a);

/* How many cases, from the first on, are known to have been answered rightly. */
size_t attempt_passed_cases(const attempt *a);

/* Appends one line, without its end: what the subject did, and what is right. */
void attempt_add_headline(const attempt *a, const char *name, text *out);

void attempt_swap(attempt *a, attempt *b);

/* Leaves it {0}. */
void attempt_free(attempt *a);

static inline pg_winner opposite(pg_winner winner)
{
    return winner == PG_ALICE ? PG_BOB : PG_ALICE;
}

#endif
