#include "report/measurements.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "results/statistics.h"
#include "subject/language.h"

/*
 * A lead is clear if the whole of its interval is above one of these. Two copies of one program
 * differ a little, and a machine's speed drifts between benchmarks that do not take turns.
 */
#define CLEAR_IN_ROUNDS 1.02
#define CLEAR_IN_REPETITIONS 1.05

/* ---- What was timed ----------------------------------------------------------------------- */

/* Adds the name if it is new. Returns OVERVIEW_MAX_NAMES if there is no room for it. */
static size_t place_of(name_set *set, const char name[NAME_PART_SIZE])
{
    size_t index = 0;
    while (index < set->count && strcmp(set->names[index], name) != 0)
        index++;
    if (index == set->count && index < OVERVIEW_MAX_NAMES)
        memcpy(set->names[set->count++], name, NAME_PART_SIZE);
    return index;
}

static void add_benchmark(overview *timed, const char *name)
{
    name_parts parts;
    if (!name_parse(name, &parts) || parts.task != TASK_SOLVE ||
        isnan(measurement_of(timed->all, parts.solver, parts.family, parts.n).mean_seconds))
        return;
    place_of(&timed->solvers, parts.solver);
    const size_t family = place_of(&timed->families, parts.family);
    if (family < OVERVIEW_MAX_NAMES)
        timed->sizes[family] |= UINT64_C(1) << parts.n;
}

/* Results of 0.3.0 and before do not list them, but their names show their languages. */
static json_t *solutions_by_name(const overview *timed)
{
    json_t *solutions = json_array();
    for (size_t i = 0; i < timed->solvers.count; i++) {
        const char *name = timed->solvers.names[i];
        const language *known = measurement_named(timed->all, STARTUP_PREFIX, name).repetitions
                                    ? language_of(name)
                                    : NULL;
        if (!name_is_our_solver(name))
            json_array_append_new(solutions, json_pack("{s:o, s:o, s:f}", "name", string_of(name),
                                                       "path", string_of(name), "judge_seconds",
                                                       known ? known->judge_seconds : 0));
    }
    return solutions;
}

void overview_read(const results *all, overview *out)
{
    *out = (overview){all};
    const char *name;
    const json_t *unused;
    json_object_foreach(json_object_get(all->document, RESULTS_ROUNDS), name, unused)
        add_benchmark(out, name);
    for (size_t i = 0; i < all->count; i++)
        add_benchmark(out, all->series[i].name);
    for (size_t i = 0; i < out->families.count; i++)
        if (__builtin_popcountll(out->sizes[i]) >
            __builtin_popcountll(out->sizes[out->main_family]))
            out->main_family = i;
    json_t *listed = json_object_get(all->document, RESULTS_SOLUTIONS);
    out->solutions = listed ? json_incref(listed) : solutions_by_name(out);
}

void overview_free(overview *timed)
{
    json_decref(timed->solutions);
}

unsigned overview_common_size(const overview *timed, const char *solver)
{
    unsigned families[PG_MAX_N + 1] = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        for (size_t i = 0; i < timed->families.count; i++) {
            const measurement one = measurement_of(timed->all, solver, timed->families.names[i], n);
            families[n] += name_is_our_solver(solver) ? (timed->sizes[i] >> n & 1) != 0
                                                      : measurement_exists(&one);
        }
    return size_to_rank(families, RANK_FAMILIES);
}

/* ---- One time ----------------------------------------------------------------------------- */

static double round_at(const measurement *one, size_t index)
{
    return json_number_value(json_array_get(one->rounds, index));
}

static estimate mean_of_rounds(const measurement *one)
{
    moments sums = {0};
    for (size_t i = 0; i < json_array_size(one->rounds); i++)
        moments_add(&sums, round_at(one, i));
    return estimate_mean(&sums);
}

measurement measurement_named(const results *all, const char *prefix, const char *rest)
{
    CLEANUP(text_free) text name = {0};
    text_format(&name, "%s%s", prefix, rest);
    const json_t *stored =
        json_object_get(json_object_get(all->document, RESULTS_ROUNDS), name.bytes);
    measurement found = {.seconds = NAN,
                         .has_short_files = member_number(stored, "cases") < PG_JUDGE_MAX_CASES,
                         .repetitions = results_find(all, name.bytes),
                         .rounds = json_object_get(stored, "seconds")};
    text_add(&name, "/manual_time");
    if (!found.repetitions)
        found.repetitions = results_find(all, name.bytes);
    if (found.repetitions && series_point(found.repetitions).value > 0)
        found.seconds = series_point(found.repetitions).value;
    const bool is_lost = isnan(found.seconds) && json_array_size(found.rounds) > 0;
    found.mean_seconds = is_lost ? mean_of_rounds(&found).value : found.seconds;
    return found;
}

