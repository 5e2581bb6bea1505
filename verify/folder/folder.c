#include "verify/folder/folder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "game/random.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "verify/folder/failing_inputs.h"
#include "verify/plan/planner.h"
#include "verify/report/report_remarks.h"

/* By default the solutions share this many seconds beyond their minimum, within these bounds. */
#define SHARED_SECONDS 48
#define FEWEST_SECONDS 2
#define MOST_SECONDS 20

#define SHRINK_SECONDS 5

/* A short time is noisy, so a batch is timed again while that is cheap, and the best run counts. */
#define TIMINGS 3
#define TIMING_SECONDS 0.3

/* One file timed twice can differ by a fifth, so times share a rank unless they differ by more. */
#define CLEAR_GAP 1.3
#define WIDEST_RANK                                                              \
    2.0 /* from the fastest to the slowest of one rank, however close the others \
         */
#define LAUNCH_NOISE 0.005

typedef struct entry {
    folder_row *row;
    solution built; /* open for as long as it passes */
    text out;       /* where its findings go */
} entry;

typedef struct folder_run {
    request asked; /* what all solutions share, but for `out` */
    size_t count;
    entry *entries;
    timed_batch timed[2]; /* the two largest sizes, so both parities */
    size_t timed_count;
    failing_inputs broke;
    const char *out; /* the folder that holds the solutions' folders of findings */
} folder_run;

static bool passes(const entry *e)
{
    return e->row->report.verdict == VERDICT_PASS;
}

static checker turn_to(folder_run *c, const entry *e)
{
    c->asked.out = text_string(&e->out);
    return (checker){&c->asked, e->built.judged, e->built.sanitized, &e->row->report};
}

void folder_settle_row(folder_row *row, const request *asked, const pg_error *trouble,
                       const text *build_errors)
{
    report *r = &row->report;
    if (!r->command[0]) { /* its plan never started */
        report_start(r, asked);
        report_set_solution(r, &(subject_traits){.settings = asked->settings});
        r->subject_count = 1;
        text_add_plain(&r->subjects[0].name, row->path);
    }
    report_settle(r, trouble);
    if (build_errors->size > 0) {
        r->verdict = VERDICT_BUILD_ERROR;
        text_add(&r->message, build_errors->bytes);
    }
}

/* ---- Each by itself ----------------------------------------------------------------------- */

/*
 * A solution's folder of findings has its name, and a hash of its path to tell equal names apart.
 */
void folder_add_findings_path(const char *out, const char *path, text *added)
{
    const char *slash = strrchr(path, '/');
    text_format(added, "%s/%.200s-%06" PRIx64, out, slash ? slash + 1 : path,
                pg_hash_bytes(0, path, strlen(path)) >> 40);
}

static void build_and_check(folder_run *c, entry *e)
{
    report *r = &e->row->report;
    text build_errors = {0};
    pg_error error = {PG_OK};
    error.status =
        checker_build(&c->asked, e->row->path, &e->built, &build_errors, &r->warnings, &error);
    const checker one = turn_to(c, e);
    if (error.status == PG_OK)
        error.status = checker_run_plan(&one, NULL, &error);
    folder_settle_row(e->row, &c->asked, &error, &build_errors);
    text_free(&build_errors);
}

/*
 * One more batch for a solution that passes, less any cases that are too large for it. Returns its
 * CPU time. A failure becomes the row's, with a remark that it came from `origin`.
 */
static double check_batch(const checker *one, const timed_batch *batch, build_choice builds,
                          const char *origin)
{
    report *r = one->report;
    timed_batch taken = {0};
    for (size_t i = 0; i < batch->count; i++)
        if (batch->cases[i].n <= subject_about(one->judged)->max_n)
            taken.cases[taken.count++] = batch->cases[i];
    pg_error error;
    if (taken.count > 0 && checker_run_batch(one, &taken, builds, &error) != PG_OK &&
        error.status != PG_INTERRUPTED)
        report_settle(r, &error);
    if (r->finding)
        text_format(&r->remarks, "It passed its own plan, and failed on %s.\n", origin);
    return taken.seconds;
}

