/*
 * The property: a user's solution answers any sequence of legal cases rightly, and no sanitizer
 * objects on the way. Each input gets a process of its own, as each file does at the judge, so its
 * cases share the solution's globals and no other input does.
 *
 *     libFuzzer -> mutator -> cases -> fork server -> answers, compared with a reference's
 *         ^                                 |
 *         +------------ counters -----------+
 */
#include "fuzz/command/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/command/mutator.h"
#include "subject/program.h"
#include "subject/references.h"
#include "support/clock.h"
#include "support/interrupt.h"

/* A loop that compares entries turns at most this often, so a higher count is no progress. */
#define LARGEST_TELLING_COUNT (PG_JUDGE_MAX_N + 1)

typedef struct worker {
    const worker_plan *plan;
    campaign_state *state;
    mutator mutator;
    bool mutating; /* the starting inputs have run */
    fork_server *server;
    session *judged;
    subject_list references;
    session *reference;
    text input;
    run_result result;
    const subject *answered_by;
} worker;

/* libFuzzer looks for this name. */
__attribute__((visibility("default"))) size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static worker self; /* libFuzzer passes nothing of ours to its callbacks */

/* libFuzzer has no way to return early. */
static _Noreturn void leave(worker *w)
{
    fork_server_close(w->server);
    _exit(interrupt_signal() ? EXIT_FAILURE : EXIT_SUCCESS);
}

static _Noreturn void leave_with_error(worker *w, const pg_error *error)
{
    if (error->status != PG_INTERRUPTED && !atomic_flag_test_and_set(&w->state->claimed)) {
        w->state->error = *error;
        w->state->ended = true;
    }
    leave(w);
}

static void share_text(const text *from, shared_text *to)
{
    to->size = from->size < sizeof to->bytes ? from->size : sizeof to->bytes;
    memcpy(to->bytes, text_string(from), to->size);
}

static _Noreturn void leave_with_failure(worker *w, const games *input)
{
    if (!atomic_flag_test_and_set(&w->state->claimed)) {
        shared_failure *failure = &w->state->failure;
        const process_result *run = &w->result.process;
        failure->input = *input;
        failure->build = w->answered_by;
        failure->process = (process_result){.end = run->end,
                                            .code = run->code,
                                            .cpu_seconds = run->cpu_seconds,
                                            .wall_seconds = run->wall_seconds,
                                            .peak_memory = run->peak_memory,
                                            .output_from_file = run->output_from_file,
                                            .too_long = run->too_long};
        share_text(&run->output, &failure->output);
        share_text(&run->stderr_text, &failure->stderr_text);
        w->state->ended = true;
    }
    leave(w);
}

/* Leaves the verdict in w->result, as session_run() does. */
static pg_status ask_solution(worker *w, const games *input, pg_winner *answers, pg_error *error)
{
    const campaign_settings *settings = w->plan->settings;
    bool abandoned;
    text_clear(&w->input);
    text_add_cases(&w->input, input->cases, input->count);
    PG_TRY(fork_server_run(w->server, &w->input, &w->result.process, &abandoned, error));
    w->answered_by = settings->instrumented;
    if (!abandoned)
        program_conclude(w->answered_by, &(process_limits){0}, answers, input->count, &w->result);
    if (!abandoned && w->result.verdict != VERDICT_INCOMPLETE)
        return PG_OK;

    memset(fork_server_counters(w->server), 0, COUNTER_COUNT); /* keeps it out of the corpus */
    w->answered_by = settings->judged;
    return session_run(w->judged, input->cases, input->count, answers, &w->result, error);
}

/* What a run did that none before it had. */
typedef struct news {
    bool edge;         /* it reached an edge */
    bool edge_alone;   /* it is the first single case to do so */
    bool higher_count; /* it is a single case, and passed an edge more often */
} news;

static void record_edge(campaign_state *state, size_t edge, uint8_t count, bool alone, news *found)
{
    if (!state->reached[edge] && !atomic_exchange(&state->reached[edge], true)) {
        state->edges++;
        found->edge = true;
    }
    count = count < LARGEST_TELLING_COUNT ? count : LARGEST_TELLING_COUNT;
    if (alone && count > state->highest[edge]) {
        found->edge_alone |= state->highest[edge] == 0;
        found->higher_count = true;
        state->highest[edge] = count;
    }
}