measurement measurement_of(const results *all, const char *solver, const char *family, unsigned n)
{
    CLEANUP(text_free) text rest = {0};
    text_format(&rest, "%s/%s/%u", solver, family, n);
    return measurement_named(all, "solve/", rest.bytes);
}

bool measurement_exists(const measurement *one)
{
    return !isnan(one->mean_seconds);
}

pg_label measurement_format(const measurement *one)
{
    if (!isnan(one->seconds))
        return format_seconds(one->seconds);
    pg_label label = {"-"};
    const double bound = fmax(one->mean_seconds, 0) + estimate_margin(mean_of_rounds(one));
    if (is_drawable(bound))
        snprintf(label.chars, sizeof label.chars, "< %.24s", format_seconds(bound).chars);
    return label;
}

/* ---- Differences -------------------------------------------------------------------------- */

static time_ratio time_ratio_from(estimate log_ratio, double clear_above)
{
    const double ratio = exp(log_ratio.value), reach = exp(estimate_margin(log_ratio));
    return (time_ratio){ratio / reach > clear_above, ratio, ratio / reach, ratio * reach};
}

/* The two had the same cases in each round, one soon after the other. */
static time_ratio time_ratio_in_rounds(const measurement *fast, const measurement *slow,
                                       size_t rounds)
{
    CLEANUP(free_pointer) cost_pair *pairs = allocate(rounds, sizeof *pairs);
    moments excess = {0};
    for (size_t i = 0; i < rounds; i++) {
        pairs[i] = (cost_pair){round_at(fast, i), round_at(slow, i)};
        moments_add(&excess, pairs[i].after - CLEAR_IN_ROUNDS * pairs[i].before);
    }
    const mean_ratio found = estimate_ratio(&(ratio_request){&(pair_list){pairs, rounds}});
    if (is_time(fast->seconds) && is_time(slow->seconds) && is_time(found.means.before) &&
        is_time(found.means.after))
        return time_ratio_from(found.log_ratio, CLEAR_IN_ROUNDS);
    return (time_ratio){excess.mean > estimate_margin(estimate_mean(&excess)), NAN, NAN, NAN};
}

static moments logarithms_of(const series *one)
{
    moments sums = {0};
    for (size_t i = 0; i < one->count; i++)
        moments_add(&sums, log(one->samples[i].seconds[one->clock]));
    return sums;
}

time_ratio time_ratio_of(const measurement *fast, const measurement *slow)
{
    const size_t rounds[] = {json_array_size(fast->rounds), json_array_size(slow->rounds)};
    if (rounds[0] > 2 && rounds[1] > 2)
        return time_ratio_in_rounds(fast, slow, rounds[0] < rounds[1] ? rounds[0] : rounds[1]);
    const double ratio = slow->seconds / fast->seconds;
    if (isnan(ratio) || fast->repetitions->count < 2 || slow->repetitions->count < 2)
        return (time_ratio){false, ratio, NAN, NAN, .timed_once = true};
    const moments before = logarithms_of(fast->repetitions);
    const moments after = logarithms_of(slow->repetitions);
    return time_ratio_from(estimate_difference(&before, &after), CLEAR_IN_REPETITIONS);
}

pg_label format_time_ratio(double ratio)
{
    if (ratio >= 9.95 && ratio < 1e18) {
        const double unit = pow(10, fmax(floor(log10(ratio)) - 1, 0));
        return format_count((uint64_t)(round(ratio / unit) * unit));
    }
    pg_label label;
    snprintf(label.chars, sizeof label.chars,
             ratio < 2    ? "%.2f"
             : ratio < 10 ? "%.1f"
                          : "%.1e",
             ratio);
    return label;
}

static int by_time(const void *left, const void *right)
{
    const measurement *a = left, *b = right;
    const int order = (a->mean_seconds > b->mean_seconds) - (a->mean_seconds < b->mean_seconds);
    return order != 0 ? order : strcmp(a->label, b->label);
}

void measurements_rank(measurement *measurements, size_t count, bool slowest_first, ranking *out)
{
    qsort(measurements, count, sizeof *measurements, by_time);
    out->first = &measurements[slowest_first ? count - 1 : 0];
    text_add_item(&out->tied, out->first->label);
    for (size_t place = 1; place < count; place++) {
        const measurement *other = slowest_first ? out->first - place : out->first + place;
        const time_ratio found =
            slowest_first ? time_ratio_of(other, out->first) : time_ratio_of(out->first, other);
        out->timed_once |= found.timed_once;
        if (!found.is_clear)
            text_add_item(&out->tied, other->label);
        if (place == 1 || (!found.is_clear && out->between.is_clear)) {
            out->second = other;
            out->between = found;
        }
    }
}
