/* Drawing or reading the cases of a benchmark, and checking a subject's answers to them. */
#ifndef PERMGAME_BENCH_SUITE_CASES_H
#define PERMGAME_BENCH_SUITE_CASES_H

#include "subject/subject.h"

/* Fills `cases` with draws from `first` on. */
pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error);

/* Reads 1 to `most` cases in the judge's format. Free *cases even after a failure. */
pg_status read_cases(const char *path, size_t most, pg_perm **cases, size_t *count,
                     pg_error *error);

/* The index of the first answer that differs, or `count`. */
size_t first_difference(const pg_winner *a, const pg_winner *b, size_t count);

/* Fails with "A says Alice for 2 1 3, B says Bob". */
pg_status fail_as_disagreement(const char *a, pg_winner says, const pg_perm *position,
                               const char *b, pg_error *error);

/* Appends why a run has no answers, and the end of its stderr, as one printable line. */
void describe_failure(const run_result *result, text *out);

/* Fails with the verdict of such a run, and that line. */
pg_status fail_as_unanswered(const run_result *result, pg_error *error);

/* A subject's answers. */
typedef struct answer_sheet {
    const subject *who;
    const pg_perm *cases;
    const pg_winner *winners;
    size_t count;
} answer_sheet;

/* Stores whether all of them are those of our fastest solver. */
pg_status answers_are_right(const answer_sheet *sheet, bool *right, pg_error *error);

typedef struct answer_check {
    size_t checked;     /* the leading cases that were compared; 0 if no solver could afford one */
    bool wrong;         /* this is why the check failed */
    size_t first_wrong; /* if so */
} answer_check;

/*
 * Compares the answers with those of the cheapest independent solver, for as many cases as that can
 * do in about `seconds`, and fails if one differs. The cases must be of one size.
 */
pg_status check_answers(const answer_sheet *sheet, double seconds, answer_check *outcome,
                        pg_error *error);

#endif
