/* Makes the rows, and fits each one's files to the solution's speed. sampling.c does the rest. */
#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>

#include "compare/sampling.h"
#include "profile/profile.h"
#include "support/clock.h"
#include "support/progress.h"

/* A slow solution gets fewer cases in a file, down to this many, and after that smaller cases. */
#define SHORTEST_FILE 4
#define SMALLEST_N 6
#define FIRST_TRIED_N 9
#define SLOW_FILE_SECONDS 0.03 /* to solve the shortest file in, for each unit of weight */
#define SLOWER_FAMILY_FACTOR 3 /* a family that is so much slower than that gets its own size */
#define START_UP_TRIES 3
#define USUAL_BLOCKS 10
#define PLUGIN_SECONDS 1e-3 /* what the calls of a quick plug-in should take for one file */

unsigned usual_size(const subject *earlier, const subject *later)
{
    const unsigned n = (unsigned)fmin(PG_JUDGE_MAX_N, subject_about(later)->max_n);
    return earlier ? (unsigned)fmin(n, subject_about(earlier)->max_n) : n;
}

runs *runs_open(subject *const sides[SIDES], const method_options *options,
                const comparison *result)
{
    runs *r = allocate(1, sizeof *r);
    *r = (runs){options, result, .random = {draw_seed()}};
    r->usual_n = usual_size(sides[OLD], sides[NEW]);
    r->plugins = sides[OLD] && subject_about(sides[OLD])->driven_plugin &&
                 subject_about(sides[NEW])->driven_plugin;
    for (int side = sides[OLD] ? OLD : NEW; side < SIDES; side++) {
        r->judges[side] = judge_open(sides[side], NULL);
        judge_set_ending(r->judges[side], ENDING_NEWLINE);
    }
    r->all = allocate(MAX_RUN_ROWS, sizeof *r->all);
    r->memory = allocate(MAX_RUN_ROWS, sizeof *r->memory);
    return r;
}

void runs_close(runs *r)
{
    if (!r)
        return;
    for (size_t i = 0; i < MAX_RUN_ROWS; i++)
        free(r->all[i].costs.items);
    free(r->all);
    free(r->memory);
    case_list_free(&r->input);
    attempt_free(&r->last);
    judge_close(r->judges[OLD]);
    judge_close(r->judges[NEW]);
    free(r);
}

/* ---- Runs that are no samples ------------------------------------------------------------- */

static pg_status check_side(runs *r, int side, const case_list *input, row *one, double *seconds,
                            pg_error *error)
{
    PG_TRY(judge_batch(r->judges[side], input->cases, input->count, &r->last, error));
    *seconds = last_seconds(r, r->plugins);
    return take_verdict(r, side, one, error);
}

/* The new side runs even if the old one failed. The input ends as the judge's own file does. */
static pg_status check_sides(runs *r, const case_list *input, row *one, double seconds[SIDES],
                             pg_error *error)
{
    for (int side = r->judges[OLD] ? OLD : NEW; side < SIDES; side++) {
        judge_set_ending(r->judges[side], ENDING_NO_NEWLINE);
        PG_TRY(check_side(r, side, input, one, &seconds[side], error));
        judge_set_ending(r->judges[side], ENDING_NEWLINE);
    }
    return PG_OK;
}

pg_status runs_time_once(runs *r, const case_list *input, row *one, double seconds[SIDES],
                         pg_error *error)
{
    for (int side = OLD; side < SIDES && one->status == ROW_MEASURED; side++)
        PG_TRY(check_side(r, side, input, one, &seconds[side], error));
    return PG_OK;
}

/* ---- Fitting the files to the solution's speed -------------------------------------------- */

/* Runs the row's first cases, which are no sample. */
static pg_status try_file(runs *r, row_state *s, double solving[SIDES], pg_error *error)
{
    PG_TRY(input_draw(&s->kind, (input_part){r->options->seed, 0, s->cases}, &r->input, error));
    PG_TRY(check_sides(r, &r->input, s->row, solving, error));
    for (int side = OLD; side < SIDES; side++)
        solving[side] -= r->start_up_seconds[side];
    return PG_OK;
}

/* Without an old side, the row has a status from the start. */
static bool has_failed(const runs *r, const row_state *s)
{
    return r->judges[OLD] ? s->row->status != ROW_MEASURED : row_is_broken(s->row);
}

