#include "verify/suite/suite.h"

#include <stdlib.h>

#include "process/words.h"
#include "support/interrupt.h"
#include "verify/check/checker.h"
#include "verify/suite/standard_tests.h"

typedef struct entry {
    suite_row *row;
    size_t index;
    solution *builds; /* closed once it is not to run any more */
} entry;

typedef struct fitter {
    request asked; /* what all solutions share */
    test_list *tests;
    suite_row *rows;
    roster *solutions;
} fitter;

pg_status suite_start(suite *s, const roster *solutions, uint64_t seed, pg_error *error)
{
    s->rows = allocate(solutions->count + 1, sizeof *s->rows);
    s->tests.solution_count = solutions->count;
    for (size_t i = 0; i < solutions->count; i++)
        s->rows[i].path = solutions->solutions[i].label.bytes;
    return standard_tests_add(&s->tests, seed, error);
}

void suite_free(suite *s)
{
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        text_free(&s->rows[i].detail);
        text_free(&s->rows[i].warnings);
    }
    free(s->rows);
    test_list_free(&s->tests);
}

/* ---- Running one solution ----------------------------------------------------------------- */

static void note_verdict(suite_row *row, verdict seen, const char *detail)
{
    if (row->verdict != VERDICT_PASS || seen == VERDICT_PASS)
        return;
    row->verdict = seen;
    text_add(&row->detail, detail);
}

static entry entry_of(const fitter *f, solution *one)
{
    const size_t index = (size_t)(one - f->solutions->solutions);
    return (entry){&f->rows[index], index, one};
}

/* Settles the report. A solution that gets no verdict is run no more. */
static void settle(const entry *e, report *r, const pg_error *trouble)
{
    report_settle(r, trouble);
    if (r->verdict == VERDICT_INCOMPLETE) {
        note_verdict(e->row, r->verdict, text_string(&r->message));
        solution_close(e->builds);
    }
    if (r->finding && r->finding->complaint.size > 0 && e->row->verdict == VERDICT_PASS) {
        text_add(&e->row->warnings, "built with sanitizers, it ");
        text_add_item(&e->row->warnings, r->finding->complaint.bytes);
    }
}

static verdict run_file(const fitter *f, const entry *e, const test_file *test)
{
    request asked = f->asked;
    asked.shrink_seconds = 0;
    CLEANUP(report_free) report r = {0};
    timed_batch batch = {test->count, .ending = test->ending ? test->ending : ENDING_NEWLINE};
    memcpy(batch.cases, test->cases, sizeof batch.cases);
    pg_error trouble = {PG_OK};
    const checker c = {&asked, e->builds->judged, e->builds->sanitized, &r};
    trouble.status = checker_run_batch(&c, &batch, JUDGED_BUILD, &trouble);
    if (trouble.status != PG_OK || r.finding)
        settle(e, &r, &trouble);
    return r.verdict;
}

/* Once a solution has run out of time it gets no more files, for each might take as long. */
static pg_status run_new_files(const fitter *f, const entry *e, pg_error *error)
{
    for (size_t i = 0; !interrupt_signal() && e->builds->judged && i < f->tests->count; i++) {
        test_file *test = &f->tests->files[i];
        if (test->verdicts[e->index] != VERDICT_INCOMPLETE)
            continue;
        const verdict seen = test->verdicts[e->index] = run_file(f, e, test);
        note_verdict(e->row, seen, "");
        if (seen == VERDICT_TIME_LIMIT)
            solution_close(e->builds);
    }
    return interrupt_check(error);
}

/* ---- Adding files ------------------------------------------------------------------------- */

/*
 * A shrunk input only just breaks a limit, and a judge may be faster, so we repeat it to fill the
 * file.
 */
static void add_finding(test_list *tests, const finding *f)
{
    const attempt *failing = &f->shown;
    const verdict seen = finding_verdict(f);
    const bool fills = seen == VERDICT_TIME_LIMIT || seen == VERDICT_MEMORY_LIMIT;
    test_file test = {TEST_ADDED, "added", "an input that fails a solution"};
    if (strcmp(text_string(&f->cause_id), CAUSE_FINAL_NEWLINE) == 0)
        test.ending = failing->ending;
    for (; test.count < (fills ? PG_JUDGE_MAX_CASES : failing->count); test.count++)
        test.cases[test.count] = failing->cases[test.count % failing->count];
    test_list_add(tests, &test);
}

