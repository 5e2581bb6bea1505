/*
 * A full batch may take seconds, so there is time for few. Candidates come from hard_cases.h and
 * from the plan's slowest batch; the program's CPU time on their first few cases ranks them, and
 * only the best are run in full.
 */
#include "verify/slow/slowest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/progress.h"
#include "text/table.h"
#include "verify/finding/investigate.h"
#include "verify/plan/planner.h"
#include "verify/run/generate.h"
#include "verify/slow/hard_cases.h"

#define NEAR_LIMIT (1.0 / 3) /* of the time limit */
#define BUDGET_SECONDS 15    /* of the program's CPU time; then one more run starts at most */
#define WALL_FACTOR 4        /* times the budget, for a busy machine or a program that waits */
#define SAMPLING_PART 0.6    /* of the budget */
#define SAMPLE_SECONDS 0.2   /* what a sample would take at the pace of the plan's slowest batch */
#define SMALLEST_SAMPLE 8
#define CLEARLY_SLOWER 1.2 /* times, given the noise of one run */
#define FULL_RUNS 3

typedef struct batch {
    size_t count;
    pg_perm cases[PG_JUDGE_MAX_CASES];
    double seconds; /* 0 until it has run */
} batch;

typedef struct candidate {
    const hard_file *file; /* NULL for copies of the sample's first case */
    move_order order;
    batch sample;
} candidate;

typedef struct search {
    request asked; /* for one batch after another */
    report *report;
    unsigned n;
    size_t sample_size;
    double started_at;
    double spent;
    uint64_t runs;
    batch slowest;
    size_t candidate_count;
    candidate candidates[MOVE_ORDERS + HARD_FILE_COUNT];
} search;

static bool may_go_on(const search *s, double part_of_budget)
{
    const double spent = fmax(s->spent, (clock_now() - s->started_at) / WALL_FACTOR);
    return !s->report->finding && spent < part_of_budget * BUDGET_SECONDS;
}

/* ---- One run ------------------------------------------------------------------------------ */

static pg_status run_plan(search *s, const plan *p, batch *b, pg_error *error)
{
    worker *w;
    chunk_result result;
    PG_TRY(worker_create(p, &(worker_options){0}, &w, error));
    worker_run(w, 0, &result);
    worker_destroy(w);
    pg_status status = pg_error_copy(error, &result.error);

    /* The cases are mostly copies, so they do not count as covered. */
    const tally *t = &result.tally;
    tally_add(&s->report->tally, &(tally){.launches = t->launches,
                                          .full_batches = t->full_batches,
                                          .cpu_seconds = t->cpu_seconds,
                                          .slowest = t->slowest,
                                          .peak_memory = t->peak_memory});
    b->seconds = t->slowest;
    if (status == PG_OK && result.failure.verdict != VERDICT_PASS) {
        s->report->complete = false;
        status = investigate(&s->asked, p, &result, s->report, error);
    }
    chunk_result_release(&result);
    return status;
}

/* Checks the batch like any other, and notes its time. Does nothing after a finding. */
static pg_status run_batch(search *s, batch *b, pg_error *error)
{
    if (s->report->finding)
        return PG_OK;
    progress_phase("looking for the slowest file: %s so far",
                   format_seconds(s->slowest.seconds).chars);
    plan *p = allocate(1, sizeof *p);
    s->asked.given = (given_cases){b->cases, b->count};
    pg_status status = plan_for_program(&s->asked, p, error);
    if (status == PG_OK)
        status = run_plan(s, p, b, error);
    plan_free(p);
    free(p);
    s->runs++;
    s->spent += b->seconds;
    if (b->seconds > s->slowest.seconds)
        s->slowest = *b;
    return status;
}

/* ---- Candidates --------------------------------------------------------------------------- */

static pg_status run_candidate(search *s, const candidate *c, size_t count, batch *b,
                               pg_error *error)
{
    b->count = count;
    if (c->file)
        PG_TRY(
            hard_cases(&(hard_draw){c->file, s->n, s->asked.seed.value}, b->cases, count, error));
    for (size_t i = 0; i < count; i++)
        b->cases[i] = c->file ? hard_case_for_order(&b->cases[i], c->order) : c->sample.cases[0];
    return run_batch(s, b, error);
}

static pg_status add_candidate(search *s, candidate added, pg_error *error)
{
    candidate *c = &s->candidates[s->candidate_count++];
    *c = added;
    return run_candidate(s, c, s->sample_size, &c->sample, error);
}

/* The first of the hard files shows in which order the program tries its moves. */
static pg_status sample_hard_files(search *s, pg_error *error)
{
    PG_TRY(add_candidate(s, (candidate){hard_files, ORDER_FROM_LEFT}, error));
    move_order likeliest = ORDER_FROM_LEFT;
    double to_beat = CLEARLY_SLOWER * s->candidates[0].sample.seconds;
    for (move_order order = 1; order < MOVE_ORDERS && may_go_on(s, SAMPLING_PART); order++) {
        PG_TRY(add_candidate(s, (candidate){hard_files, order}, error));
        if (s->candidates[order].sample.seconds > to_beat) {
            to_beat = s->candidates[order].sample.seconds;
            likeliest = order;
        }
    }
    for (size_t i = 1; i < HARD_FILE_COUNT && may_go_on(s, SAMPLING_PART); i++)
        PG_TRY(add_candidate(s, (candidate){&hard_files[i], likeliest}, error));
    return PG_OK;
}

