#include "compare/comparison.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The chance that noise alone puts some benchmark's interval above zero. */
#define FALSE_ALARM_RATE 0.05

/* The chance that the true change in a row of solutions is above its interval. */
#define MISS_RATE 0.025

/* "Same" promises that the change is below this many thresholds. */
#define NOISE_PER_THRESHOLD 2

const char *const side_names[SIDES] = {"old", "new"};

comparison comparison_like(const comparison *model, const char *old_side, const char *new_side)
{
    return (comparison){
        model->method,  {old_side, new_side}, model->threshold, model->memory_threshold,
        model->allowed, model->solution,      model->ci,        .profile = model->profile};
}

void comparison_name_side(comparison *result, int side, const char *name)
{
    text_add(&result->commit_names[side], name);
    result->sides[side] = result->commit_names[side].bytes;
}

void comparison_reserve(comparison *result, size_t capacity)
{
    result->rows = allocate(capacity, sizeof *result->rows);
}

row *comparison_add(comparison *result, const char *name)
{
    row *added = &result->rows[result->count++];
    *added =
        (row){.values = {NAN, NAN}, .change = NAN, .low = NAN, .high = NAN, .memory = {NAN, NAN}};
    text_add(&added->name, name);
    return added;
}

void comparison_note(comparison *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&result->notes, format, arguments);
    va_end(arguments);
    text_add_item(&result->notes, "");
}

void row_free(row *one)
{
    text_free(&one->name);
    text_free(&one->detail);
    text_free(&one->file);
    text_free(&one->replay);
}

void comparison_free(comparison *result)
{
    for (size_t i = 0; i < result->count; i++)
        row_free(&result->rows[i]);
    for (size_t i = 0; i < result->commit_count; i++) {
        text_free(&result->commits[i].commit);
        text_free(&result->commits[i].subject);
        row_free(&result->commits[i].row);
    }
    for (int side = OLD; side < SIDES; side++)
        text_free(&result->commit_names[side]);
    free(result->commits);
    free(result->rows);
    text_free(&result->notes);
}

/* ---- Contexts ----------------------------------------------------------------------------- */

static void add_value(text *out, const json_t *value)
{
    if (json_is_string(value))
        text_format(out, "'%s'", json_string_value(value));
    else
        text_format(out, "%g", json_number_value(value));
}

/* Like json_equal(), but 2 is 2.0, as other tools may rewrite it. */
static bool is_same(const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    if (json_array_size(a) > 0 && json_array_size(a) == json_array_size(b)) {
        for (size_t i = 0; i < json_array_size(a); i++)
            if (!is_same(json_array_get(a, i), json_array_get(b, i)))
                return false;
        return true;
    }
    if (json_is_object(a) && json_is_object(b)) /* a cache, whose size is what matters */
        return is_same(json_object_get(a, "size"), json_object_get(b, "size"));
    return a == b || json_equal(a, b);
}

/* Release 0.2.0 stored "unknown" for the compiler and the flags of a plug-in. */
static bool is_known(const json_t *value)
{
    return json_is_string(value) ? strcmp(json_string_value(value), "unknown") != 0
                                 : value && !json_is_null(value);
}

void comparison_note_contexts(comparison *result, const json_t *const contexts[SIDES], bool builds)
{
    const struct {
        const char *key;
        const char *name;
        bool confounds;
    } facts[] = {
        {"cpu", "CPU", true},
        {"num_cpus", "number of CPUs", true},
        {"caches", "CPU's caches", true},
        {"compiler", "compiler", true},
        {"flags", "compiler flags", !builds},
        {"isa", "instruction set", !builds},
        {"mhz_per_cpu", "CPU's clock in MHz", false},
        {"host_name", "host", false},
        {"library_version", "version of Google Benchmark", false},
        {"library_build_type", "build of Google Benchmark", false},
    };
    for (size_t i = 0; i < PG_COUNT(facts); i++) {
        const json_t *before = json_object_get(contexts[OLD], facts[i].key);
        const json_t *after = json_object_get(contexts[NEW], facts[i].key);
        if (!is_known(before) || !is_known(after) || is_same(before, after))
            continue;
        result->confounded |= facts[i].confounds;
        text_format(&result->notes, "The sides differ in the %s", facts[i].name);
        if (!json_is_array(before)) {
            text_add(&result->notes, ": ");
            add_value(&result->notes, before);
            text_add(&result->notes, " against ");
            add_value(&result->notes, after);
        }
        comparison_note(result, ". That can change times by itself.");
    }
}

