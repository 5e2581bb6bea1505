#include "fuzz/command/campaign.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pool/pool.h"
#include "process/child.h"
#include "process/temporary.h"
#include "subject/program.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"

#define WATCH_SECONDS 0.05

typedef struct campaign {
    const campaign_settings *settings;
    campaign_state *state;
    text corpus;
    int log; /* what libFuzzer prints, which matters only if it fails */
    double started_at;
    unsigned worker_count;
    child workers[PG_MAX_THREADS];
} campaign;

static pg_status add_to_corpus(const campaign *c, const games *input, pg_error *error)
{
    uint8_t bytes[sizeof *input];
    const size_t size = games_encode(input, bytes, sizeof bytes);
    text path = {0};
    text_format(&path, "%s/%zu-bytes", c->corpus.bytes, size);
    pg_status status = file_replace(path.bytes, &(text){(char *)bytes, size}, error);
    text_free(&path);
    return status;
}

/* A random case of each size, and one sequence: the largest of those, then the smallest. */
static pg_status start_corpus(campaign *c, pg_error *error)
{
    const games_domain *domain = &c->settings->domain;
    PG_TRY(temporary_directory_create(&c->corpus, error));
    games sequence = {.count = 2, .cases[1] = {2, {2, 1}}};
    for (unsigned n = domain->min_n; n <= domain->max_n; n++) {
        games one = {.count = 1};
        PG_TRY(pg_generate(NULL, &(pg_draw){NULL, n, c->settings->seed}, one.cases, error));
        PG_TRY(add_to_corpus(c, &one, error));
        sequence.cases[0] = one.cases[0];
    }
    return add_to_corpus(c, &sequence, error);
}

static pg_status start_workers(campaign *c, pg_error *error)
{
    const campaign_settings *settings = c->settings;
    const unsigned wanted = settings->seconds > 0 ? settings->workers : 1;
    for (; c->worker_count < wanted; c->worker_count++) {
        worker_plan work = {settings, c->state, c->worker_count, c->started_at + settings->seconds,
                            c->corpus.bytes};
        /* In our process group, a worker is suspended together with us. */
        const child_plan plan = {.streams = {c->log, c->log, c->log},
                                 .directory = c->corpus.bytes,
                                 .function = worker_main,
                                 .user = &work,
                                 .in_our_group = true};
        PG_TRY(child_start(&plan, &c->workers[c->worker_count], error));
    }
    return PG_OK;
}

static bool any_running(const campaign *c)
{
    for (unsigned i = 0; i < c->worker_count; i++)
        if (!child_has_exited(&c->workers[i]))
            return true;
    return false;
}

static void watch(const campaign *c)
{
    const double seconds = c->settings->seconds;
    uint64_t shown_edges = UINT64_MAX;
    while (any_running(c) && !c->state->ended && !interrupt_signal()) {
        const uint64_t edges = c->state->edges;
        const double elapsed = clock_now() - c->started_at;
        if (edges != shown_edges)
            progress_phase("fuzzing, %s edge%s", format_count(edges).chars, plural(edges));
        shown_edges = edges;
        progress_count(c->state->runs, "runs", elapsed < seconds ? elapsed / seconds : 1);
        clock_nap(WATCH_SECONDS);
    }
    progress_end();
}

static pg_status fail_with_log(const campaign *c, pg_error *error)
{
    char end[300];
    const off_t left_out = lseek(c->log, 0, SEEK_END) - (off_t)sizeof end;
    const ssize_t size = pread(c->log, end, sizeof end, left_out > 0 ? left_out : 0);
    text shown = {0};
    text_add_printable(&shown, end, size > 0 ? (size_t)size : 0);
    pg_error_set(error, PG_SYSTEM, 0,
                 "a fuzzing process ended early; libFuzzer's log ends with: %s",
                 text_string(&shown));
    text_free(&shown);
    return PG_SYSTEM;
}

/* A worker that is asked to stop ends the solution's processes first. */
static pg_status finish_workers(campaign *c, pg_error *error)
{
    for (unsigned i = 0; i < c->worker_count; i++)
        kill(c->workers[i].pid, SIGTERM);
    const double deadline = clock_now() + 1;
    while (any_running(c) && clock_now() < deadline)
        clock_nap(WATCH_SECONDS / 10);
    bool all_well = true;
    for (unsigned i = 0; i < c->worker_count; i++)
        all_well &= child_finish(&c->workers[i], NULL) == 0;
    PG_TRY(interrupt_check(error));
    if (c->state->ended)
        return pg_error_copy(error, &c->state->error);
    return all_well ? PG_OK : fail_with_log(c, error);
}

static void take_failure(const shared_failure *shared, campaign_result *result)
{
    process_result *process = &result->failure.process;
    result->failing = shared->input;
    result->failed_build = shared->build;
    *process = shared->process;
    text_add_bytes(&process->output, shared->output.bytes, shared->output.size);
    text_add_bytes(&process->stderr_text, shared->stderr_text.bytes, shared->stderr_text.size);
    const process_limits limits = program_limits(
        shared->build, subject_about(shared->build)->settings.limits, shared->input.count);
    program_conclude(shared->build, &limits, result->answers, shared->input.count,
                     &result->failure);
}

static void take_result(const campaign *c, campaign_result *result)
{
    const campaign_state *state = c->state;
    result->runs = state->runs;
    result->abandoned_runs = state->abandoned_runs;
    result->edges = state->edges;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        result->cases[n] = state->cases[n];
        result->alice[n] = state->alice[n];
        result->unsanitized[n] = state->unsanitized[n];
    }
    result->seconds = clock_now() - c->started_at;
    if (state->ended && state->error.status == PG_OK)
        take_failure(&state->failure, result);
}

static pg_status conduct(campaign *c, campaign_result *result, pg_error *error)
{
    PG_TRY(start_corpus(c, error));
    c->started_at = clock_now();
    const pg_status started = start_workers(c, error);
    if (started == PG_OK)
        watch(c);
    const pg_status finished = finish_workers(c, started == PG_OK ? error : NULL);
    take_result(c, result);
    return started == PG_OK ? finished : started;
}

pg_status campaign_run(const campaign_settings *settings, campaign_result *result, pg_error *error)
{
    campaign c = {settings, .log = memfd_create("libfuzzer", MFD_CLOEXEC)};
    c.state =
        mmap(NULL, sizeof *c.state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pg_status status =
        c.log >= 0 && c.state != MAP_FAILED
            ? conduct(&c, result, error)
            : PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot share memory with the workers");
    if (c.state != MAP_FAILED)
        munmap(c.state, sizeof *c.state);
    close_descriptor(&c.log);
    text_free(&c.corpus);
    return status;
}
