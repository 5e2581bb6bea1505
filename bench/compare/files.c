/* Comparing stored results. Their samples are not paired, and they were not taken side by side. */
#include "compare/methods.h"

#include <math.h>
#include <string.h>

#include "results/solutions.h"

#define SAME_WORK 0.01      /* amounts of work that differ by less are the same */
#define CLOCKS_DISAGREE 1.5 /* real time grew by this factor more than CPU time */

static metric choose_metric(const series *const pair[SIDES], metric wanted)
{
    if (wanted != METRIC_AUTO)
        return wanted;
    return pair[OLD]->preferred == pair[NEW]->preferred ? pair[NEW]->preferred : pair[NEW]->clock;
}

/* Returns the seconds, or NaN. */
static double set_value(row *one, int side, const series *source, metric chosen)
{
    const double seconds = series_seconds(source, chosen);
    one->quantity = chosen == METRIC_ITEMS   ? QUANTITY_ITEM_RATE
                    : chosen == METRIC_BYTES ? QUANTITY_BYTE_RATE
                                             : QUANTITY_SECONDS;
    one->values[side] = one->quantity == QUANTITY_SECONDS ? seconds : 1 / seconds;
    return seconds;
}

static void refuse_side(row *one, int side, const series *source)
{
    if (source->error) {
        row_fail(one, side, source->error[0] ? source->error : "an error without a message");
        return;
    }
    CLEANUP(text_free) text detail = {0};
    if (source->skipped)
        text_format(&detail, "skipped%s%s", source->skipped[0] ? ": " : "", source->skipped);
    else
        text_add(&detail, "a time or a rate is missing, or is not a finite number above zero");
    row_refuse_side(one, side, ROW_INVALID, text_string(&detail));
}

static void compare_labels(row *one, const char *before, const char *after)
{
    const char *answers = strstr(before, LABEL_ANSWERS);
    if (!answers || !strstr(after, LABEL_ANSWERS) || strcmp(before, after) == 0 ||
        strncmp(before, LABEL_INPUT, strlen(LABEL_INPUT)) != 0)
        return;
    if (strncmp(before, after, (size_t)(answers - before) + 1) == 0)
        row_refuse(one, ROW_ANSWERS_DIFFER, "the sides answered the same cases differently");
    else
        row_refuse(one, ROW_NOT_COMPARABLE,
                   "the workloads differ: the sides were timed on different cases");
}

/*
 * Google Benchmark changed how it counts threads into real times and rates in 1.9.0, and into rates
 * again in 1.9.5. A file that names no version is older than both.
 */
static int thread_accounting(const results *all)
{
    const char *version = member_string(all->context, "library_version");
    version += version[0] == 'v';
    return (strverscmp(version, "1.9") >= 0) + (strverscmp(version, "1.9.5") >= 0);
}

/* New over old, for the geometric means. NaN if a side has none. */
static double ratio_of(const series *const pair[SIDES], metric which)
{
    return series_seconds(pair[NEW], which) / series_seconds(pair[OLD], which);
}

static double iterations_of(const series *one)
{
    double sum = 0;
    for (size_t i = 0; i < one->count; i++)
        sum += log(one->samples[i].iterations);
    return one->count > 0 ? exp(sum / (double)one->count) : one->aggregate.iterations;
}

/*
 * A rate is trusted if an iteration does the same work on both sides. A common slip is to report
 * the work of one iteration as that of the whole run; then the rate says nothing, and the time
 * decides. Returns the metric to go by.
 */
static metric check_rate(row *one, const series *const pair[SIDES], metric rate, double threshold)
{
    const double time = ratio_of(pair, pair[NEW]->rate_clock);
    const double work = time / ratio_of(pair, rate);
    const double total = work * iterations_of(pair[NEW]) / iterations_of(pair[OLD]);
    if (fabs(work - 1) > SAME_WORK && fabs(total - 1) < SAME_WORK) {
        text_add(&one->detail, "the time is compared, as the rate does not follow it; does "
                               "SetItemsProcessed or SetBytesProcessed leave out the iterations?");
        return pair[NEW]->clock;
    }
    const double limit = 1 + threshold / 100;
    if (time > limit && work > limit && ratio_of(pair, rate) <= limit)
        row_refuse(one, ROW_NOT_COMPARABLE,
                   "an iteration takes longer, but also reports more work, so the rate and the "
                   "time disagree; --metric cpu or --metric real goes by the time");
    return rate;
}

/* CPU time is that of one thread, so it misses waits, and work that is handed to another. */
static void check_clocks(row *one, const series *const pair[SIDES])
{
    const double cpu = ratio_of(pair, METRIC_CPU), real = ratio_of(pair, METRIC_REAL);
    if (real > CLOCKS_DISAGREE * fmax(cpu, 1))
        text_format(&one->detail,
                    "%sthe clocks disagree: real time changed by %s, and CPU time by %s; "
                    "--metric real also counts waits and other threads",
                    one->detail.size > 0 ? "; " : "", format_change(100 * (real - 1)).chars,
                    format_change(100 * (cpu - 1)).chars);
}

static const char *reason_not_run(const series *one)
{
    return one->error ? one->error : one->skipped;
}

