#include "verify/folder/folder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "game/random.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "text/table.h"
#include "verify/engine.h"
#include "verify/folder/failing_inputs.h"
#include "verify/plan/planner.h"
#include "verify/solution.h"

/* By default the solutions share this many seconds beyond their minimum, within these bounds. */
#define SHARED_SECONDS 48
#define FEWEST_SECONDS 2
#define MOST_SECONDS 20

#define SHRINK_SECONDS 5

/* A short time is noisy, so a batch is timed again while that is cheap, and the best run counts. */
#define TIMINGS 3
#define TIMING_SECONDS 0.3

typedef struct entry {
    folder_row *row;
    solution_builds builds; /* open for as long as it passes */
    size_t build_warnings;  /* the bytes of the report's warnings that are about those */
    text out;               /* where its findings go */
} entry;

typedef struct checker {
    request asked; /* what all solutions share */
    size_t count;
    entry *entries;
    pg_perm timed[2][PG_JUDGE_MAX_CASES]; /* the two largest sizes, so both parities */
    size_t timed_count;
    failing_inputs broke;
} checker;

static bool passes(const entry *e)
{
    return e->row->report.verdict == VERDICT_PASS;
}

static request request_for(const checker *c, const entry *e)
{
    request asked = c->asked;
    asked.solution = e->builds.judged;
    asked.sanitized = e->builds.sanitized;
    asked.out = text_string(&e->out);
    return asked;
}

/* For a row whose engine never started. */
static void start_row(const checker *c, entry *e)
{
    report *r = &e->row->report;
    report_start(r, &c->asked);
    r->limits = c->asked.limits;
    r->subject_count = 1;
    text_add_plain(&r->subjects[0].name, e->row->path);
}

/* ---- Each by itself ----------------------------------------------------------------------- */

/* Its name says whose they are, and a hash of its path keeps equal names apart. */
static void name_findings_folder(const checker *c, entry *e)
{
    const char *path = e->row->path;
    const char *slash = strrchr(path, '/');
    text_format(&e->out, "%s/%.200s-%06" PRIx64, request_out(&c->asked), slash ? slash + 1 : path,
                pg_hash_bytes(0, path, strlen(path)) >> 40);
}

static void build_and_check(const checker *c, entry *e)
{
    report *r = &e->row->report;
    text build_errors = {0};
    pg_error error = {PG_OK};
    error.status =
        solution_open(&c->asked, e->row->path, &e->builds, &build_errors, &r->warnings, &error);
    e->build_warnings = r->warnings.size;
    const request asked = request_for(c, e);
    if (error.status == PG_OK)
        error.status = engine_run(&asked, r, &error);
    if (!r->command[0])
        start_row(c, e);
    report_settle(r, &error);
    if (build_errors.size > 0) {
        r->verdict = VERDICT_BUILD_ERROR;
        text_add(&r->message, build_errors.bytes);
    }
    text_free(&build_errors);
}

/* A run warns only of its slowest batch, so the warnings of a slower run replace the row's. */
static void adopt_slowest(entry *e, const report *later)
{
    report *r = &e->row->report;
    text warnings = {0};
    text_add_bytes(&warnings, text_string(&r->warnings), e->build_warnings);
    text_add_bytes(&warnings, text_string(&later->warnings), later->warnings.size);
    text_free(&r->warnings);
    r->warnings = warnings;
    r->tally.slowest = later->tally.slowest;
}

/*
 * One more batch for a solution that passes. Returns its CPU time. A failure becomes the row's,
 * with a remark that it came from `origin`.
 */
static double check_batch(request asked, given_cases batch, const char *origin, entry *e)
{
    report *r = &e->row->report;
    report later = {0};
    pg_error error = {PG_OK};
    asked.given = batch;
    asked.inputs.count = 0;
    asked.seconds = 0;
    error.status = engine_run(&asked, &later, &error);
    report_settle(&later, &error);
    const double seconds = later.tally.cpu_seconds;
    if (later.tally.slowest > r->tally.slowest)
        adopt_slowest(e, &later);
    if (later.tally.peak_memory > r->tally.peak_memory)
        r->tally.peak_memory = later.tally.peak_memory;
    if (later.verdict != VERDICT_PASS && (later.finding || error.status != PG_INTERRUPTED)) {
        r->verdict = later.verdict;
        r->finding = json_incref(later.finding);
        text_clear(&r->remarks);
        if (later.finding)
            text_format(&r->remarks, "It passed its own plan, and failed on %s.\n", origin);
        text_add(&r->message, text_string(&later.message));
    }
    report_free(&later);
    return seconds;
}

static void time_entry(const checker *c, entry *e)
{
    request asked = request_for(c, e);
    asked.sanitized = NULL;
    double total = 0;
    for (size_t i = 0; i < c->timed_count; i++) {
        const given_cases batch = {c->timed[i], PG_JUDGE_MAX_CASES};
        double best = INFINITY;
        for (unsigned run = 0; run < TIMINGS && (run == 0 || best < TIMING_SECONDS) && passes(e);
             run++)
            best = fmin(best, check_batch(asked, batch, "a batch that times it", e));
        total += best;
    }
    if (passes(e) && !interrupt_signal())
        e->row->timed_seconds = fmax(total, 1e-6);
}

