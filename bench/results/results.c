#include "results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/name.h"
#include "support/messages.h"

bool results_were_timed_differently(const results *a, const results *b)
{
    const char *first = member_string(a->context, "permgame_version");
    const char *second = member_string(b->context, "permgame_version");
    return first[0] && second[0] &&
           (strverscmp(first, "0.3") < 0) != (strverscmp(second, "0.3") < 0);
}

bool is_time(double seconds)
{
    return isfinite(seconds) && seconds > 0;
}

static pg_status read_unit(const json_t *row, double *seconds, pg_error *error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1e-9}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    const char *name = member_string(row, "time_unit");
    for (size_t i = 0; i < PG_COUNT(units); i++) {
        *seconds = units[i].seconds;
        if (strcmp(name, units[i].name) == 0)
            return PG_OK;
    }
    return PG_FAIL(error, PG_BAD_INPUT, "expected a \"time_unit\" of ns, us, ms or s");
}

static pg_status read_sample(const json_t *row, sample *out, pg_error *error)
{
    double unit;
    PG_TRY(read_unit(row, &unit, error));
    *out = (sample){{
                        [METRIC_CPU] = member_number(row, "cpu_time") * unit,
                        [METRIC_REAL] = member_number(row, "real_time") * unit,
                        [METRIC_ITEMS] = 1 / member_number(row, "items_per_second"),
                        [METRIC_BYTES] = 1 / member_number(row, "bytes_per_second"),
                    },
                    member_number(row, "iterations")};
    return PG_OK;
}

/* A copy of a row's string, so that the caller may free the rows. */
static const char *keep_string(const results *all, const json_t *row, const char *key)
{
    json_t *copy = string_of(member_string(row, key));
    json_array_append_new(all->strings, copy);
    return json_string_value(copy);
}

static series start_series(const char *name, const char *label, const json_t *row)
{
    const char *threads = strstr(name, "/threads:"); /* old files say it nowhere else */
    const bool threaded = member_number(row, "threads") > 1 ||
                          (threads && strtol(strchr(threads, ':') + 1, NULL, 10) > 1);
    const bool real = strstr(name, "/real_time") || strstr(name, "/manual_time");
    series one = {name,
                  name,
                  label,
                  .threaded = threaded,
                  .clock = real || threaded ? METRIC_REAL : METRIC_CPU,
                  .rate_clock = real ? METRIC_REAL : METRIC_CPU,
                  .memory = member_number(row, "memory"),
                  .aggregate = {{NAN, NAN, NAN, NAN, NAN}, NAN}};
    if (isnan(one.memory))
        one.memory = member_number(row, "max_bytes_used");
    one.preferred = one.clock;
    if (json_object_get(row, "items_per_second"))
        one.preferred = METRIC_ITEMS;
    else if (json_object_get(row, "bytes_per_second"))
        one.preferred = METRIC_BYTES;
    return one;
}

static pg_status add_sample(const results *all, series *one, const json_t *row, pg_error *error)
{
    if (member_is_true(row, "error_occurred"))
        one->error = keep_string(all, row, "error_message");
    if (member_is_true(row, "skipped"))
        one->skipped = keep_string(all, row, "skip_message");
    one->samples = room_for_another(one->samples, one->count, sizeof *one->samples);
    PG_TRY(read_sample(row, &one->samples[one->count], error));
    one->count++;
    return PG_OK;
}

/* ---- Grouping rows by benchmark ----------------------------------------------------------- */

typedef enum row_role {
    ROLE_SAMPLE,
    ROLE_CENTRE, /* a mean or a median */
    ROLE_NONE,   /* any other statistic */
} row_role;

typedef struct row_key {
    row_role role;
    const char *name; /* of its benchmark: the first `length` bytes */
    size_t length;
    json_int_t family; /* these two tell apart benchmarks that share a name */
    json_int_t instance;
    size_t position; /* in the file */
    size_t first;    /* the position of the benchmark's first row */
    size_t ordinal;  /* among the benchmarks of this name, from 1 */
} row_key;