static void compare_memory(row *one, const series *const pair[SIDES])
{
    moments logs[SIDES] = {{0}};
    for (int side = OLD; side < SIDES; side++)
        if (pair[side]->memory >= 1)
            moments_add(&logs[side], log(pair[side]->memory));
    row_set_memory(one, logs);
}

static void compare_times(row *one, const series *const pair[SIDES], metric chosen)
{
    moments logs[SIDES] = {{0}};
    for (int side = OLD; side < SIDES; side++) {
        const double seconds = set_value(one, side, pair[side], chosen);
        if (!is_time(seconds)) {
            refuse_side(one, side, pair[side]);
            continue;
        }
        for (size_t i = 0; i < pair[side]->count; i++)
            moments_add(&logs[side], log(pair[side]->samples[i].seconds[chosen]));
        if (pair[side]->count == 0)
            moments_add(&logs[side], log(seconds));
    }
    one->samples = pair[OLD]->count < pair[NEW]->count ? pair[OLD]->count : pair[NEW]->count;
    one->log_ratio = estimate_difference(&logs[OLD], &logs[NEW]);
}

static void compare_series(comparison *result, const series *const pair[SIDES], metric wanted,
                           bool threads_count_alike)
{
    row *one = comparison_add(result, pair[NEW]->name);
    const char *reason = reason_not_run(pair[OLD]), *again = reason_not_run(pair[NEW]);
    if (reason && again && strcmp(reason, again) == 0) {
        row_refuse(one, ROW_SKIPPED, reason);
        return;
    }
    metric chosen = choose_metric(pair, wanted);
    if (chosen != METRIC_CPU && pair[NEW]->threaded && !threads_count_alike)
        row_refuse(one, ROW_NOT_COMPARABLE,
                   "Google Benchmark divides real time and rates among threads differently "
                   "from 1.9.0 on, and again from 1.9.5; use one version, or --metric cpu");
    else if (chosen >= METRIC_ITEMS)
        chosen = check_rate(one, pair, chosen, result->threshold);
    if (chosen == METRIC_CPU || (chosen >= METRIC_ITEMS && pair[NEW]->rate_clock == METRIC_CPU))
        check_clocks(one, pair);
    compare_times(one, pair, chosen);
    compare_memory(one, pair);
    compare_labels(one, pair[OLD]->label, pair[NEW]->label);
}

/* Returns whether it has a time. */
static bool set_alone(row *one, int side, const series *source, metric wanted)
{
    one->status = side == OLD ? ROW_REMOVED : ROW_ADDED;
    return is_time(
        set_value(one, side, source, wanted == METRIC_AUTO ? source->preferred : wanted));
}

static bool has_row_with_samples(const comparison *result, size_t samples)
{
    for (size_t i = 0; i < result->count; i++)
        if (result->rows[i].status == ROW_MEASURED && result->rows[i].samples == samples)
            return true;
    return false;
}

void compare_results(const results sides[SIDES], metric wanted, comparison *result)
{
    comparison_reserve(result, sides[OLD].count + sides[NEW].count);
    const bool threads_count_alike =
        thread_accounting(&sides[OLD]) == thread_accounting(&sides[NEW]);
    bool any_in_common = false;
    for (size_t i = 0; i < sides[OLD].count; i++) {
        const series *before = &sides[OLD].series[i];
        const series *const pair[SIDES] = {before, results_find(&sides[NEW], before->later_name)};
        any_in_common |= pair[NEW] != NULL;
        if (pair[NEW])
            compare_series(result, pair, wanted, threads_count_alike);
        else
            set_alone(comparison_add(result, before->later_name), OLD, before, wanted);
    }
    for (size_t i = 0; i < sides[NEW].count; i++) {
        const series *after = &sides[NEW].series[i];
        if (results_find(&sides[OLD], after->name))
            continue;
        row *added = comparison_add(result, after->name);
        /* It must have run, unless the sides share nothing, which is the error to report. */
        if (!set_alone(added, NEW, after, wanted) && any_in_common)
            refuse_side(added, NEW, after);
    }

    json_auto_t *earlier = results_shared_context(&sides[OLD], &sides[NEW]);
    json_auto_t *later = results_shared_context(&sides[NEW], &sides[OLD]);
    comparison_note_contexts(result, (const json_t *const[]){earlier, later}, false);
    if (results_were_timed_differently(&sides[OLD], &sides[NEW]))
        comparison_note(result, "Only one side was recorded before permgame 0.3.0, which gave "
                                "solvers and plug-ins smaller batches. That alone makes a vector "
                                "solver seem slower there, so record it again if you can.");
    if (has_row_with_samples(result, 0))
        comparison_note(result, "A side has aggregates only, and no samples. Run it with "
                                "--benchmark_report_aggregates_only=false.");
    if (has_row_with_samples(result, 1))
        comparison_note(result, "A side has one sample, which says nothing of its noise. Run it "
                                "with --benchmark_repetitions=10.");
    comparison_note(
        result,
        "These runs were made at different times, and the intervals do not allow for a change in "
        "the machine's speed between them. To rule that out, compare the solutions themselves.");
}

pg_status compare_files(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(results_free) results before = {0};
    CLEANUP(results_free) results after = {0};
    PG_TRY(results_load(result->sides[OLD], &before, error));
    PG_TRY(results_load(result->sides[NEW], &after, error));
    results_match_names(&before, &after);
    compare_results((const results[SIDES]){before, after}, options->metric, result);
    return PG_OK;
}