/* ---- Judging ------------------------------------------------------------------------------ */

void row_refuse(row *one, row_status status, const char *detail)
{
    if (status <= one->status)
        return;
    one->status = status;
    text_clear(&one->detail);
    text_add(&one->detail, detail);
}

void row_refuse_side(row *one, int side, row_status status, const char *why)
{
    CLEANUP(text_free) text detail = {0};
    text_format(&detail, "on the %s side: %s", side_names[side], why);
    row_refuse(one, status, text_string(&detail));
}

void row_fail(row *one, int side, const char *why)
{
    row_refuse_side(one, side, side == NEW ? ROW_FAILED : ROW_NO_BASE, why);
}

void row_set_memory(row *one, const moments logs[SIDES])
{
    if (logs[OLD].count == 0 || logs[NEW].count == 0)
        return;
    for (int side = OLD; side < SIDES; side++)
        one->memory[side] = round(exp(logs[side].mean));
    one->memory_log_ratio = estimate_difference(&logs[OLD], &logs[NEW]);
}

void row_check_count(row *one, instruction_count count)
{
    if (count.partial)
        row_refuse(one, ROW_INVALID,
                   "a side starts another program or process, which callgrind miscounts; name the "
                   "program itself rather than a wrapper, or compare times");
    if (count.instructions == 0)
        row_refuse(one, ROW_INVALID, "callgrind counted nothing; is a program stripped?");
}

void row_set_counts(row *one, const instruction_count counts[SIDES], size_t cases)
{
    one->quantity = QUANTITY_INSTRUCTIONS;
    for (int side = OLD; side < SIDES && one->status == ROW_MEASURED; side++)
        row_check_count(one, counts[side]);
    if (one->status != ROW_MEASURED)
        return;
    for (int side = OLD; side < SIDES; side++)
        one->values[side] = (double)counts[side].instructions / (double)cases;
    one->samples = 1;
    one->log_ratio = (estimate){log(one->values[NEW] / one->values[OLD])};
}

bool row_status_is_regression(row_status status)
{
    return status == ROW_SLOWER || status == ROW_MORE_MEMORY;
}

bool row_is_regression(const row *one)
{
    return row_status_is_regression(one->status);
}

bool row_is_broken(const row *one)
{
    return one->status >= ROW_FAILED;
}

bool row_lacks_verdict(const row *one)
{
    return one->status == ROW_ADDED || (one->status >= ROW_SKIPPED && one->status <= ROW_INVALID);
}

bool status_is_excused(const comparison *result, row_status status)
{
    return result->ci && status >= ROW_NOISY && status <= ROW_NO_BASE;
}

static bool is_on_both_sides(const row *one)
{
    return one->status != ROW_ADDED && one->status != ROW_REMOVED;
}

static size_t count_common(const comparison *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += is_on_both_sides(&result->rows[i]);
    return count;
}

/* A pattern may name the benchmark or the solution: as it was given, by its path or by its name. */
bool row_is_allowed(const comparison *result, const row *one)
{
    const char *path = result->solution ? result->solution : "";
    const char *const names[] = {text_string(&one->name), result->sides[NEW], path, basename(path)};
    const size_t count = result->solution ? PG_COUNT(names) : 1;
    CLEANUP(text_free) text patterns = {0};
    text_add(&patterns, result->allowed ? result->allowed : "");
    for (char *rest = patterns.bytes; rest;) {
        const char *pattern = strsep(&rest, ",");
        for (size_t i = 0; pattern[0] && i < count; i++)
            if (strcmp(pattern, names[i]) == 0 || fnmatch(pattern, names[i], 0) == 0)
                return true;
    }
    return false;
}

static double percent_of(double log_ratio)
{
    return 100 * expm1(log_ratio);
}

/* Half the width of the interval, each end of which is passed with the chance `tail`. */
static double margin_of(const estimate *ratio, double tail)
{
    const double error = ratio->standard_error;
    return error > 0 ? error * t_quantile(tail, ratio->freedom) : error;
}