/* Up to version 1.4, only the end of its name shows that a row is a statistic. */
static void find_role_by_name(row_key *key)
{
    static const struct {
        const char *ending;
        row_role role;
    } endings[] = {{"_mean", ROLE_CENTRE},
                   {"_median", ROLE_CENTRE},
                   {"_stddev", ROLE_NONE},
                   {"_BigO", ROLE_NONE},
                   {"_RMS", ROLE_NONE}};
    const char *ending = strrchr(key->name + 1, '_');
    for (size_t i = 0; ending && i < PG_COUNT(endings); i++) {
        if (strcmp(ending, endings[i].ending) == 0) {
            key->role = endings[i].role;
            key->length = (size_t)(ending - key->name);
        }
    }
}

static pg_status read_key(const json_t *row, size_t position, row_key *key, pg_error *error)
{
    const char *name = member_string(row, "run_name");
    if (!name[0])
        name = member_string(row, "name");
    if (!name[0])
        return PG_FAIL(error, PG_BAD_INPUT, "benchmarks[%zu]: expected an object with a \"name\"",
                       position);
    *key = (row_key){ROLE_SAMPLE,
                     name,
                     strlen(name),
                     json_integer_value(json_object_get(row, "family_index")),
                     json_integer_value(json_object_get(row, "per_family_instance_index")),
                     position};
    const char *type = member_string(row, "run_type");
    const char *statistic = member_string(row, "aggregate_name");
    if (!type[0])
        find_role_by_name(key);
    else if (strcmp(type, "aggregate") == 0)
        key->role = strcmp(statistic, "mean") == 0 || strcmp(statistic, "median") == 0 ? ROLE_CENTRE
                                                                                       : ROLE_NONE;
    return PG_OK;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int order_names(const row_key *a, const row_key *b)
{
    return a->length != b->length ? ORDER(a->length, b->length)
                                  : memcmp(a->name, b->name, a->length);
}

static int order_benchmarks(const row_key *a, const row_key *b)
{
    const int order = order_names(a, b);
    if (order != 0)
        return order;
    return a->family != b->family ? ORDER(a->family, b->family) : ORDER(a->instance, b->instance);
}

static int by_benchmark(const void *left, const void *right)
{
    const row_key *a = left, *b = right;
    const int order = order_benchmarks(a, b);
    return order != 0 ? order : ORDER(a->position, b->position);
}

static int by_first_row(const void *left, const void *right)
{
    const row_key *a = left, *b = right;
    return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->position, b->position);
}

/* Brings the rows of each benchmark together, and keeps the benchmarks in the order of the file. */
static void group_keys(row_key *keys, size_t count)
{
    qsort(keys, count, sizeof *keys, by_benchmark);
    for (size_t i = 0; i < count; i++) {
        const bool same_name = i > 0 && order_names(&keys[i - 1], &keys[i]) == 0;
        const bool same = same_name && order_benchmarks(&keys[i - 1], &keys[i]) == 0;
        keys[i].first = same ? keys[i - 1].first : keys[i].position;
        keys[i].ordinal = same_name ? keys[i - 1].ordinal + !same : 1;
    }
    qsort(keys, count, sizeof *keys, by_first_row);
}

/*
 * A solution's cases have no hash. Before there were rounds they came in long files, which give
 * other times, so the label tells the two ways apart.
 */
static const char *label_of(const results *all, const char *name, const json_t *row)
{
    name_parts parts;
    if (!json_object_get(all->context, RESULTS_FORMAT_KEY) || !name_parse(name, &parts) ||
        !strstr(name, "/manual_time"))
        return keep_string(all, row, "label");
    return json_object_get(all->document, RESULTS_ROUNDS) ? LABEL_INPUT "rounds" LABEL_ANSWERS
                                                          : LABEL_INPUT "long" LABEL_ANSWERS;
}

