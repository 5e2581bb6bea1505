/*
 * The property: a user's solution answers any sequence of legal cases rightly, and no sanitizer
 * objects on the way. Each input gets a process of its own, as each file does at the judge, so its
 * cases share the solution's globals and no other input does.
 *
 *     libFuzzer -> mutator -> cases -> fork server -> answers -> judge
 *         ^                                 |
 *         +------------ counters -----------+
 */
#include "fuzz/command/fuzzer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/command/fork_server.h"
#include "fuzz/command/mutator.h"
#include "judge/judge.h"
#include "support/clock.h"

/* A loop that compares entries turns at most this often, so a higher count is no progress. */
#define LARGEST_TELLING_COUNT (PG_JUDGE_MAX_N + 1)

typedef struct fuzzer {
    const fuzzer_plan *plan;
    campaign_state *state;
    mutator mutator;
    bool mutating; /* the starting inputs have run */
    fork_server *server;
    judge *judge;
    attempt instrumented;
    attempt judged;
} fuzzer;

/* libFuzzer looks for this name. */
__attribute__((visibility("default"))) size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static fuzzer self; /* libFuzzer passes nothing of ours to its callbacks */

/* libFuzzer has no way to return early. */
static _Noreturn void leave(fuzzer *f)
{
    fork_server_close(f->server);
    _exit(EXIT_SUCCESS);
}

static _Noreturn void leave_with_error(fuzzer *f, const pg_error *error)
{
    if (!atomic_flag_test_and_set(&f->state->claimed)) {
        f->state->error = *error;
        f->state->ended = true;
    }
    leave(f);
}

static text *text_of(run_result *run, size_t index)
{
    text *const texts[RUN_TEXTS] = {&run->detail, &run->hint, &run->process.output,
                                    &run->process.stdout_text, &run->process.stderr_text};
    return texts[index];
}

static _Noreturn void leave_with_failure(fuzzer *f, const games *input, attempt *failed)
{
    if (atomic_flag_test_and_set(&f->state->claimed))
        leave(f);
    shared_failure *shared = &f->state->failure;
    shared->input = *input;
    shared->fields = *failed;
    memcpy(shared->expected, failed->expected, input->count * sizeof(pg_winner));
    memcpy(shared->actual, failed->actual, input->count * sizeof(pg_winner));
    for (size_t i = 0; i < RUN_TEXTS; i++) {
        const text *from = text_of(&failed->run, i);
        const size_t room = sizeof shared->texts[i].bytes;
        shared->texts[i].size = from->size < room ? from->size : room;
        memcpy(shared->texts[i].bytes, text_string(from), shared->texts[i].size);
    }
    f->state->ended = true;
    leave(f);
}

void shared_failure_take(const shared_failure *shared, attempt *failed)
{
    attempt_set_cases(failed, shared->input.cases, shared->input.count);
    failed->run = shared->fields.run;
    failed->ending = shared->fields.ending;
    failed->sanitized = shared->fields.sanitized;
    failed->has_expected = shared->fields.has_expected;
    memcpy(failed->expected, shared->expected, failed->count * sizeof(pg_winner));
    memcpy(failed->actual, shared->actual, failed->count * sizeof(pg_winner));
    for (size_t i = 0; i < RUN_TEXTS; i++) {
        *text_of(&failed->run, i) = (text){0};
        text_add_bytes(text_of(&failed->run, i), shared->texts[i].bytes, shared->texts[i].size);
    }
}

/*
 * The instrumented build is slower and larger than the ordinary one. So if it answers rightly
 * within the limits, the ordinary build would too. Any other input goes to the judge, so a failure
 * counts only if it also comes without the fork server. Stores the attempt that decides the
 * verdict.
 */
