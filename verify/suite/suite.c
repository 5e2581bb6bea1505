#include "verify/suite/suite.h"

#include <stdlib.h>

#include "process/temporary.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "text/table.h"
#include "verify/engine.h"
#include "verify/folder/failing_inputs.h"
#include "verify/solution.h"
#include "verify/suite/standard_tests.h"

typedef struct entry {
    suite_row *row;
    size_t index;
    solution_builds builds; /* closed once it is not to run any more */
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
    const pg_status status = solution_open(&f->asked, e->row->path, &e->builds, &build_errors,
                                           &e->row->warnings, &error);
    if (status != PG_OK) {
        text_add(&why, text_string(&build_errors));
        text_add_plain(&why, error.message);
        note_verdict(e->row, build_errors.size > 0 ? VERDICT_BUILD_ERROR : VERDICT_INCOMPLETE,
                     text_string(&why));
        solution_close(&e->builds);
    }
    text_free(&build_errors);
    text_free(&why);
}

/* Runs the engine with a folder of findings that is gone afterwards. Trouble is in the report. */
static pg_status run_engine(request asked, entry *e, report *r, pg_error *error)
{
    text out = {0};
    pg_error trouble = {PG_OK};
    PG_TRY(temporary_directory_create(&out, error));
    asked.solution = e->builds.judged;
    asked.out = out.bytes;
    trouble.status = engine_run(&asked, r, &trouble);
    directory_remove(out.bytes);
    text_free(&out);
    report_settle(r, &trouble);
    if (r->verdict == VERDICT_INCOMPLETE) {
        note_verdict(e->row, r->verdict, text_string(&r->message));
        solution_close(&e->builds);
    }
    return interrupt_check(error);
}

/* Once a solution has run out of time it gets no more files, for each might take as long. */
static pg_status run_new_files(const fitter *f, entry *e, pg_error *error)
{
    pg_status status = PG_OK;
    for (size_t i = 0; status == PG_OK && e->builds.judged && i < f->tests->count; i++) {
        test_file *test = &f->tests->files[i];
        if (test->verdicts[e->index] != VERDICT_INCOMPLETE)
            continue;
        request asked = f->asked;
        asked.given = (given_cases){test->cases, test->count};
        asked.seconds = asked.shrink_seconds = 0;
        asked.threads = 1;
        report r = {0};
        status = run_engine(asked, e, &r, error);
        test->verdicts[e->index] = r.verdict;
        note_verdict(e->row, r.verdict, "");
        if (r.verdict == VERDICT_TIME_LIMIT)
            solution_close(&e->builds);
        report_free(&r);
    }
    return status;
}

/* ---- Adding files ------------------------------------------------------------------------- */

/* A shrunk input is only just past a limit, and a judge may be faster; so it fills its file. */
static pg_status add_finding(test_list *tests, const report *r, pg_error *error)
{
    failing_inputs inputs = {0};
    pg_status status = failing_inputs_add(&inputs, r, error);
    if (status == PG_OK && inputs.count > 0) {
        const given_cases *failing = &inputs.batches[0];
        const bool fills = r->verdict == VERDICT_TIME_LIMIT || r->verdict == VERDICT_MEMORY_LIMIT;
        test_file test = {TEST_ADDED, "added", "an input that fails a solution"};
        for (; test.count < (fills ? PG_JUDGE_MAX_CASES : failing->count); test.count++)
            test.cases[test.count] = failing->cases[test.count % failing->count];
        test_list_add(tests, &test);
    }
    failing_inputs_free(&inputs);
    return status;
}

/* Sets *sanitized_only if only the sanitizers saw a fault. */
static pg_status search(const fitter *f, entry *e, subject *sanitized, bool *sanitized_only,
                        pg_error *error)
{
    request asked = f->asked;
    asked.sanitized = sanitized;
    report r = {0};
    pg_status status = run_engine(asked, e, &r, error);
    const bool by_sanitizers = json_is_true(json_object_get(r.finding, "sanitized"));
    if (status == PG_OK && r.finding)
        status = add_finding(f->tests, &r, error);
    if (status == PG_OK)
        status = run_new_files(f, e, error);

    text why = {0};
    if (by_sanitizers)
        text_format(&why, "built with sanitizers, it %s",
                    r.verdict == VERDICT_WRONG_ANSWER ? "answers wrongly"
                                                      : member_string(r.finding, "detail"));
    note_verdict(e->row, r.verdict, text_string(&why));
    text_free(&why);
    text_add_bytes(&e->row->warnings, text_string(&r.warnings), r.warnings.size);
    *sanitized_only = by_sanitizers && tests_catching(f->tests, e->index) == 0;
    report_free(&r);
    return status;
}

static pg_status fit_to_one(const fitter *f, entry *e, pg_error *error)
{
    solution_say_turn(e->index, f->tests->solution_count, e->row->path, NULL);
    open_entry(f, e);
    PG_TRY(run_new_files(f, e, error));
    bool sanitized_only = false;
    if (e->builds.judged && tests_catching(f->tests, e->index) == 0)
        PG_TRY(search(f, e, e->builds.sanitized, &sanitized_only, error));
    if (e->builds.judged && sanitized_only) /* it may still answer wrongly somewhere else */
        PG_TRY(search(f, e, NULL, &sanitized_only, error));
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
    f.asked.one_of_several = f.asked.seeks_slowest_anyway = true;
    f.asked.seed.drawn = false;
    for (size_t i = 0; i < count; i++)
        f.entries[i] = (entry){&s->rows[i], i};
    const pg_status status = fit(&f, error);
    for (size_t i = 0; i < count; i++)
        solution_close(&f.entries[i].builds);
    free(f.entries);
    return status;
}