/* For a program that fits no model: halves the batch down to one slow case, to be copied. */
static pg_status sample_slowest_case(search *s, batch rest, pg_error *error)
{
    while (rest.count > 1 && may_go_on(s, SAMPLING_PART)) {
        batch halves[2] = {{rest.count / 2}, {rest.count - rest.count / 2}};
        for (size_t i = 0; i < 2; i++) {
            memcpy(halves[i].cases, rest.cases + i * halves[0].count,
                   halves[i].count * sizeof(pg_perm));
            PG_TRY(run_batch(s, &halves[i], error));
        }
        rest = halves[halves[1].seconds > halves[0].seconds];
    }
    return rest.count == 1 ? add_candidate(s, (candidate){.sample = rest}, error) : PG_OK;
}

static int slower_first(const void *left, const void *right)
{
    const double a = ((const candidate *)left)->sample.seconds;
    const double b = ((const candidate *)right)->sample.seconds;
    return (a < b) - (a > b);
}

static pg_status try_candidates(search *s, pg_error *error)
{
    const batch of_plan = s->slowest;
    PG_TRY(sample_hard_files(s, error));
    PG_TRY(sample_slowest_case(s, of_plan, error));
    if (s->sample_size == PG_JUDGE_MAX_CASES)
        return PG_OK;
    qsort(s->candidates, s->candidate_count, sizeof *s->candidates, slower_first);
    for (size_t i = 0; i < FULL_RUNS && i < s->candidate_count; i++)
        if (i == 0 ? !s->report->finding : may_go_on(s, 1))
            PG_TRY(run_candidate(s, &s->candidates[i], PG_JUDGE_MAX_CASES, &(batch){0}, error));
    return PG_OK;
}

/* ---- The whole ---------------------------------------------------------------------------- */

/* Leaves out the cases that the judge would not send. */
static pg_status recall_chunk(const plan *p, uint64_t number, batch *b, pg_error *error)
{
    const chunk c = plan_chunk(p, number);
    chunk_cases *made = allocate(1, sizeof *made);
    const pg_status status = generate_isolated(p, &c, made, error);
    for (size_t i = 0; status == PG_OK && i < c.count && b->count < PG_JUDGE_MAX_CASES; i++)
        if (!pg_perm_is_increasing(&made->cases[i]))
            b->cases[b->count++] = made->cases[i];
    free(made);
    return status;
}

static void tell(const search *s, const text *path, double plan_seconds)
{
    report *r = s->report;
    text_format(&r->remarks, "Slowest file found: %s, saved as ",
                format_seconds(s->slowest.seconds).chars);
    text_add_plain(&r->remarks, text_string(path));
    text_add(&r->remarks, ".\n");
    if (!r->extra)
        r->extra = json_object();
    json_object_set_new(r->extra, "slowest_file",
                        json_pack("{s:o, s:f, s:f, s:I}", "file", string_of_excerpt(path),
                                  "seconds", s->slowest.seconds, "plan_seconds", plan_seconds,
                                  "runs", (json_int_t)s->runs));
}

/* One name for each solution, so that a later search replaces the file. */
static pg_status save_slowest(const search *s, double plan_seconds, pg_error *error)
{
    const char *name = subject_about(s->asked.solution)->name;
    text path = {0};
    text input = {0};
    text_format(&path, "%s/slowest-%010" PRIx64 ".in", request_out(&s->asked),
                pg_hash_bytes(0, name, strlen(name)) >> 24);
    text_add_cases(&input, s->slowest.cases, s->slowest.count);
    pg_status status = directory_create(request_out(&s->asked), error);
    if (status == PG_OK)
        status = file_replace(path.bytes, &input, error);
    if (status == PG_OK)
        tell(s, &path, plan_seconds);
    text_free(&path);
    text_free(&input);
    return status;
}

static bool is_wanted(const request *asked, const report *r)
{
    if (!asked->solution || (asked->one_of_several && !asked->seeks_slowest_anyway) ||
        !r->complete || !(request_is_default(asked) || request_is_endless(asked)))
        return false;
    if (asked->families != 0 || asked->sizes.max == 1 || asked->sizes.max > PG_JUDGE_MAX_N)
        return false;
    const double judge_seconds = subject_about(asked->solution)->judge_seconds;
    const double limit = asked->limits.cpu_seconds;
    return r->tally.slowest > NEAR_LIMIT * (judge_seconds > 0 ? fmin(judge_seconds, limit) : limit);
}

pg_status slowest_search(const request *asked, const plan *passed, uint64_t slowest_chunk,
                         report *r, pg_error *error)
{
    if (!is_wanted(asked, r))
        return PG_OK;
    search *s = allocate(1, sizeof *s);
    const double plan_seconds = r->tally.slowest;
    const double sample_size = PG_JUDGE_MAX_CASES * SAMPLE_SECONDS / plan_seconds;
    s->asked = *asked;
    s->asked.sanitized = NULL;
    s->asked.seconds = 0;
    s->report = r;
    s->n = asked->sizes.max > 0 ? asked->sizes.max : PG_JUDGE_MAX_N;
    s->sample_size = (size_t)fmin(fmax(sample_size, SMALLEST_SAMPLE), PG_JUDGE_MAX_CASES);
    s->started_at = clock_now();

    pg_status status = recall_chunk(passed, slowest_chunk, &s->slowest, error);
    s->slowest.seconds = s->slowest.count > 0 ? plan_seconds : 0;
    if (status == PG_OK)
        status = try_candidates(s, error);
    r->seconds += clock_now() - s->started_at;
    pg_error unsaved;
    if (status == PG_OK && !r->finding && save_slowest(s, plan_seconds, &unsaved) != PG_OK) {
        text_add(&r->warnings, "the slowest file was not saved: ");
        text_add_plain(&r->warnings, unsaved.message);
        text_add_item(&r->warnings, "");
    }
    free(s);
    return status;
}
