#include "compare/paired.h"

#include <math.h>

void paired_add(paired *samples, double old_seconds, double log_ratio, row *one)
{
    moments_add(&samples->old_logs, log(old_seconds));
    moments_add(&samples->log_ratios, log_ratio);
    one->samples = samples->log_ratios.count;
    one->log_ratio = estimate_mean(&samples->log_ratios);
    one->values[OLD] = exp(samples->old_logs.mean);
    one->values[NEW] = exp(samples->old_logs.mean + samples->log_ratios.mean);
}

void paired_add_memory(paired *samples, int side, uint64_t bytes, row *one)
{
    if (bytes == 0)
        return;
    moments_add(&samples->memory_logs[side], log((double)bytes));
    row_set_memory(one, samples->memory_logs);
}

static pg_status run_and_judge(const sampler *source, comparison *result, pg_error *error)
{
    PG_TRY(source->run(source->user, error));
    for (size_t i = 0; i < result->count; i++) {
        const paired *samples = &source->samples[i];
        const size_t kept = samples->log_ratios.count;
        if (result->rows[i].status == ROW_MEASURED &&
            samples->discarded > (kept < 2 ? 0 : kept)) /* one sample gives no interval */
            row_refuse(
                &result->rows[i], ROW_BUSY,
                "neither side got its threads to run at the same time; is the machine busy?");
    }
    return comparison_judge(result, error);
}

static pg_status run_and_extend(const sampler *source, comparison *result, bool confirming,
                                pg_error *error)
{
    PG_TRY(run_and_judge(source, result, error));
    if (!source->extends)
        return PG_OK;
    for (size_t i = 0; i < result->count; i++)
        if (result->rows[i].status == ROW_NOISY && source->samples[i].confirming == confirming)
            result->rows[i].status = ROW_MEASURED;
    return run_and_judge(source, result, error);
}

static pg_status confirm_regressions(const sampler *source, comparison *result, pg_error *error)
{
    for (size_t i = 0; i < result->count; i++) {
        row *one = &result->rows[i];
        if (!row_is_regression(one))
            continue;
        const bool slower = one->status == ROW_SLOWER;
        const double change = slower ? one->change : 100 * expm1(one->memory_log_ratio.value);
        text_format(&one->detail, "measured twice; the first run gave %s%s",
                    format_change(change).chars, slower ? "" : " in memory");
        one->status = ROW_MEASURED;
        source->samples[i] = (paired){.confirming = true};
    }
    PG_TRY(run_and_extend(source, result, true, error));
    for (size_t i = 0; i < result->count; i++)
        if (source->samples[i].confirming && result->rows[i].status < ROW_UNCONFIRMED)
            result->rows[i].status = ROW_UNCONFIRMED;
    return PG_OK;
}

pg_status paired_measure(const sampler *source, comparison *result, pg_error *error)
{
    PG_TRY(run_and_extend(source, result, false, error));
    return source->confirms ? confirm_regressions(source, result, error) : PG_OK;
}