static row_status judge_time(row *one, const comparison *result, double tail)
{
    const estimate *ratio = &one->log_ratio;
    const double margin = margin_of(ratio, tail);
    one->change = percent_of(ratio->value);
    one->low = percent_of(ratio->value - margin);
    /*
     * False alarms add up over rows and looks, so `tail` is small. A regression can hide only in
     * its own row, so the upper end needs no such care, and rows that are sampled until they are
     * clear end much sooner without it.
     */
    one->high = percent_of(ratio->value + (one->looks > 0 ? margin_of(ratio, MISS_RATE) : margin));

    const double threshold = fmax(result->threshold, one->least_threshold);
    if (isnan(margin))
        return ROW_TOO_FEW;
    if (result->confounded)
        return ROW_NOT_COMPARABLE;
    if (one->low > 0 && one->change > threshold)
        return row_is_allowed(result, one) ? ROW_ALLOWED : ROW_SLOWER;
    if (ratio->value + margin < 0 && one->change < -threshold)
        return ROW_FASTER;
    if (one->change > threshold || one->high > NOISE_PER_THRESHOLD * threshold)
        return ROW_NOISY;
    return ROW_SAME;
}

/* A single figure for a side is taken to be exact. */
static row_status judge_memory(const row *one, const comparison *result, double tail)
{
    const estimate *ratio = &one->memory_log_ratio;
    if (result->memory_threshold == 0 || result->confounded ||
        percent_of(ratio->value) <= result->memory_threshold)
        return ROW_SAME;
    if (row_is_allowed(result, one))
        return ROW_ALLOWED;
    return margin_of(ratio, tail) >= ratio->value ? ROW_NOISY : ROW_MORE_MEMORY;
}

void row_judge(row *one, const comparison *result, size_t rows)
{
    const double tail =
        FALSE_ALARM_RATE / (double)(rows * (1 + result->others)) / fmax(1, one->looks);
    const row_status time = judge_time(one, result, tail);
    const row_status memory = judge_memory(one, result, tail);
    one->status = time > memory ? time : memory;
}

static void list_names(const comparison *result, row_status status, text *out)
{
    const size_t room = out->size + 160;
    size_t left_out = 0;
    const char *separator = "";
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        if (one->status != status)
            continue;
        if (out->size > room) {
            left_out++;
            continue;
        }
        text_add(out, separator);
        text_add_plain(out, text_string(&one->name));
        separator = ", ";
    }
    if (left_out > 0)
        text_format(out, " and %zu more", left_out);
    text_add(out, separator[0] ? "" : "none");
}

pg_status comparison_judge(comparison *result, pg_error *error)
{
    const size_t common = count_common(result);
    if (common == 0) {
        CLEANUP(text_free) text lists = {0};
        list_names(result, ROW_REMOVED, &lists);
        text_add(&lists, "\n  only new: ");
        list_names(result, ROW_ADDED, &lists);
        return PG_FAIL(error, PG_BAD_INPUT, "no benchmark in common\n  only old: %s", lists.bytes);
    }
    for (row *one = result->rows; one < result->rows + result->count; one++) {
        if (one->status == ROW_MEASURED)
            row_judge(one, result, common);
    }
    return PG_OK;
}

/* The most serious status; or no verdict, if all that the sides share was skipped. */
static row_status overall_status(const comparison *result)
{
    row_status status = ROW_SAME;
    bool any_compared = false;
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        any_compared |= is_on_both_sides(one) && one->status != ROW_SKIPPED;
        if (one->status > status)
            status = one->status;
    }
    return any_compared ? status : ROW_INVALID;
}

exit_code comparison_exit_code(const comparison *result)
{
    const row_status status = overall_status(result);
    return result->unbuilt             ? EXIT_USAGE
           : status >= ROW_MORE_MEMORY ? EXIT_FINDING
           : status >= ROW_NOISY       ? EXIT_NO_VERDICT
                                       : EXIT_PASS;
}

bool comparison_is_excused(const comparison *result)
{
    for (size_t i = 0; i < result->commit_count; i++)
        if (result->commits[i].row.status == ROW_SLOWER && overall_status(result) == ROW_NO_BASE)
            return false; /* a broken start does not hide what came after it */
    return !result->unbuilt && status_is_excused(result, overall_status(result));
}

const char *comparison_verdict(const comparison *result)
{
    if (result->unbuilt)
        return "build-error";
    switch (overall_status(result)) {
    case ROW_ANSWERS_DIFFER:
        return "wrong-answer";
    case ROW_FAILED:
        return "crash";
    case ROW_SLOWER:
    case ROW_MORE_MEMORY:
        return "regression";
    default:
        return comparison_exit_code(result) == EXIT_PASS ? "pass" : "incomplete";
    }
}