static void time_entry(folder_run *c, entry *e)
{
    const checker one = turn_to(c, e);
    const unsigned max_n = subject_about(one.judged)->max_n;
    if (c->timed_count > 0 && c->timed[0].cases[0].n > max_n) {
        text_format(&one.report->warnings,
                    "it has no rank: the timed cases have n = %u, and its largest n is %u.",
                    c->timed[0].cases[0].n, max_n);
        text_add_item(&one.report->warnings, "");
        return;
    }
    double total = 0;
    for (size_t i = 0; i < c->timed_count; i++) {
        double best = INFINITY;
        for (unsigned run = 0; run < TIMINGS && (run == 0 || best < TIMING_SECONDS) && passes(e);
             run++)
            best =
                fmin(best, check_batch(&one, &c->timed[i], JUDGED_BUILD, "a batch that times it"));
        total += best;
    }
    if (passes(e) && !interrupt_signal())
        e->row->timed_seconds = fmax(total, 1e-6);
}

static void check_each(folder_run *c)
{
    for (entry *e = c->entries; e < c->entries + c->count; e++) {
        if (interrupt_signal()) {
            folder_settle_row(e->row, &c->asked,
                              &(pg_error){PG_INTERRUPTED, .message = "interrupted"}, &(text){0});
            continue;
        }
        folder_add_findings_path(c->out, e->row->path, &e->out);
        build_and_check(c, e);
        if (passes(e))
            time_entry(c, e);
        if (!passes(e))
            solution_close(&e->built);
        say_turn((size_t)(e - c->entries), c->count, e->row->path,
                 verdict_name(e->row->report.verdict));
        if (e->row->report.finding)
            failing_inputs_add(&c->broke, e->row->report.finding);
    }
}

/* ---- Then against one another ------------------------------------------------------------- */

static void check_on_failing_inputs(folder_run *c, entry *e)
{
    const checker one = turn_to(c, e);
    for (size_t i = 0; i < c->broke.count && passes(e) && !interrupt_signal(); i++)
        check_batch(&one, &c->broke.batches[i], BOTH_BUILDS, "an input that broke another");
    if (passes(e) && c->broke.count > 0 && interrupt_signal())
        text_add_item(&e->row->report.warnings,
                      "it may not have had every input that broke another solution.");
    if (passes(e))
        report_add_remarks(one.report, one.asked, one.judged);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static bool can_be_read_again(const char *path)
{
    struct stat about;
    return strcmp(path, "-") != 0 &&
           (stat(path, &about) != 0 || S_ISREG(about.st_mode) || S_ISDIR(about.st_mode));
}

/* A mistake in the options is no solution's fault, so we make the plan before building any. */
static pg_status try_plan(request asked, pg_error *error)
{
    for (size_t i = 0; i < asked.inputs.count; i++)
        if (!can_be_read_again(asked.inputs.paths[i]))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "--input %.300s: this can be read only once, and each solution needs "
                           "it; save it in a file",
                           asked.inputs.paths[i]);
    asked.out = ""; /* no saved findings */
    plan p = {0};
    const pg_status status = plan_for_solution(&asked, &p, error);
    plan_free(&p);
    return status;
}

/* Full batches at the two largest sizes that the judge and the request both allow. */
static pg_status draw_timed_batches(folder_run *c, pg_error *error)
{
    const unsigned asked_max = c->asked.sizes.max;
    unsigned n = asked_max > 0 && asked_max < PG_JUDGE_MAX_N ? asked_max : PG_JUDGE_MAX_N;
    for (; c->timed_count < PG_COUNT(c->timed) && n >= PG_JUDGE_MIN_N; n--) {
        timed_batch *batch = &c->timed[c->timed_count++];
        batch->count = PG_JUDGE_MAX_CASES;
        PG_TRY(
            draw_cases((pg_draw){NULL, n, c->asked.seed.value}, batch->cases, batch->count, error));
    }
    return PG_OK;
}

/* The parts of the table, from the top. */
typedef enum group {
    GROUP_RANKED,
    GROUP_UNTIMED, /* passed, but was not timed */
    GROUP_FAILED,
    GROUP_NOT_BUILT,
    GROUP_NO_VERDICT,
} group;

static group group_of(const folder_row *row)
{
    switch (row->report.verdict) {
    case VERDICT_PASS:
        return row->timed_seconds > 0 ? GROUP_RANKED : GROUP_UNTIMED;
    case VERDICT_BUILD_ERROR:
        return GROUP_NOT_BUILT;
    case VERDICT_INCOMPLETE:
        return GROUP_NO_VERDICT;
    default:
        return GROUP_FAILED;
    }
}