static pg_status run_input(fuzzer *f, const games *input, attempt **counted, pg_error *error)
{
    attempt *a = *counted = &f->instrumented;
    attempt_set_cases(a, input->cases, input->count);
    a->ending = judge_ending_for(f->judge, a->cases, a->count);
    PG_TRY(fork_server_run(f->server, a, error));
    PG_TRY(judge_answers(f->judge, a, error));
    if (a->run.verdict == VERDICT_PASS && judge_is_within_limits(f->judge, &a->run.process))
        return PG_OK;
    *counted = &f->judged;
    PG_TRY(judge_batch(f->judge, a->cases, a->count, &f->judged, error));
    if (a->run.verdict == VERDICT_INCOMPLETE)
        memset(fork_server_counters(f->server), 0, COUNTER_COUNT); /* keeps it out of the corpus */
    return verdict_is_finding(a->run.verdict)
               ? judge_sanitized(f->judge, &f->judged, &(bool){false}, error)
               : PG_OK;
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
        state->totals.edges++;
        found->edge = true;
    }
    count = count < LARGEST_TELLING_COUNT ? count : LARGEST_TELLING_COUNT;
    if (alone && count > state->highest[edge]) {
        found->edge_alone |= state->highest[edge] == 0;
        found->higher_count = true;
        state->highest[edge] = count;
    }
}

static void steer(fuzzer *f, const games *input)
{
    static const uint8_t zeros[64];
    uint8_t *counters = fork_server_counters(f->server);
    news found = {0};
    for (size_t block = 0; block < COUNTER_COUNT; block += sizeof zeros) {
        if (memcmp(counters + block, zeros, sizeof zeros) == 0)
            continue;
        for (size_t edge = block; edge < block + sizeof zeros; edge++)
            if (counters[edge] > 0)
                record_edge(f->state, edge, counters[edge], input->count == 1, &found);
    }
    /* Each starting input is larger than the one before, which alone raises the counts. */
    if (found.edge_alone || (found.higher_count && f->mutating))
        mutator_add_lead(&f->mutator, &input->cases[0]);
    /*
     * Any sequence of cases passes edges more often than a single case does. If that counted as
     * progress, sequences would crowd the single cases out of the corpus.
     */
    if (input->count > 1 && !found.edge)
        memset(counters, 0, COUNTER_COUNT);
}

static int test_one_input(const uint8_t *data, size_t size)
{
    fuzzer *f = &self;
    const games input = games_decode(&f->mutator.domain, (span){data, size});
    attempt *counted;
    pg_error error;
    if (run_input(f, &input, &counted, &error) != PG_OK)
        leave_with_error(f, &error);
    f->state->totals.runs++;
    const bool abandoned = f->instrumented.run.verdict == VERDICT_INCOMPLETE;
    f->state->totals.abandoned_runs += abandoned;
    steer(f, &input);
    if (counted->run.verdict != VERDICT_PASS)
        leave_with_failure(f, &input, counted);
    for (size_t i = 0; i < input.count; i++) {
        f->state->totals.cases[input.cases[i].n]++;
        f->state->totals.alice[input.cases[i].n] += counted->expected[i] == PG_ALICE;
        f->state->totals.unsanitized[input.cases[i].n] += abandoned;
    }
    return 0;
}

/* The first call comes when all of the starting inputs have run. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    fuzzer *f = &self;
    if (clock_now() >= f->plan->deadline)
        leave(f);
    f->mutating = true;
    const games picked = games_decode(&f->mutator.domain, (span){data, size});
    const games next = mutator_next(&f->mutator, &picked, &(pg_random){seed});
    return games_encode(&next, data, max_size);
}

int fuzzer_main(void *plan)
{
    fuzzer *f = &self;
    f->plan = plan;
    f->state = f->plan->state;
    const campaign_settings *settings = f->plan->settings;
    f->mutator.domain = settings->domain;
    f->judge = judge_open(settings->judged, &(judge_options){settings->instrumented});
    pg_error error;
    if (fork_server_open(settings->instrumented, &f->server, &error) != PG_OK)
        leave_with_error(f, &error);
    uint8_t *counters = fork_server_counters(f->server);
    settings->engine.add_counters(counters, counters + COUNTER_COUNT);

    char seed[32]; /* never 0, which would stand for the clock */
    snprintf(seed, sizeof seed, "-seed=%u",
             1 + (unsigned)(pg_hash(settings->seed, f->plan->number) % INT32_MAX));
    /* The solution's time, memory and signals are not this process's, so libFuzzer watches none. */
    const char *arguments[] = {"permgame-fuzz",   seed,
                               "-verbosity=0",    "-mutate_depth=2",
                               "-timeout=0",      "-report_slow_units=1000000",
                               "-rss_limit_mb=0", "-detect_leaks=0",
                               "-handle_int=0",   "-handle_term=0",
                               f->plan->corpus,   NULL};
    return settings->engine.run(&(int){PG_COUNT(arguments) - 1}, &(char **){(char **)arguments},
                                test_one_input);
}