static void add_series(results *all, const row_key *key, const json_t *row)
{
    CLEANUP(text_free) text name = {0};
    text_add_bytes(&name, key->name, key->length);
    if (key->ordinal > 1)
        text_format(&name, " #%zu", key->ordinal);
    while (results_find(all, name.bytes))
        text_format(&name, " #%zu", key->position + 1);
    json_object_set_new(all->places, name.bytes, json_integer((json_int_t)all->count));
    all->series[all->count++] =
        start_series(json_object_iter_key(json_object_iter_at(all->places, name.bytes)),
                     label_of(all, name.bytes, row), row);
}

static pg_status add_rows(results *all, const json_t *rows, pg_error *error)
{
    CLEANUP(free_pointer) row_key *keys = allocate(json_array_size(rows), sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        PG_TRY(read_key(json_array_get(rows, i), i, &keys[count], error));
        count += keys[count].role != ROLE_NONE;
    }
    group_keys(keys, count);
    for (const row_key *key = keys; key < keys + count; key++) {
        const json_t *row = json_array_get(rows, key->position);
        if (key->position == key->first)
            add_series(all, key, row);
        series *one = &all->series[all->count - 1];
        const pg_status status = key->role == ROLE_SAMPLE
                                     ? add_sample(all, one, row, error)
                                     : read_sample(row, &one->aggregate, error);
        if (status != PG_OK) {
            pg_error_prefix(error, "benchmarks[%zu]: ", key->position);
            return status;
        }
    }
    return PG_OK;
}

/* ---- Files -------------------------------------------------------------------------------- */

pg_status results_read(json_t *stored, results *out, pg_error *error)
{
    *out = (results){json_incref(stored), json_object_get(stored, "context")};
    const json_t *rows = json_object_get(stored, "benchmarks");
    if (!json_is_array(rows) || json_object_get(stored, "command"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected Google Benchmark's results: a \"context\" and an array of "
                       "\"benchmarks\"");
    const char *format = member_string(out->context, RESULTS_FORMAT_KEY);
    if (format[0] && strcmp(format, RESULTS_FORMAT) != 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a \"" RESULTS_FORMAT_KEY "\" of " RESULTS_FORMAT
                       "; a later release wrote this file");

    out->series = allocate(json_array_size(rows) + 1, sizeof *out->series);
    out->places = json_object();
    out->renamed = json_object();
    out->strings = json_array();
    return add_rows(out, rows, error);
}

pg_status results_load(const char *path, results *out, pg_error *error)
{
    *out = (results){0};
    json_auto_t *stored = NULL;
    PG_TRY(load_json(path, &stored, error));
    const pg_status status = results_read(stored, out, error);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}

void results_free(results *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->series[i].samples);
    free(all->series);
    json_decref(all->places);
    json_decref(all->renamed);
    json_decref(all->strings);
    json_decref(all->document);
    *all = (results){0};
}

const series *results_find(const results *all, const char *name)
{
    const json_t *place = json_object_get(all->places, name);
    return place ? &all->series[json_integer_value(place)] : NULL;
}

double series_seconds(const series *one, metric wanted)
{
    if (one->error || one->skipped)
        return NAN;
    const sample *samples = one->count ? one->samples : &one->aggregate;
    const size_t count = one->count ? one->count : 1;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        /* A rate that was computed from an invalid time is invalid too. */
        const double *seconds = samples[i].seconds;
        if (!is_time(seconds[wanted]) || (wanted >= METRIC_ITEMS && !is_time(seconds[one->clock])))
            return NAN;
        sum += log(seconds[wanted]);
    }
    return exp(sum / (double)count);
}

chart_point series_point(const series *one)
{
    const double mean = series_seconds(one, one->clock);
    if (!is_drawable(mean))
        return (chart_point){0};
    chart_point point = {mean, mean, mean};
    for (size_t i = 0; i < one->count; i++) {
        point.low = fmin(point.low, one->samples[i].seconds[one->clock]);
        point.high = fmax(point.high, one->samples[i].seconds[one->clock]);
    }
    return point;
}