static void steer(worker *w, const games *input)
{
    static const uint8_t zeros[64];
    uint8_t *counters = fork_server_counters(w->server);
    news found = {0};
    for (size_t block = 0; block < COUNTER_COUNT; block += sizeof zeros) {
        if (memcmp(counters + block, zeros, sizeof zeros) == 0)
            continue;
        for (size_t edge = block; edge < block + sizeof zeros; edge++)
            if (counters[edge] > 0)
                record_edge(w->state, edge, counters[edge], input->count == 1, &found);
    }
    /* Each starting input is larger than the one before, which alone raises the counts. */
    if (found.edge_alone || (found.higher_count && w->mutating))
        mutator_add_lead(&w->mutator, &input->cases[0]);
    /* Any sequence has counts that no single case has, and would crowd those out of the corpus. */
    if (input->count > 1 && !found.edge)
        memset(counters, 0, COUNTER_COUNT);
}

static int test_one_input(const uint8_t *data, size_t size)
{
    worker *w = &self;
    const games input = games_decode(&w->mutator.domain, (span){data, size});
    pg_winner expected[GAMES_MAX_CASES];
    pg_winner answers[GAMES_MAX_CASES] = {0};
    pg_error error;
    if (session_run(w->reference, input.cases, input.count, expected, &w->result, &error) !=
            PG_OK ||
        ask_solution(w, &input, answers, &error) != PG_OK)
        leave_with_error(w, &error);
    w->state->runs++;
    const bool abandoned = w->answered_by == w->plan->settings->judged;
    w->state->abandoned_runs += abandoned;
    steer(w, &input);
    if (w->result.verdict != VERDICT_PASS ||
        memcmp(answers, expected, input.count * sizeof *answers) != 0)
        leave_with_failure(w, &input);
    for (size_t i = 0; i < input.count; i++) {
        w->state->cases[input.cases[i].n]++;
        w->state->alice[input.cases[i].n] += expected[i] == PG_ALICE;
        w->state->unsanitized[input.cases[i].n] += abandoned;
    }
    return 0;
}

/* The first call comes when all of the starting inputs have run. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    worker *w = &self;
    if (clock_now() >= w->plan->deadline)
        leave(w);
    w->mutating = true;
    const games picked = games_decode(&w->mutator.domain, (span){data, size});
    const games next = mutator_next(&w->mutator, &picked, &(pg_random){seed});
    return games_encode(&next, data, max_size);
}

static pg_status prepare(worker *w, pg_error *error)
{
    const campaign_settings *settings = w->plan->settings;
    PG_TRY(references_open(&w->references, error));
    const size_t cheapest = cheapest_subject(&w->references, &(wanted_subject){PG_JUDGE_MAX_N, 1});
    w->reference = session_open(w->references.items[cheapest], NULL);
    w->judged = session_open(settings->judged, NULL);
    return fork_server_open(settings->instrumented, &w->server, error);
}

int worker_main(void *plan)
{
    worker *w = &self;
    w->plan = plan;
    w->state = w->plan->state;
    const campaign_settings *settings = w->plan->settings;
    w->mutator.domain = settings->domain;
    interrupt_catch();
    pg_error error;
    if (prepare(w, &error) != PG_OK)
        leave_with_error(w, &error);
    uint8_t *counters = fork_server_counters(w->server);
    settings->engine.add_counters(counters, counters + COUNTER_COUNT);

    char seed[32]; /* never 0, which would stand for the clock */
    snprintf(seed, sizeof seed, "-seed=%u",
             1 + (unsigned)(pg_hash(settings->seed, w->plan->number) % INT32_MAX));
    /* The solution's time, memory and signals are not this process's, so libFuzzer watches none. */
    const char *arguments[] = {"permgame-fuzz",   seed,
                               "-verbosity=0",    "-mutate_depth=2",
                               "-timeout=0",      "-report_slow_units=1000000",
                               "-rss_limit_mb=0", "-detect_leaks=0",
                               "-handle_int=0",   "-handle_term=0",
                               w->plan->corpus,   NULL};
    return settings->engine.run(&(int){PG_COUNT(arguments) - 1}, &(char **){(char **)arguments},
                                test_one_input);
}
