#include "verify/suite/suite.h"

#include "verify/report/report_text.h"
#include <stdlib.h>

#include "support/interrupt.h"
#include "verify/report/report_remarks.h"
#include "verify/slow/slowest.h"
#include "verify/suite/standard_tests.h"

typedef struct entry {
    suite_row *row;
    size_t index;
    solution builds; /* closed once it is not to run any more */
} entry;

typedef struct fitter {
    request asked; /* what all solutions share */
    test_list *tests;
    entry *entries;
} fitter;

pg_status suite_start(suite *s, const solution_list *solutions, uint64_t seed, pg_error *error)
{
    s->rows = allocate(solutions->count + 1, sizeof *s->rows);
    s->tests.solution_count = solutions->count;
    for (size_t i = 0; i < solutions->count; i++)
        s->rows[i].path = solutions->paths[i];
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

static void open_entry(const fitter *f, entry *e)
{
    text build_errors = {0};
    text why = {0};
    pg_error error;
    const pg_status status = checker_build(&f->asked, e->row->path, &e->builds, &build_errors,
                                           &e->row->warnings, &error);
    if (status != PG_OK) {
        text_add(&why, text_string(&build_errors));
        text_add_plain(&why, error.message);
        note_verdict(e->row, build_errors.size > 0 ? VERDICT_BUILD_ERROR : VERDICT_INCOMPLETE,
                     text_string(&why));
        solution_close(&e->builds);
    } else if (subject_about(e->builds.judged)->driven) {
        text_add_item(&e->row->warnings, FUNCTION_ONLY ".");
    }
    text_free(&build_errors);
    text_free(&why);
}

/* Settles the report. A solution that gets no verdict is run no more. */
static void settle(entry *e, report *r, const pg_error *trouble)
{
    report_settle(r, trouble);
    if (r->verdict == VERDICT_INCOMPLETE) {
        note_verdict(e->row, r->verdict, text_string(&r->message));
        solution_close(&e->builds);
    }
    if (r->finding && r->finding->complaint.size > 0 && e->row->verdict == VERDICT_PASS) {
        text_add(&e->row->warnings, "built with sanitizers, it ");
        text_add_item(&e->row->warnings, r->finding->complaint.bytes);
    }
}

static verdict run_file(const fitter *f, entry *e, const test_file *test)
{
    request asked = f->asked;
    asked.shrink_seconds = 0;
    report r = {0};
    timed_batch batch = {test->count};
    memcpy(batch.cases, test->cases, sizeof batch.cases);
    pg_error trouble = {PG_OK};
    const checker c = {&asked, e->builds.judged, e->builds.sanitized, &r};
    trouble.status = checker_run_batch(&c, &batch, JUDGED_BUILD, &trouble);
    if (trouble.status != PG_OK || r.finding)
        settle(e, &r, &trouble);
    const verdict seen = r.verdict;
    report_free(&r);
    return seen;
}

/* Once a solution has run out of time it gets no more files, for each might take as long. */
static pg_status run_new_files(const fitter *f, entry *e, pg_error *error)
{
    for (size_t i = 0; !interrupt_signal() && e->builds.judged && i < f->tests->count; i++) {
        test_file *test = &f->tests->files[i];
        if (test->verdicts[e->index] != VERDICT_INCOMPLETE)
            continue;
        const verdict seen = test->verdicts[e->index] = run_file(f, e, test);
        note_verdict(e->row, seen, "");
        if (seen == VERDICT_TIME_LIMIT)
            solution_close(&e->builds);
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
    for (; test.count < (fills ? PG_JUDGE_MAX_CASES : failing->count); test.count++)
        test.cases[test.count] = failing->cases[test.count % failing->count];
    test_list_add(tests, &test);
}

/* Sets *sanitized_only if only the sanitizers saw a fault. */
static pg_status look_for_fault(const fitter *f, entry *e, const subject *sanitized,
                                bool *sanitized_only, pg_error *error)
{
    report r = {0};
    timed_batch slowest = {0};
    pg_error trouble = {PG_OK};
    const checker c = {&f->asked, e->builds.judged, sanitized, &r};
    trouble.status = checker_run_plan(&c, &slowest, &trouble);
    if (trouble.status == PG_OK)
        trouble.status = slowest_search(&c, &slowest, &trouble);
    report_add_remarks(&r, c.asked, c.judged);
    settle(e, &r, &trouble);
    if (r.finding)
        add_finding(f->tests, r.finding);
    const pg_status status = run_new_files(f, e, error);

    const bool by_sanitizers = r.finding && r.finding->shown.sanitized;
    text why = {0};
    if (by_sanitizers)
        text_format(&why, "built with sanitizers, it %s",
                    r.verdict == VERDICT_WRONG_ANSWER ? "answers wrongly"
                                                      : text_string(&r.finding->shown.run.detail));
    note_verdict(e->row, r.verdict, text_string(&why));
    text_free(&why);
    text_add_bytes(&e->row->warnings, text_string(&r.warnings), r.warnings.size);
    *sanitized_only = by_sanitizers && tests_catching(f->tests, e->index) == 0;
    report_free(&r);
    return status;
}

static pg_status fit_to_one(const fitter *f, entry *e, pg_error *error)
{
    say_turn(e->index, f->tests->solution_count, e->row->path, NULL);
    open_entry(f, e);
    PG_TRY(run_new_files(f, e, error));
    bool sanitized_only = false;
    if (e->builds.judged && tests_catching(f->tests, e->index) == 0)
        PG_TRY(look_for_fault(f, e, e->builds.sanitized, &sanitized_only, error));
    if (e->builds.judged && sanitized_only) /* it may still answer wrongly somewhere else */
        PG_TRY(look_for_fault(f, e, NULL, &sanitized_only, error));
    return interrupt_check(error);
}

/* Single cases can share a file. A sequence cannot, for what comes before it may hide its fault. */
static void join_single_cases(test_list *tests)
{
    test_file joined = {TEST_ADDED, "added", "cases that each fail a solution"};
    const size_t count = tests->count;
    for (size_t i = 0; i < count; i++) {
        if (tests->files[i].role == TEST_ADDED && tests->files[i].count == 1)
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
    for (size_t i = 0; i < f->tests->solution_count; i++)
        PG_TRY(run_new_files(f, &f->entries[i], error));
    tests_drop_needless(f->tests);
    return PG_OK;
}

static pg_status fit(const fitter *f, pg_error *error)
{
    for (size_t i = 0; i < f->tests->solution_count; i++)
        PG_TRY(fit_to_one(f, &f->entries[i], error));
    PG_TRY(run_all_and_drop(f, error));
    if (f->tests->count > SUITE_MAX_FILES) {
        join_single_cases(f->tests);
        PG_TRY(run_all_and_drop(f, error));
    }
    tests_make_room(f->tests);
    return PG_OK;
}

pg_status suite_fit(suite *s, const request *asked, pg_error *error)
{
    const size_t count = s->tests.solution_count;
    fitter f = {*asked, &s->tests, allocate(count + 1, sizeof(entry))};
    f.asked.time_follows_minimum = true;
    f.asked.out = "";
    for (size_t i = 0; i < count; i++)
        f.entries[i] = (entry){&s->rows[i], i};
    const pg_status status = fit(&f, error);
    for (size_t i = 0; i < count; i++)
        solution_close(&f.entries[i].builds);
    free(f.entries);
    return status;
}
