#include "compare/comparison.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The chance that noise alone puts some benchmark's interval above zero. */
#define FALSE_ALARM_RATE 0.05

/* "Same" promises that the change is below this many thresholds. */
#define NOISE_PER_THRESHOLD 2

const char *const side_names[SIDES] = {"old", "new"};

pg_status comparison_reserve(comparison *result, size_t capacity, pg_error *error)
{
    result->rows = calloc(capacity + 1, sizeof *result->rows);
    return result->rows ? PG_OK : PG_FAIL_MEMORY(error);
}

row *comparison_add(comparison *result, const char *name)
{
    row *added = &result->rows[result->count++];
    *added = (row){.values = {NAN, NAN}, .change = NAN, .low = NAN, .high = NAN};
    text_add(&added->name, name);
    return added;
}

void comparison_note(comparison *result, const char *note)
{
    text_add_item(&result->notes, note);
}

void comparison_free(comparison *result)
{
    for (size_t i = 0; i < result->count; i++) {
        text_free(&result->rows[i].name);
        text_free(&result->rows[i].detail);
    }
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
        if (!before || !after || is_same(before, after))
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

void row_fail(row *one, int side, const char *why)
{
    text detail = {0};
    text_format(&detail, "on the %s side: %s", side_names[side], why);
    row_refuse(one, side == NEW ? ROW_FAILED : ROW_INVALID, text_string(&detail));
    text_free(&detail);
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

/* Not through parse_list(), which cuts its items shorter than the names of some benchmarks. */
static bool is_allowed(const comparison *result, const row *one)
{
    text patterns = {0};
    text_add(&patterns, result->allowed ? result->allowed : "");
    bool found = false;
    for (char *rest = patterns.bytes; rest && !found;)
        found = fnmatch(strsep(&rest, ","), text_string(&one->name), 0) == 0;
    text_free(&patterns);
    return found;
}

static double percent_of(double log_ratio)
{
    return 100 * expm1(log_ratio);
}

/* Sets the change, its interval and the status. `tail` is the chance past each end of the interval.
 */
static void row_judge(row *one, const comparison *result, double tail)
{
    const estimate *ratio = &one->log_ratio;
    double margin = ratio->standard_error;
    if (margin > 0)
        margin *= t_quantile(tail, ratio->freedom);
    one->change = percent_of(ratio->value);
    one->low = percent_of(ratio->value - margin);
    one->high = percent_of(ratio->value + margin);

    const double threshold = result->threshold;
    if (isnan(margin))
        one->status = ROW_TOO_FEW;
    else if (result->confounded)
        one->status = ROW_NOT_COMPARABLE;
    else if (one->low > 0 && one->change > threshold)
        one->status = is_allowed(result, one) ? ROW_ALLOWED : ROW_SLOWER;
    else if (one->high < 0 && one->change < -threshold)
        one->status = ROW_FASTER;
    else if (one->change > threshold || one->high > NOISE_PER_THRESHOLD * threshold)
        one->status = ROW_NOISY;
    else
        one->status = ROW_SAME;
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
        text lists = {0};
        list_names(result, ROW_REMOVED, &lists);
        text_add(&lists, "\n  only new: ");
        list_names(result, ROW_ADDED, &lists);
        pg_error_set(error, PG_BAD_INPUT, 0, "no benchmark in common\n  only old: %s",
                     text_string(&lists));
        text_free(&lists);
        return PG_BAD_INPUT;
    }
    for (row *one = result->rows; one < result->rows + result->count; one++) {
        if (one->status == ROW_MEASURED)
            row_judge(one, result, FALSE_ALARM_RATE / (double)common);
        PG_TRY(text_status(&one->name, error));
    }
    return text_status(&result->notes, error);
}

static row_status gravest(const comparison *result)
{
    row_status status = ROW_SAME;
    for (size_t i = 0; i < result->count; i++)
        if (result->rows[i].status > status)
            status = result->rows[i].status;
    return status;
}

exit_code comparison_exit_code(const comparison *result)
{
    const row_status status = gravest(result);
    return status >= ROW_SLOWER ? EXIT_FINDING : status >= ROW_NOISY ? EXIT_NO_VERDICT : EXIT_PASS;
}

const char *comparison_verdict(const comparison *result)
{
    switch (gravest(result)) {
    case ROW_ANSWERS_DIFFER:
        return "wrong-answer";
    case ROW_FAILED:
        return "crash";
    case ROW_SLOWER:
        return "regression";
    default:
        return comparison_exit_code(result) == EXIT_PASS ? "pass" : "incomplete";
    }
}