/* Sets *sanitized_only if only the sanitizers saw a fault. */
static pg_status look_for_fault(const fitter *f, const entry *e, const subject *sanitized,
                                bool *sanitized_only, pg_error *error)
{
    CLEANUP(report_free) report r = {0};
    timed_batch slowest = {0};
    pg_error trouble = {PG_OK};
    const checker c = {&f->asked, e->builds->judged, sanitized, &r};
    trouble.status = checker_run_plan(&c, &slowest, &trouble);
    if (trouble.status == PG_OK)
        trouble.status = slowest_search(&c, &slowest, &trouble);
    report_add_remarks(&r, c.asked, c.judged);
    settle(e, &r, &trouble);
    if (r.finding)
        add_finding(f->tests, r.finding);
    PG_TRY(run_new_files(f, e, error));

    const bool by_sanitizers = r.finding && r.finding->shown.sanitized;
    CLEANUP(text_free) text why = {0};
    if (by_sanitizers)
        text_format(&why, "built with sanitizers, it %s",
                    r.verdict == VERDICT_WRONG_ANSWER ? "answers wrongly"
                                                      : text_string(&r.finding->shown.run.detail));
    note_verdict(e->row, r.verdict, text_string(&why));
    text_add_bytes(&e->row->warnings, text_string(&r.warnings), r.warnings.size);
    *sanitized_only = by_sanitizers && tests_catching(f->tests, e->index) == 0;
    return PG_OK;
}

static pg_status fit_to_one(void *user, solution *one, pg_error *error)
{
    const fitter *f = user;
    const entry e = entry_of(f, one);
    words_add_list(&e.row->warnings, &one->warnings);
    if (subject_about(one->judged)->driven)
        text_add_item(&e.row->warnings, FUNCTION_ONLY ".");
    PG_TRY(run_new_files(f, &e, error));
    bool sanitized_only = false;
    if (one->judged && tests_catching(f->tests, e.index) == 0)
        PG_TRY(look_for_fault(f, &e, one->sanitized, &sanitized_only, error));
    if (one->judged && sanitized_only) /* it may still answer wrongly somewhere else */
        PG_TRY(look_for_fault(f, &e, NULL, &sanitized_only, error));
    return PG_OK;
}

static void record(void *user, solution *one)
{
    const fitter *f = user;
    suite_row *row = entry_of(f, one).row;
    if (one->trouble.status != PG_OK) {
        CLEANUP(text_free) text why = {0};
        text_add(&why, text_string(&one->build_errors));
        if (why.size == 0)
            text_add_plain(&why, one->trouble.message);
        note_verdict(row, solution_trouble_verdict(one), why.bytes);
    }
    roster_say_turn(f->solutions, one, verdict_name(row->verdict));
}

/* Single cases can share a file. A sequence cannot, for what comes before it may hide its fault. */
static void join_single_cases(test_list *tests)
{
    test_file joined = {TEST_ADDED, "added", "cases that each fail a solution"};
    const size_t count = tests->count;
    for (size_t i = 0; i < count; i++) {
        if (tests->files[i].role == TEST_ADDED && tests->files[i].count == 1 &&
            !tests->files[i].ending)
            joined.cases[joined.count++] = tests->files[i].cases[0];
        if (joined.count == PG_JUDGE_MAX_CASES || (i + 1 == count && joined.count > 1)) {
            test_list_add(tests, &joined);
            joined.count = 0;
        }
    }
}

/* ---- The whole ---------------------------------------------------------------------------- */

static pg_status run_all_and_drop(const fitter *f, pg_error *error)
{
    for (size_t i = 0; i < f->solutions->count; i++) {
        const entry e = entry_of(f, &f->solutions->solutions[i]);
        PG_TRY(run_new_files(f, &e, error));
    }
    tests_drop_needless(f->tests);
    return PG_OK;
}

pg_status suite_fit(suite *s, roster *solutions, const request *asked, pg_error *error)
{
    fitter f = {*asked, &s->tests, s->rows, solutions};
    f.asked.time_follows_minimum = true;
    f.asked.out = "";
    const build_request builds = {.sanitized_too = true, .threads = asked->threads};
    roster_run(solutions, &(roster_task){&f, fit_to_one, record, builds});
    PG_TRY(run_all_and_drop(&f, error));
    if (f.tests->count > SUITE_MAX_FILES) {
        join_single_cases(f.tests);
        PG_TRY(run_all_and_drop(&f, error));
    }
    tests_make_room(f.tests);
    return PG_OK;
}
