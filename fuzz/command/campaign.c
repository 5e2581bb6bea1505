/*
 * The property: a user's solution answers any sequence of legal cases rightly, and no sanitizer
 * objects on the way. Each input gets a process of its own, as each file does at the judge, so its
 * cases share the solution's globals and no other input does.
 *
 *     libFuzzer -> mutator -> cases -> fork server -> answers -> judge
 *         ^                                 |
 *         +------------ counters -----------+
 */
#include "fuzz/command/campaign.h"

#include <stdio.h>
#include <string.h>

#include "fuzz/command/fork_server.h"
#include "fuzz/command/server/channel.h"
#include "fuzz/games.h"
#include "game/perm.h"
#include "judge/judge.h"
#include "process/temporary.h"
#include "subject/error_line.h"
#include "support/clock.h"
#include "support/progress.h"

/* ---- Mutation -------------------------------------------------------------------------------- */

/*
 * Which cases a user's solution gets next.
 *
 * Most inputs are one case, because a change to one case in eight would seldom be the change that
 * matters. The others are sequences of related cases, which find state left over between cases.
 * When a case reaches new code, every swap of two of its entries is tried next: a test on one more
 * entry is then passed within 105 runs, where random changes take thousands. Large cases, which
 * take ten times as long as small ones, get about half of the time at most.
 */

#define MUTATOR_MAX_LEADS 256

/* A case that reached new code, and the pair of entries to swap next. */
typedef struct lead {
    pg_perm perm;
    uint8_t first;
    uint8_t second;
} lead;

/* Starts with only `domain` set. */
typedef struct mutator {
    games_domain domain;
    int64_t large_debt; /* the cost of the inputs with a large case, less that of the others */
    size_t lead_count;
    lead leads[MUTATOR_MAX_LEADS]; /* the newest is last, and is followed first */
} mutator;

/* A case costs about 2^n, in units in which starting a process costs as much as n = 12. */
#define START_COST 4096
#define LARGE_N 13
#define MOST_SAVED (100 * START_COST)

static void mutator_add_lead(mutator *m, const pg_perm *perm)
{
    if (m->lead_count == MUTATOR_MAX_LEADS)
        memmove(m->leads, m->leads + 1, --m->lead_count * sizeof *m->leads);
    m->leads[m->lead_count++] = (lead){*perm, 0, 1};
}

static pg_perm follow_lead(mutator *m)
{
    lead *newest = &m->leads[m->lead_count - 1];
    pg_perm swapped = newest->perm;
    pg_perm_swap(&swapped, newest->first, newest->second);
    if (++newest->second == swapped.n) {
        newest->first++;
        newest->second = newest->first + 1;
    }
    if (newest->second == swapped.n)
        m->lead_count--;
    return swapped;
}

static pg_perm vary_a_case(const mutator *m, const games *from, pg_random *random)
{
    games_domain single = m->domain;
    single.max_cases = 1;
    games one = {.count = 1,
                 .cases = {from->cases[pg_random_below(random, (unsigned)from->count)]}};
    const pg_perm before = one.cases[0];
    while (pg_perm_equal(&one.cases[0], &before))
        games_change(&single, &one, random);
    return one.cases[0];
}

static games vary_the_sequence(const mutator *m, const games *picked, pg_random *random)
{
    games longer = *picked;
    while (longer.count < m->domain.max_cases &&
           (longer.count == 1 || pg_random_below(random, 2))) {
        const pg_perm added = vary_a_case(m, &longer, random);
        longer.cases[longer.count++] = added;
    }
    games_change(&m->domain, &longer, random);
    return longer;
}

static games choose(mutator *m, const games *picked, pg_random *random)
{
    const bool affords_lead =
        m->lead_count > 0 && (m->large_debt <= 0 || m->leads[m->lead_count - 1].perm.n < LARGE_N);
    if (affords_lead && pg_random_below(random, 4) > 0)
        return (games){.count = 1, .cases = {follow_lead(m)}};
    if (pg_random_below(random, 4) == 0)
        return vary_the_sequence(m, picked, random);
    return (games){.count = 1, .cases = {vary_a_case(m, picked, random)}};
}

/* The next input, given the one that libFuzzer picked from its corpus. */
static games mutator_next(mutator *m, const games *picked, pg_random *random)
{
    games next = choose(m, picked, random);
    int64_t cost = START_COST;
    bool large = false;
    for (pg_perm *perm = next.cases; perm < next.cases + next.count; perm++) {
        if (perm->n >= LARGE_N && m->large_debt > 0) {
            const unsigned n = m->domain.min_n + pg_random_below(random, LARGE_N - m->domain.min_n);
            while (perm->n > n)
                *perm = pg_perm_delete(perm, pg_random_below(random, perm->n));
        }
        cost += INT64_C(1) << perm->n;
        large |= perm->n >= LARGE_N;
    }
    /*
     * Unused budget is capped, so that large cases never get a long stretch of the time to
     * themselves.
     */
    m->large_debt += large ? cost : m->large_debt > -MOST_SAVED ? -cost : 0;
    return next;
}