static pg_status check_each(checker *c, pg_error *error)
{
    for (entry *e = c->entries; e < c->entries + c->count; e++) {
        if (interrupt_signal()) {
            start_row(c, e);
            report_settle(&e->row->report, &(pg_error){PG_INTERRUPTED, .message = "interrupted"});
            continue;
        }
        name_findings_folder(c, e);
        build_and_check(c, e);
        time_entry(c, e);
        if (!passes(e))
            solution_close(&e->builds);
        solution_say_turn((size_t)(e - c->entries), c->count, e->row->path,
                          verdict_name(e->row->report.verdict));
        PG_TRY(failing_inputs_add(&c->broke, &e->row->report, error));
    }
    return PG_OK;
}

/* ---- Then against one another ------------------------------------------------------------- */

static void check_on_failing_inputs(const checker *c, entry *e)
{
    for (size_t i = 0; i < c->broke.count && passes(e) && !interrupt_signal(); i++)
        check_batch(request_for(c, e), c->broke.batches[i], "an input that broke another", e);
    if (passes(e) && c->broke.count > 0 && interrupt_signal())
        text_add_item(&e->row->report.warnings,
                      "it may not have had every input that broke another solution.");
}

/* ---- The whole ---------------------------------------------------------------------------- */

static bool can_be_read_again(const char *path)
{
    struct stat about;
    return strcmp(path, "-") != 0 &&
           (stat(path, &about) != 0 || S_ISREG(about.st_mode) || S_ISDIR(about.st_mode));
}

/* A fault of the request is no solution's, so the plan is made once before any is built. */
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
    const pg_status status = plan_for_program(&asked, &p, error);
    plan_free(&p);
    return status;
}

/* Full batches at the two largest sizes that the judge and the request both allow. */
static pg_status draw_timed_batches(checker *c, pg_error *error)
{
    const unsigned asked_max = c->asked.sizes.max;
    const unsigned largest =
        asked_max > 0 && asked_max < PG_JUDGE_MAX_N ? asked_max : PG_JUDGE_MAX_N;
    for (; c->timed_count < PG_COUNT(c->timed) && largest - c->timed_count >= PG_JUDGE_MIN_N;
         c->timed_count++) {
        pg_draw draw = {.n = largest - (unsigned)c->timed_count, .seed = c->asked.seed.value};
        for (; draw.index < PG_JUDGE_MAX_CASES; draw.index++)
            PG_TRY(pg_generate(NULL, &draw, &c->timed[c->timed_count][draw.index], error));
    }
    return PG_OK;
}

/* The parts of the table, from the top. */
typedef enum group {
    GROUP_RANKED,
    GROUP_UNTIMED, /* passed, but the run was interrupted */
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

static void conclude(folder_report *f)
{
    qsort(f->rows, f->count, sizeof *f->rows, in_table_order);
    f->verdict = VERDICT_PASS;
    for (size_t i = 0; i < f->count; i++) {
        folder_row *row = &f->rows[i];
        if (group_of(row) == GROUP_RANKED)
            row->rank = (unsigned)i + 1;
        else
            row->timed_seconds = 0;
        if (f->verdict == VERDICT_PASS)
            f->verdict = row->report.verdict;
    }
    if (f->verdict == VERDICT_PASS && interrupt_signal())
        f->verdict = VERDICT_INCOMPLETE;
}

static request shared_request(const request *asked, size_t count)
{
    request shared = *asked;
    shared.one_of_several = true;
    if (request_is_default(asked))
        shared.seconds = fmax(FEWEST_SECONDS, fmin(MOST_SECONDS, SHARED_SECONDS / (double)count));
    if (asked->shrink_seconds < 0)
        shared.shrink_seconds = SHRINK_SECONDS;
    if (asked->seed.drawn)
        say("seed %" PRIu64, asked->seed.value);
    shared.seed.drawn = false;
    return shared;
}

static pg_status check_all(checker *c, folder_report *f, pg_error *error)
{
    const double started_at = clock_now();
    PG_TRY(try_plan(c->asked, error));
    PG_TRY(draw_timed_batches(c, error));
    PG_TRY(check_each(c, error));
    for (entry *e = c->entries; e < c->entries + c->count; e++)
        check_on_failing_inputs(c, e);
    conclude(f);
    f->seconds = clock_now() - started_at;
    return PG_OK;
}

pg_status folder_check(const request *asked, const solution_list *solutions, folder_report *f,
                       pg_error *error)
{
    checker *c = allocate(1, sizeof *c);
    entry *entries = allocate(solutions->count, sizeof *entries);
    f->rows = allocate(solutions->count, sizeof *f->rows);
    f->left_out = &solutions->left_out;
    pg_status status = c && entries && f->rows ? PG_OK : PG_FAIL_MEMORY(error);
    if (status == PG_OK) {
        c->asked = shared_request(asked, solutions->count);
        c->entries = entries;
        c->count = f->count = solutions->count;
        for (size_t i = 0; i < c->count; i++) {
            entries[i].row = &f->rows[i];
            f->rows[i].path = solutions->paths[i];
        }
        status = check_all(c, f, error);
        for (size_t i = 0; i < c->count; i++) {
            solution_close(&entries[i].builds);
            text_free(&entries[i].out);
        }
        failing_inputs_free(&c->broke);
    }
    free(entries);
    free(c);
    return status;
}

void folder_report_free(folder_report *f)
{
    for (size_t i = 0; i < f->count; i++)
        report_free(&f->rows[i].report);
    free(f->rows);
}