static int in_table_order(const void *left, const void *right)
{
    const folder_row *a = left;
    const folder_row *b = right;
    if (group_of(a) != group_of(b))
        return group_of(a) < group_of(b) ? -1 : 1;
    if (group_of(a) == GROUP_RANKED && a->timed_seconds != b->timed_seconds)
        return a->timed_seconds < b->timed_seconds ? -1 : 1;
    return strverscmp(a->path, b->path);
}

/* The ratio of two rows' times. Adding the noise of a launch to both keeps tiny times level. */
static double slowdown(const folder_row *earlier, const folder_row *later)
{
    return (later->timed_seconds + LAUNCH_NOISE) / (earlier->timed_seconds + LAUNCH_NOISE);
}

/* Ranks the rows from `first` to `last`. They share one rank, or are split at their widest gap. */
// NOLINTNEXTLINE(misc-no-recursion): each call has fewer rows
static void assign_ranks(folder_row *rows, size_t first, size_t last)
{
    size_t before_gap = first;
    for (size_t i = first; i < last; i++)
        if (slowdown(&rows[i], &rows[i + 1]) > slowdown(&rows[before_gap], &rows[before_gap + 1]))
            before_gap = i;
    if (first < last && (slowdown(&rows[before_gap], &rows[before_gap + 1]) > CLEAR_GAP ||
                         slowdown(&rows[first], &rows[last]) > WIDEST_RANK)) {
        assign_ranks(rows, first, before_gap);
        assign_ranks(rows, before_gap + 1, last);
        return;
    }
    for (size_t i = first; i <= last; i++)
        rows[i].rank = (unsigned)first + 1;
}

void folder_conclude(folder_report *f)
{
    qsort(f->rows, f->count, sizeof *f->rows, in_table_order);
    f->verdict = VERDICT_PASS;
    size_t ranked = 0;
    for (size_t i = 0; i < f->count; i++) {
        folder_row *row = &f->rows[i];
        if (group_of(row) == GROUP_RANKED)
            ranked++;
        else
            row->timed_seconds = 0;
        if (f->verdict == VERDICT_PASS)
            f->verdict = row->report.verdict;
    }
    if (ranked > 0)
        assign_ranks(f->rows, 0, ranked - 1);
    if (f->verdict == VERDICT_PASS && interrupt_signal())
        f->verdict = VERDICT_INCOMPLETE;
}

static request shared_request(const request *asked, size_t count)
{
    request shared = *asked;
    shared.time_follows_minimum = true;
    if (request_is_default(asked))
        shared.seconds = fmax(FEWEST_SECONDS, fmin(MOST_SECONDS, SHARED_SECONDS / (double)count));
    if (asked->shrink_seconds < 0)
        shared.shrink_seconds = SHRINK_SECONDS;
    shared.seed.drawn = false;
    return shared;
}

static pg_status check_all(folder_run *c, folder_report *f, pg_error *error)
{
    const double started_at = clock_now();
    PG_TRY(try_plan(c->asked, error));
    PG_TRY(draw_timed_batches(c, error));
    check_each(c);
    for (entry *e = c->entries; e < c->entries + c->count; e++)
        check_on_failing_inputs(c, e);
    folder_conclude(f);
    f->seconds = clock_now() - started_at;
    return PG_OK;
}

pg_status folder_check(const request *asked, const solution_list *solutions, folder_report *f,
                       pg_error *error)
{
    f->count = solutions->count;
    f->rows = allocate(f->count, sizeof *f->rows);
    f->left_out = &solutions->left_out;
    folder_run c = {shared_request(asked, f->count), f->count, allocate(f->count, sizeof(entry)),
                    .out = request_out(asked)};
    for (size_t i = 0; i < f->count; i++) {
        c.entries[i].row = &f->rows[i];
        f->rows[i].path = solutions->paths[i];
    }
    const pg_status status = check_all(&c, f, error);
    for (size_t i = 0; i < f->count; i++) {
        solution_close(&c.entries[i].built);
        text_free(&c.entries[i].out);
    }
    failing_inputs_free(&c.broke);
    free(c.entries);
    return status;
}

void folder_report_free(folder_report *f)
{
    for (size_t i = 0; i < f->count; i++)
        report_free(&f->rows[i].report);
    free(f->rows);
}
