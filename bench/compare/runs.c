#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>

#include "compare/paired.h"
#include "judge/judge.h"
#include "profile/profile.h"
#include "support/clock.h"
#include "support/progress.h"
#include "timing/shape.h"

/*
 * Without --rounds, a row takes as many rounds as fit its time, within these bounds. Its time is
 * longer by the factor while its standard error is above that share of the threshold.
 */
#define IMPRECISE_TIME_FACTOR 3
#define PRECISE_SHARE 0.2
#define MIN_ROUNDS 6
#define MAX_ROUNDS 300

typedef struct runs {
    const method_options *options;
    comparison *result;
    paired samples[PG_MAX_N];
    pg_random random;
    judge *judges[SIDES];
    attempt last;

    row *row; /* the one that is being measured; the rest is its input */
    case_list input;
} runs;

static void refuse_side(const runs *r, int side, const char *why)
{
    CLEANUP(text_free) text detail = {0};
    /* A commit that mends a wrong answer must not fail the gate for that. */
    const bool mended = side == OLD && r->options->commits[OLD];
    text_format(&detail, "%s%s", mended ? "the old side is wrong, so its time is no measure: " : "",
                why);
    if (r->last.run.verdict == VERDICT_WRONG_ANSWER)
        row_refuse(r->row, mended ? ROW_NO_BASE : ROW_ANSWERS_DIFFER, detail.bytes);
    else
        row_fail(r->row, side, why);
}

/* What went wrong in the last run becomes the row's status. */
static pg_status take_verdict(runs *r, int side, pg_error *error)
{
    if (r->last.run.verdict == VERDICT_INCOMPLETE) {
        row_refuse_side(r->row, side, ROW_INVALID, text_string(&r->last.run.detail));
    } else if (r->last.run.verdict != VERDICT_PASS) {
        PG_TRY(judge_explain(r->judges[side], &r->last, r->result->sides[side], error));
        refuse_side(r, side, error->message);
    }
    return PG_OK;
}

static pg_status run_side(runs *r, int side, pg_error *error)
{
    PG_TRY(judge_batch(r->judges[side], r->input.cases, r->input.count, &r->last, error));
    return take_verdict(r, side, error);
}

/* Not timed. It also loads the side's files from disk, and leaves the ending of the timed runs. */
static pg_status check_side(runs *r, int side, pg_error *error)
{
    for (input_ending ending = ENDING_NO_NEWLINE; ending >= ENDING_NEWLINE; ending--) {
        judge_set_ending(r->judges[side], ending);
        PG_TRY(run_side(r, side, error));
        if (r->last.run.verdict != VERDICT_PASS || r->last.ending != ending)
            break;
    }
    return PG_OK;
}

/* ---- One row ------------------------------------------------------------------------------ */

static pg_status count_instructions(runs *r, pg_error *error)
{
    instruction_count counts[SIDES] = {{0}};
    for (int side = OLD; side < SIDES && r->row->status == ROW_MEASURED; side++) {
        PG_TRY(callgrind_run((callgrind){0}, r->judges[side], &r->input, &r->last, &counts[side],
                             error));
        PG_TRY(take_verdict(r, side, error));
    }
    row_set_counts(r->row, counts, 1);
    return PG_OK;
}

static pg_status time_block(runs *r, paired *samples, pg_error *error)
{
    const int first = random_side(&r->random);
    double seconds[SIDES] = {0};
    for (int turn = 0; turn < BLOCK_TURNS; turn++) {
        const int side = block_side(first, turn);
        PG_TRY(run_side(r, side, error));
        if (r->row->status != ROW_MEASURED)
            return PG_OK;
        const process_result *run = &r->last.run.process;
        seconds[side] += r->options->metric == METRIC_REAL ? run->wall_seconds : run->cpu_seconds;
        paired_add_memory(samples, side, run->peak_memory, r->row);
    }
    if (seconds[OLD] > 0 && seconds[NEW] > 0)
        paired_add(samples, seconds[OLD] / SIDE_TURNS, log(seconds[NEW] / seconds[OLD]), r->row);
    return PG_OK;
}

static double seconds_allowed(const runs *r)
{
    const double wanted = PRECISE_SHARE * r->result->threshold / 100;
    return r->options->row_seconds *
           (r->row->log_ratio.standard_error > wanted ? IMPRECISE_TIME_FACTOR : 1);
}

static bool wants_round(const runs *r, unsigned round, double fraction_of_time)
{
    if (r->row->status != ROW_MEASURED)
        return false;
    if (r->options->rounds)
        return round < r->options->rounds;
    return round < MIN_ROUNDS || (round < MAX_ROUNDS && fraction_of_time < 1);
}

static pg_status time_rounds(runs *r, paired *samples, pg_error *error)
{
    const double start = clock_now();
    double fraction = 0;
    for (unsigned round = 0; wants_round(r, round, fraction); round++) {
        PG_TRY(time_block(r, samples, error));
        fraction = (clock_now() - start) / seconds_allowed(r);
        progress_count(round + 1, "rounds",
                       r->options->rounds ? (round + 1.0) / r->options->rounds : fraction);
    }
    if (r->row->status == ROW_MEASURED && samples->log_ratios.count == 0)
        row_refuse(r->row, ROW_INVALID, "the system reported no time; try more --cases");
    return PG_OK;
}

