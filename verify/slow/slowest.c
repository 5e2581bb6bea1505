/*
 * The search for the legal file on which a solution that has passed is slowest.
 *
 * A full batch may take seconds, so there is time for few. Candidates come from hard_cases.h and
 * from the plan's slowest batch; the program's CPU time on their first few cases ranks them, and
 * only the best are run in full.
 */
#include "verify/check/checker.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/progress.h"
#include "verify/slow/hard_cases.h"

#define NEAR_LIMIT (1.0 / 3) /* of the time limit */
#define BUDGET_SECONDS 15    /* of the program's CPU time; then one more run starts at most */
#define WALL_FACTOR 4        /* times the budget, for a busy machine or a program that waits */
#define SAMPLING_PART 0.6    /* of the budget */
#define SAMPLE_SECONDS 0.2   /* what a sample would take at the pace of the plan's slowest batch */
#define SMALLEST_SAMPLE 8
#define CLEARLY_SLOWER 1.2 /* times, given the noise of one run */
#define FULL_RUNS 3

typedef struct candidate {
    const hard_file *file; /* NULL for copies of the sample's first case */
    move_order order;
    timed_batch sample;
} candidate;

typedef struct slowest_finder {
    const checker *checker;
    unsigned n;
    size_t sample_size;
    double started_at;
    double spent;
    uint64_t runs;
    timed_batch slowest;
    size_t candidate_count;
    candidate candidates[MOVE_ORDERS + HARD_FILE_COUNT];
} slowest_finder;

static bool may_go_on(const slowest_finder *s, double part_of_budget)
{
    const double spent = fmax(s->spent, (clock_now() - s->started_at) / WALL_FACTOR);
    return !s->checker->report->finding && spent < part_of_budget * BUDGET_SECONDS;
}

/* ---- One run ------------------------------------------------------------------------------ */

/* Checks the batch like any other, and notes its time. Does nothing after a finding. */
static pg_status run_batch(slowest_finder *s, timed_batch *b, pg_error *error)
{
    if (s->checker->report->finding)
        return PG_OK;
    progress_phase("looking for the slowest file: %s so far",
                   format_seconds(s->slowest.seconds).chars);
    const pg_status status = checker_run_batch(s->checker, b, JUDGED_BUILD, error);
    s->runs++;
    s->spent += b->seconds;
    if (b->seconds > s->slowest.seconds)
        s->slowest = *b;
    return status;
}

/* ---- Candidates --------------------------------------------------------------------------- */

static pg_status run_candidate(slowest_finder *s, const candidate *c, size_t count, timed_batch *b,
                               pg_error *error)
{
    b->count = count;
    if (c->file)
        PG_TRY(hard_cases(&(hard_draw){c->file, s->n, s->checker->asked->seed.value}, b->cases,
                          count, error));
    for (size_t i = 0; i < count; i++)
        b->cases[i] = c->file ? hard_case_for_order(&b->cases[i], c->order) : c->sample.cases[0];
    return run_batch(s, b, error);
}

static pg_status add_candidate(slowest_finder *s, candidate added, pg_error *error)
{
    candidate *c = &s->candidates[s->candidate_count++];
    *c = added;
    return run_candidate(s, c, s->sample_size, &c->sample, error);
}

/* The first of the hard files shows in which order the program tries its moves. */
static pg_status sample_hard_files(slowest_finder *s, pg_error *error)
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
static pg_status sample_slowest_case(slowest_finder *s, timed_batch rest, pg_error *error)
{
    while (rest.count > 1 && may_go_on(s, SAMPLING_PART)) {
        timed_batch halves[2] = {{rest.count / 2}, {rest.count - rest.count / 2}};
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

static pg_status try_candidates(slowest_finder *s, pg_error *error)
{
    const timed_batch of_plan = s->slowest;
    PG_TRY(sample_hard_files(s, error));
    PG_TRY(sample_slowest_case(s, of_plan, error));
    if (s->sample_size == PG_JUDGE_MAX_CASES)
        return PG_OK;
    qsort(s->candidates, s->candidate_count, sizeof *s->candidates, slower_first);
    for (size_t i = 0; i < FULL_RUNS && i < s->candidate_count; i++)
        if (i == 0 ? !s->checker->report->finding : may_go_on(s, 1))
            PG_TRY(
                run_candidate(s, &s->candidates[i], PG_JUDGE_MAX_CASES, &(timed_batch){0}, error));
    return PG_OK;
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void tell(const slowest_finder *s, const text *path, double plan_seconds)
{
    report_set_field(s->checker->report, "slowest_file",
                     json_pack("{s:o, s:f, s:f, s:I}", "file", string_of_excerpt(path), "seconds",
                               s->slowest.seconds, "plan_seconds", plan_seconds, "runs",
                               (json_int_t)s->runs));
}

/* One name for each solution, so that a later search replaces the file. */
static pg_status save_slowest(const slowest_finder *s, double plan_seconds, pg_error *error)
{
    const char *name = subject_about(s->checker->judged)->name;
    CLEANUP(text_free) text path = {0};
    CLEANUP(text_free) text input = {0};
    text_format(&path, "%s/slowest-%010" PRIx64 ".in", request_out(s->checker->asked),
                pg_hash_bytes(0, name, strlen(name)) >> 24);
    text_add_cases(&input, s->slowest.cases, s->slowest.count);
    PG_TRY(directory_create(request_out(s->checker->asked), error));
    PG_TRY(file_replace(path.bytes, &input, error));
    tell(s, &path, plan_seconds);
    return PG_OK;
}

static bool is_wanted(const checker *c)
{
    const request *asked = c->asked;
    const report *r = c->report;
    if (!r->complete || !(request_is_default(asked) || request_is_endless(asked)))
        return false;
    if (asked->families != 0 || asked->sizes.max == 1 || asked->sizes.max > PG_JUDGE_MAX_N)
        return false;
    const double judge_seconds = subject_about(c->judged)->judge_seconds;
    const double limit = r->limits.cpu_seconds;
    return r->tally.slowest > NEAR_LIMIT * (judge_seconds > 0 ? fmin(judge_seconds, limit) : limit);
}

pg_status slowest_search(const checker *c, const timed_batch *slowest_of_plan, pg_error *error)
{
    if (!is_wanted(c))
        return PG_OK;
    const request *asked = c->asked;
    report *r = c->report;
    CLEANUP(free_pointer) slowest_finder *s = allocate(1, sizeof *s);
    const double plan_seconds = r->tally.slowest;
    const double sample_size = PG_JUDGE_MAX_CASES * SAMPLE_SECONDS / plan_seconds;
    s->checker = c;
    s->n = asked->sizes.max > 0 ? asked->sizes.max
                                : (unsigned)fmin(PG_JUDGE_MAX_N, subject_about(c->judged)->max_n);
    s->sample_size = (size_t)fmin(fmax(sample_size, SMALLEST_SAMPLE), PG_JUDGE_MAX_CASES);
    s->started_at = clock_now();

    if (slowest_of_plan->count > 0)
        s->slowest = *slowest_of_plan;
    const pg_status status = try_candidates(s, error);
    r->seconds += clock_now() - s->started_at;
    pg_error unsaved;
    if (status == PG_OK && !r->finding && request_out(asked)[0] &&
        save_slowest(s, plan_seconds, &unsaved) != PG_OK) {
        text_add(&r->warnings, "the slowest file was not saved: ");
        text_add_plain(&r->warnings, unsaved.message);
        text_add_item(&r->warnings, "");
    }
    return status;
}
