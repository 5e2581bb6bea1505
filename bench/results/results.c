#include "results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/messages.h"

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
    }};
    return PG_OK;
}

static series start_series(const char *name, const json_t *row)
{
    const bool threaded = member_number(row, "threads") > 1;
    const bool real = threaded || strstr(name, "/real_time") || strstr(name, "/manual_time");
    series one = {name,
                  member_string(row, "label"),
                  .threaded = threaded,
                  .clock = real ? METRIC_REAL : METRIC_CPU,
                  .memory = member_number(row, "memory"),
                  .aggregate = {{NAN, NAN, NAN, NAN, NAN}}};
    one.preferred = one.clock;
    if (json_object_get(row, "items_per_second"))
        one.preferred = METRIC_ITEMS;
    else if (json_object_get(row, "bytes_per_second"))
        one.preferred = METRIC_BYTES;
    return one;
}

static pg_status add_sample(series *one, const json_t *row, pg_error *error)
{
    if (json_is_true(json_object_get(row, "error_occurred")))
        one->error = member_string(row, "error_message");
    if (json_is_true(json_object_get(row, "skipped")))
        one->skipped = member_string(row, "skip_message");
    if ((one->count & (one->count - 1)) == 0) { /* full at every power of two */
        sample *grown = reallocarray(one->samples, 2 * one->count + 1, sizeof *grown);
        if (!grown)
            return PG_FAIL_MEMORY(error);
        one->samples = grown;
    }
    PG_TRY(read_sample(row, &one->samples[one->count], error));
    one->count++;
    return PG_OK;
}

static pg_status add_row(results *all, const json_t *row, pg_error *error)
{
    const char *name = member_string(row, "run_name");
    if (!name[0])
        name = member_string(row, "name");
    if (!name[0])
        return PG_FAIL(error, PG_BAD_INPUT, "expected an object with a \"name\"");
    const bool aggregate = strcmp(member_string(row, "run_type"), "aggregate") == 0;
    const char *statistic = member_string(row, "aggregate_name");
    if (aggregate && strcmp(statistic, "mean") != 0 && strcmp(statistic, "median") != 0)
        return PG_OK;

    if (!results_find(all, name)) {
        if (json_object_set_new(all->places, name, json_integer((json_int_t)all->count)) != 0)
            return PG_FAIL_MEMORY(error);
        all->series[all->count++] = start_series(name, row);
    }
    series *one = &all->series[json_integer_value(json_object_get(all->places, name))];
    return aggregate ? read_sample(row, &one->aggregate, error) : add_sample(one, row, error);
}

pg_status results_read(json_t *document, results *out, pg_error *error)
{
    *out = (results){json_incref(document), json_object_get(document, "context")};
    const json_t *rows = json_object_get(document, "benchmarks");
    if (!json_is_array(rows) || json_object_get(document, "command"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected Google Benchmark's results: a \"context\" and an array of "
                       "\"benchmarks\"");
    const char *format = member_string(out->context, RESULTS_FORMAT_KEY);
    if (format[0] && strcmp(format, RESULTS_FORMAT) != 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a \"" RESULTS_FORMAT_KEY "\" of " RESULTS_FORMAT
                       "; a later release wrote this file");

    out->series = calloc(json_array_size(rows) + 1, sizeof *out->series);
    out->places = json_object();
    pg_status status = PG_OK;
    if (!out->series || !out->places)
        status = PG_FAIL_MEMORY(error);
    for (size_t i = 0; status == PG_OK && i < json_array_size(rows); i++) {
        status = add_row(out, json_array_get(rows, i), error);
        if (status != PG_OK)
            pg_error_prefix(error, "benchmarks[%zu]: ", i);
    }
    return status;
}

pg_status results_parse(const void *bytes, size_t size, results *out, pg_error *error)
{
    *out = (results){0};
    json_t *document;
    PG_TRY(document_parse(bytes, size, &document, error));
    const pg_status status = results_read(document, out, error);
    json_decref(document);
    return status;
}

pg_status results_load(const char *path, results *out, pg_error *error)
{
    *out = (results){0};
    json_t *document;
    PG_TRY(document_load(path, &document, error));
    const pg_status status = results_read(document, out, error);
    json_decref(document);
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
        /* A rate is worth no more than the time that it was made from. */
        const double *seconds = samples[i].seconds;
        if (!is_time(seconds[wanted]) || (wanted >= METRIC_ITEMS && !is_time(seconds[one->clock])))
            return NAN;
        sum += log(seconds[wanted]);
    }
    return exp(sum / (double)count);
}