static double start_up_of_both(const runs *r)
{
    return fmax(r->start_up_seconds[OLD], r->start_up_seconds[NEW]);
}

/* Goes by the old side alone, or a new side that is slow on large cases would be spared them. */
static bool is_slow(const runs *r, const row_state *s, const double solving[SIDES], double weight)
{
    const int side = r->judges[OLD] ? OLD : NEW;
    return !r->options->sizes.min && !s->kind.file &&
           solving[side] * SHORTEST_FILE / (double)s->cases >
               weight * fmax(SLOW_FILE_SECONDS, r->start_up_seconds[side] / 2);
}

/* Of the slower side. Time that is lost in the start-up's noise may be there all the same. */
static double case_seconds(const runs *r, const row_state *s, const double solving[SIDES])
{
    return fmax(fmax(solving[OLD], solving[NEW]), start_up_of_both(r) / 8) / (double)s->cases;
}

/* As many cases as leave the row time for its blocks. */
static size_t fitting_cases(const runs *r, const row_state *s, double seconds_each)
{
    if (s->kind.file || r->options->cases)
        return s->kind.file ? s->kind.file->count : (size_t)r->options->cases;
    const double seconds =
        share_of(r, s) / (SIDES * USUAL_BLOCKS) / (r->options->instructions ? COUNTING_FACTOR : 1);
    const double cases = fmax(seconds, start_up_of_both(r)) / seconds_each;
    const double for_clock = r->plugins ? fmin(PLUGIN_SECONDS / seconds_each, LONGEST_FILE) : 0;
    return (size_t)fmax(SHORTEST_FILE, fmin(cases, fmax(PG_JUDGE_MAX_CASES, for_clock)));
}

/* Keeps the quickest try. The first also loads the sides' files from disk. */
static pg_status try_start_up(runs *r, const row_state *s, pg_error *error)
{
    for (int tries = 0; tries < START_UP_TRIES && !has_failed(r, s); tries++) {
        double seconds[SIDES] = {0};
        PG_TRY(check_sides(r, start_up_input.file, s->row, seconds, error));
        for (int side = OLD; side < SIDES; side++)
            if (tries == 0 || seconds[side] < r->start_up_seconds[side])
                r->start_up_seconds[side] = seconds[side];
    }
    return PG_OK;
}

/* What the first row has shown of the solution's speed. */
typedef struct pace {
    unsigned secondary_n; /* the largest size that a secondary row can afford */
    double case_seconds;
} pace;

/* Works up to its size, and then to its number of cases. A failure at the start-up is this row's.
 */
static pg_status fit_first_file(runs *r, pace *found, pg_error *error)
{
    row_state *s = r->all;
    if (!s->kind.file)
        PG_TRY(try_start_up(r, s, error));
    const unsigned wanted = s->kind.n;
    if (!r->options->sizes.min && !s->kind.file && !has_failed(r, s))
        s->kind.n = found->secondary_n = wanted < FIRST_TRIED_N ? wanted : FIRST_TRIED_N;
    s->cases = fitting_cases(r, s, INFINITY);
    for (double solving[SIDES] = {0}; !has_failed(r, s);) {
        PG_TRY(try_file(r, s, solving, error));
        if (!is_slow(r, s, solving, 1))
            found->secondary_n = s->kind.n;
        found->case_seconds = case_seconds(r, s, solving);
        const size_t tried = s->cases;
        if (s->kind.n < wanted && !has_failed(r, s) && !is_slow(r, s, solving, weight_of(s)))
            s->kind.n++;
        else if ((s->cases = fitting_cases(r, s, found->case_seconds)) < 2 * tried)
            break;
    }
    return PG_OK;
}

/* Each starts from what the rows before it took, so that one try is mostly enough. */
static pg_status fit_other_files(runs *r, pace first, pg_error *error)
{
    double expected = first.case_seconds;
    for (row_state *s = r->all + 1; s < r->all + r->count && s->row && !has_broken_row(r); s++) {
        const unsigned largest = s->kind.primary ? r->all->kind.n : first.secondary_n;
        if (!r->options->sizes.min && s->kind.n > largest)
            s->kind.n = largest;
        s->cases = fitting_cases(r, s, fmax(expected, first.case_seconds));
        double solving[SIDES] = {0};
        PG_TRY(try_file(r, s, solving, error));
        while (!has_failed(r, s) && s->kind.n > SMALLEST_N &&
               is_slow(r, s, solving, SLOWER_FAMILY_FACTOR * weight_of(s))) {
            s->kind.n--;
            s->cases = fitting_cases(r, s, INFINITY);
            PG_TRY(try_file(r, s, solving, error));
        }
        expected = case_seconds(r, s, solving);
        s->cases = fitting_cases(r, s, expected);
    }
    return PG_OK;
}