/* ---- All rows ----------------------------------------------------------------------------- */

static pg_draw draw_of_row(const method_options *options, size_t index)
{
    return (pg_draw){options->family ? options->family : pg_family_find(DEFAULT_FAMILY),
                     (options->sizes.min ? options->sizes.min : PG_JUDGE_MAX_N) + (unsigned)index,
                     options->seed.given ? options->seed.value : WORKLOAD_SEED};
}

static size_t count_rows(const method_options *options)
{
    return options->sizes.max - options->sizes.min + 1;
}

/* Replaces the cases of the list with those of a row. */
static pg_status load_input(const method_options *options, size_t index, case_list *input,
                            pg_error *error)
{
    input->count = options->input   ? options->input_cases.count
                   : options->cases ? (size_t)options->cases
                                    : PG_JUDGE_MAX_CASES;
    input->cases = reallocate(input->cases, input->count, sizeof *input->cases);
    if (!options->input)
        return draw_cases(draw_of_row(options, index), input->cases, input->count, error);
    memcpy(input->cases, options->input_cases.cases, input->count * sizeof *input->cases);
    return PG_OK;
}

static pg_status measure_row(runs *r, size_t index, pg_error *error)
{
    r->row = &r->result->rows[index];
    PG_TRY(load_input(r->options, index, &r->input, error));
    for (int side = OLD; side < SIDES; side++)
        PG_TRY(check_side(r, side, error));
    return r->options->instructions ? count_instructions(r, error)
                                    : time_rounds(r, &r->samples[index], error);
}

static pg_status measure_rows(void *user, pg_error *error)
{
    runs *r = user;
    pg_status status = PG_OK;
    for (size_t i = 0; i < r->result->count && status == PG_OK; i++) {
        if (r->result->rows[i].status != ROW_MEASURED)
            continue;
        progress_phase("comparing %s on %s", r->result->sides[NEW],
                       text_string(&r->result->rows[i].name));
        status = measure_row(r, i, error);
        progress_end();
    }
    return status;
}

static void add_rows(const method_options *options, comparison *result)
{
    comparison_reserve(result, count_rows(options));
    for (size_t i = 0; i < count_rows(options); i++) {
        const pg_draw first = draw_of_row(options, i);
        text *name = &comparison_add(result, options->row_prefix ? options->row_prefix : "")->name;
        text_add(name, "run/");
        if (options->input)
            text_add(name, basename(options->input));
        else
            text_format(name, "%s/%u", pg_family_name(first.family), first.n);
    }
}

static pg_status measure(runs *r, pg_error *error)
{
    add_rows(r->options, r->result);
    const sampler source = {measure_rows, r, r->samples, r->options->rounds == 0,
                            r->options->confirm};
    PG_TRY(r->options->instructions ? measure_rows(r, error)
                                    : paired_measure(&source, r->result, error));
    comparison_note(r->result, "Each figure is for a whole run of %zu case%s, with the start-up.",
                    r->input.count, plural(r->input.count));
    return comparison_judge(r->result, error);
}

static pg_status check_new_side(runs *r, pg_error *error)
{
    r->row = r->result->rows;
    for (size_t i = 0; i < count_rows(r->options); i++) {
        PG_TRY(load_input(r->options, i, &r->input, error));
        PG_TRY(check_side(r, NEW, error));
    }
    return PG_OK;
}

pg_status run_each_input(const subject *who, const method_options *options, pg_error *error)
{
    CLEANUP(case_list_free) case_list input = {0};
    CLEANUP(attempt_free) attempt ignored = {0};
    CLEANUP(judge_close_pointer) judge *j = judge_open(who, NULL);
    for (size_t i = 0; i < count_rows(options); i++) {
        PG_TRY(load_input(options, i, &input, error));
        PG_TRY(judge_run(j, input.cases, input.count, &ignored, error));
    }
    return PG_OK;
}

void profile_runs(subject *const sides[SIDES], const method_options *options,
                  const comparison *result)
{
    CLEANUP(case_list_free) case_list input = {0};
    pg_error error;
    if (load_input(options, count_rows(options) - 1, &input, &error) == PG_OK)
        profile_subjects(result->sides[NEW], sides, &input, result->profile);
    else
        profile_note_failure(result->sides[NEW], &error, result->profile);
}

static void runs_free(runs *r)
{
    case_list_free(&r->input);
    attempt_free(&r->last);
    judge_close(r->judges[OLD]);
    judge_close(r->judges[NEW]);
}

pg_status compare_runs(subject *const sides[SIDES], const method_options *options,
                       comparison *result, pg_error *error)
{
    CLEANUP(runs_free) runs r = {options, result, .random = {draw_seed()}};
    for (int side = sides[OLD] ? OLD : NEW; side < SIDES; side++)
        r.judges[side] = judge_open(sides[side], NULL);
    return (sides[OLD] ? measure : check_new_side)(&r, error);
}
