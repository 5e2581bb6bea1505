#include "fuzz/command/campaign.h"

#include <string.h>

#include "fuzz/command/fuzzer.h"
#include "process/temporary.h"
#include "subject/error_line.h"
#include "support/clock.h"
#include "support/progress.h"

typedef struct fuzzer_process {
    watched_child *running; /* NULL once it has been finished */
    process_result ending;  /* its stderr is libFuzzer's log, which matters only if that fails */
} fuzzer_process;

typedef struct campaign {
    const campaign_settings *settings;
    campaign_state *state;
    text engine_folder;
    text kept_folder;
    text sample_folder;
    double started_at;
    unsigned count;
    fuzzer_process *fuzzers;
} campaign;

static pg_status start_fuzzers(campaign *c, pg_error *error)
{
    for (unsigned i = 0; i < c->count; i++) {
        fuzzer_plan plan = {
            c->settings,           c->state, i, c->engine_folder.bytes, c->kept_folder.bytes,
            c->sample_folder.bytes};
        const process_request request = {
            .private_directory = true, .function = fuzzer_main, .user = &plan};
        PG_TRY(process_start(&request, &c->fuzzers[i].ending, &c->fuzzers[i].running, error));
    }
    return PG_OK;
}

static void show_progress(const campaign *c)
{
    const uint64_t edges = c->state->totals.edges;
    const double elapsed = clock_now() - c->started_at;
    progress_phase("fuzzing, %s edge%s", format_count(edges).chars, plural(edges));
    progress_count(c->state->totals.runs, "runs",
                   elapsed < c->settings->seconds ? elapsed / c->settings->seconds : 1);
}

/* Waits for one fuzzer. The others go on meanwhile, and need no attention. */
static pg_status wait_for(const campaign *c, fuzzer_process *one, pg_error *error)
{
    while (!c->state->ended && process_wait(one->running))
        show_progress(c);
    const pg_status status = process_finish(&one->running, error);
    if (status != PG_OK || c->state->ended || process_succeeded(&one->ending))
        return status;
    CLEANUP(text_free) text why = {0};
    process_describe(&one->ending, &why);
    text_add(&why, "; libFuzzer's log ends with: ");
    error_line_add_last(&one->ending.stderr_text, &why);
    return PG_FAIL(error, PG_SYSTEM, "a fuzzing process %s", why.bytes);
}

static pg_status conduct(campaign *c, pg_error *error)
{
    PG_TRY(temporary_directory_create(&c->engine_folder, error));
    PG_TRY(temporary_directory_create(&c->kept_folder, error));
    PG_TRY(temporary_directory_create(&c->sample_folder, error));
    PG_TRY(start_fuzzers(c, error));
    for (unsigned i = 0; i < c->count; i++)
        PG_TRY(wait_for(c, &c->fuzzers[i], error));
    return c->state->ended ? pg_error_copy(error, &c->state->error) : PG_OK;
}

/* A fuzzer that was ended in the middle of saving has left a file of another name. */
static void collect_inputs(const campaign *c, const text *folder, corpus *inputs)
{
    inputs->raw = c->settings->raw;
    if (folder->size > 0)
        corpus_read(inputs, &c->settings->domain, folder->bytes, "*.in", NULL);
}

pg_status campaign_run(const campaign_settings *settings, campaign_result *result, pg_error *error)
{
    campaign c = {settings, allocate_shared(sizeof *c.state), .started_at = clock_now()};
    c.count = settings->seconds > 0 ? settings->fuzzers : 1;
    c.fuzzers = allocate(c.count, sizeof *c.fuzzers);
    const pg_status status = conduct(&c, error);
    progress_end();
    for (unsigned i = 0; i < c.count; i++) {
        process_finish(&c.fuzzers[i].running, NULL);
        process_result_free(&c.fuzzers[i].ending);
    }
    memcpy(&result->totals, &c.state->totals, sizeof result->totals);
    result->seconds = clock_now() - c.started_at;
    if (c.state->ended && c.state->error.status == PG_OK)
        shared_failure_take(&c.state->failure, &result->failed);
    collect_inputs(&c, &c.kept_folder, &result->kept);
    if (settings->keeps_sample)
        collect_inputs(&c, &c.sample_folder, &result->sample);
    free(c.fuzzers);
    free_shared(c.state, sizeof *c.state);
    text_free(&c.engine_folder);
    text_free(&c.kept_folder);
    text_free(&c.sample_folder);
    return status;
}