/* ---- A given file ------------------------------------------------------------------------- */

pg_status runs_time_file(runs *r, const case_list *input, row *one, pg_error *error)
{
    r->count = 1;
    r->all->kind = (input_kind){INPUT_FILE, .primary = true, .file = input};
    r->all->row = one;
    r->memory[0] = (paired){0};
    restart_row(r, r->all, input->count);
    r->started = clock_now();
    comparison alone = *r->rules;
    alone.rows = one;
    alone.count = 1;
    return sample_and_judge(r, &alone, error);
}

/* ---- All rows ----------------------------------------------------------------------------- */

static void list_rows(runs *r)
{
    CLEANUP(free_pointer) input_kind *kinds = allocate(MAX_RUN_ROWS, sizeof *kinds);
    r->count = inputs_list(r->options, r->usual_n, kinds);
    for (size_t i = 0; i < r->count; i++)
        r->all[i].kind = kinds[i];
}

/*
 * With --cases or --input the user has said what a run is, and the whole of it counts. A plug-in
 * never pays for a start-up, not even for what it prepares in its first call.
 */
static void add_rows(runs *r, comparison *result)
{
    comparison_reserve(result, r->count + 1);
    for (row_state *s = r->all; s < r->all + r->count; s++) {
        s->row = comparison_add(result, r->options->row_prefix ? r->options->row_prefix : "");
        s->row->least_threshold = s->kind.primary ? 0 : SECONDARY_THRESHOLD;
    }
    if ((r->options->cases || r->options->input) && !r->plugins)
        return;
    if (r->options->families || r->plugins)
        r->all[r->count++] = (row_state){start_up_input, .cases = 1};
    r->start_up = &r->all[r->count - 1];
}

static void add_notes(const runs *r, comparison *result)
{
    if (r->plugins)
        comparison_note(result, "Each figure is for %d cases, in the plug-in's calls alone.",
                        PG_JUDGE_MAX_CASES);
    else if (r->start_up)
        comparison_note(result, "Each figure is for %d cases, without the start-up%s.",
                        PG_JUDGE_MAX_CASES, r->start_up->row ? "" : " that both sides share");
    else
        comparison_note(result, "Each figure is for a whole run of %zu case%s, with the start-up.",
                        r->all->cases, plural(r->all->cases));
    bool smaller = false, longer = false, hidden = false;
    for (const row_state *s = r->all; s < r->all + r->count; s++) {
        smaller |= !r->options->sizes.min && !s->kind.file && s->kind.n < r->usual_n &&
                   (s->kind.primary || strcmp(s->kind.name, r->all->kind.name) != 0);
        longer |= is_lengthened(r, s);
        hidden |= s->hidden && s->row && s->row->status == ROW_SAME;
    }
    if (smaller)
        comparison_note(result, "A slow solution gets smaller cases. --n %d keeps the full size.",
                        (int)r->usual_n);
    if (r->usual_n < PG_JUDGE_MAX_N && !r->options->sizes.min && !r->options->input)
        comparison_note(result, "The sizes end at %u, which is a plug-in's largest n.", r->usual_n);
    if (hidden)
        comparison_note(result, "Where solving is under a fifth of a run, the figures keep some of "
                                "the start-up, and a change looks smaller.");
    if (longer)
        comparison_note(result, "Where the start-up hid the solving, files had more than %d cases.",
                        PG_JUDGE_MAX_CASES);
}

/* A failure ends the sampling, so the rows that were cut short have nothing to say. */
static void keep_failed_rows(comparison *result)
{
    size_t kept = 0;
    for (row *one = result->rows; one < result->rows + result->count; one++) {
        if (row_is_broken(one) || one->status == ROW_NO_BASE || one->status == ROW_INVALID)
            result->rows[kept++] = *one;
        else
            row_free(one);
    }
    result->count = kept;
}