/* ---- What the processes share ---------------------------------------------------------------- */

/* A loop that compares entries turns at most this often, so a higher count is no progress. */
#define LARGEST_TELLING_COUNT (PG_JUDGE_MAX_N + 1)

#define RUN_TEXTS 5

/* An attempt, without pointers. It is kept whole, as it may never fail in this way again. */
typedef struct shared_failure {
    games input;
    attempt fields; /* its pointers mean nothing in another process */
    pg_winner expected[GAMES_MAX_CASES];
    pg_winner actual[GAMES_MAX_CASES];
    struct {
        size_t size;
        char bytes[2 * CHANNEL_OUTPUT_LIMIT];
    } texts[RUN_TEXTS];
} shared_failure;

/* Lies in shared memory, and starts as zeros. */
typedef struct campaign_state {
    campaign_totals totals;
    atomic_bool reached[COUNTER_COUNT];
    atomic_uchar highest[COUNTER_COUNT]; /* the count that one case alone has given an edge */

    atomic_flag claimed; /* by the one fuzzer that may write `failure` or `error` */
    shared_failure failure;
    pg_error error;
    atomic_bool ended; /* one of those two is whole */
} campaign_state;

typedef struct fuzzer_plan {
    const campaign_settings *settings;
    campaign_state *state;
    unsigned number;
    double deadline;
    const char *corpus; /* a directory */
} fuzzer_plan;

/* ---- One fuzzing process --------------------------------------------------------------------- */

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

/* Fills in an attempt that is {0} with what a fuzzer has shared. */
static void shared_failure_take(const shared_failure *shared, attempt *failed)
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

/* A process_request.function, for a fuzzer_plan. Exits with 0 unless libFuzzer fails. */
static int fuzzer_main(void *plan)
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

/* ---- Their parent ---------------------------------------------------------------------------- */

typedef struct fuzzer_process {
    watched_child *running; /* NULL once it has been finished */
    process_result ending;  /* its stderr is libFuzzer's log, which matters only if that fails */
} fuzzer_process;

typedef struct campaign {
    const campaign_settings *settings;
    campaign_state *state;
    text corpus;
    double started_at;
    unsigned count;
    fuzzer_process *fuzzers;
} campaign;

static pg_status start_fuzzers(campaign *c, pg_error *error)
{
    for (unsigned i = 0; i < c->count; i++) {
        fuzzer_plan plan = {c->settings, c->state, i, c->started_at + c->settings->seconds,
                            c->corpus.bytes};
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

static pg_status conduct(campaign *c, const corpus *starts, pg_error *error)
{
    PG_TRY(temporary_directory_create(&c->corpus, error));
    PG_TRY(corpus_write(starts, CORPUS_BYTES, c->corpus.bytes, error));
    PG_TRY(start_fuzzers(c, error));
    for (unsigned i = 0; i < c->count; i++)
        PG_TRY(wait_for(c, &c->fuzzers[i], error));
    return c->state->ended ? pg_error_copy(error, &c->state->error) : PG_OK;
}

pg_status campaign_run(const campaign_settings *settings, const corpus *starts,
                       campaign_result *result, pg_error *error)
{
    campaign c = {settings, allocate_shared(sizeof *c.state), .started_at = clock_now()};
    c.count = settings->seconds > 0 ? settings->fuzzers : 1;
    c.fuzzers = allocate(c.count, sizeof *c.fuzzers);
    const pg_status status = conduct(&c, starts, error);
    progress_end();
    for (unsigned i = 0; i < c.count; i++) {
        process_finish(&c.fuzzers[i].running, NULL);
        process_result_free(&c.fuzzers[i].ending);
    }
    memcpy(&result->totals, &c.state->totals, sizeof result->totals);
    result->seconds = clock_now() - c.started_at;
    corpus_read(&result->kept, &settings->domain, text_string(&c.corpus), NULL);
    if (c.state->ended && c.state->error.status == PG_OK) {
        shared_failure_take(&c.state->failure, &result->failed);
        corpus_add(&result->kept, &c.state->failure.input);
    }
    free(c.fuzzers);
    free_shared(c.state, sizeof *c.state);
    text_free(&c.corpus);
    return status;
}