/* With no old side, fitting the files is all that there is to do: it checks every kind of input. */
static pg_status check_new_side(runs *r, row *only, pg_error *error)
{
    judge_close(r->judges[OLD]);
    r->judges[OLD] = NULL;
    list_rows(r);
    for (row_state *s = r->all; s < r->all + r->count; s++)
        s->row = only;
    pace first = {0};
    PG_TRY(fit_first_file(r, &first, error));
    return fit_other_files(r, first, error);
}

static pg_status measure(runs *r, unsigned old_n, comparison *result, pg_error *error)
{
    r->started = clock_now();
    list_rows(r);
    add_rows(r, result);
    if (r->usual_n < old_n && !r->options->sizes.min && !r->options->input) {
        text_add(&result->rows->name, "run");
        row_refuse_side(result->rows, NEW, ROW_INVALID, "its max_n has fallen, and is below 15");
        keep_failed_rows(result);
        return PG_OK;
    }
    pace first = {0};
    pg_status status = fit_first_file(r, &first, error);
    const bool failed_at_once = has_failed(r, r->all);
    if (status == PG_OK && !failed_at_once)
        status = fit_other_files(r, first, error);
    for (const row_state *s = r->all; s < r->all + r->count && s->row; s++)
        input_add_name(&s->kind, &s->row->name);
    PG_TRY(status);
    if (failed_at_once) {
        keep_failed_rows(result);
        return check_new_side(r, result->rows, error);
    }
    PG_TRY(sample_and_judge(r, result, error));
    if (has_broken_row(r))
        keep_failed_rows(result);
    else
        add_notes(r, result);
    return PG_OK;
}

pg_status compare_runs(subject *const sides[SIDES], const method_options *options,
                       comparison *result, pg_error *error)
{
    CLEANUP(runs_close_pointer) runs *r = runs_open(sides, options, result);
    progress_phase("comparing %s", result->sides[NEW]);
    const pg_status status = sides[OLD] ? measure(r, usual_size(NULL, sides[OLD]), result, error)
                                        : check_new_side(r, result->rows, error);
    progress_end();
    return status;
}

pg_status run_each_input(const subject *who, const method_options *options, pg_error *error)
{
    CLEANUP(free_pointer) input_kind *kinds = allocate(MAX_RUN_ROWS, sizeof *kinds);
    CLEANUP(case_list_free) case_list input = {0};
    CLEANUP(attempt_free) attempt last = {0};
    CLEANUP(judge_close_pointer) judge *j = judge_open(who, NULL);
    session_set_time_limit(judge_session(j), options->seconds / 2);
    const size_t count = inputs_list(options, usual_size(NULL, who), kinds);
    for (size_t i = 0; i < count && last.run.verdict != VERDICT_TIME_LIMIT; i++) {
        PG_TRY(input_draw(&kinds[i], (input_part){options->seed, 0, SHORTEST_FILE}, &input, error));
        PG_TRY(judge_run(j, input.cases, input.count, &last, error));
    }
    return PG_OK;
}

void profile_runs(subject *const sides[SIDES], const method_options *options,
                  const comparison *result)
{
    CLEANUP(free_pointer) input_kind *kinds = allocate(MAX_RUN_ROWS, sizeof *kinds);
    const size_t count = inputs_list(options, usual_size(sides[OLD], sides[NEW]), kinds);
    size_t chosen = 0;
    while (chosen + 1 < count && kinds[chosen + 1].primary)
        chosen++;
    for (size_t i = 0; i < count && count <= result->count; i++) {
        const row *one = &result->rows[i], *best = &result->rows[chosen];
        const bool outranks = kinds[i].primary != kinds[chosen].primary
                                  ? kinds[i].primary
                                  : one->change > best->change;
        if (row_is_regression(one) && (!row_is_regression(best) || outranks))
            chosen = i;
    }
    const input_part part = {options->seed, 0,
                             options->cases ? (size_t)options->cases : PG_JUDGE_MAX_CASES};
    CLEANUP(case_list_free) case_list input = {0};
    pg_error error;
    if (input_draw(&kinds[chosen], part, &input, &error) == PG_OK)
        profile_subjects(result->sides[NEW], sides, &input, result->profile);
    else
        profile_note_failure(result->sides[NEW], &error, result->profile);
}
