/*
 * The property: a user's solution answers any legal file rightly, and no sanitizer objects on the
 * way. Each file gets a process of its own, as at the judge, so its cases share the solution's
 * globals and no other file does.
 *
 *     libFuzzer -> mutator -> file -> fork server -> answers -> judge
 *         ^                                |
 *         +--- a clue, run alone <- each case's counts
 *
 * A case that seems to have reached something new in a file is only a clue, since the counts of a
 * file may be put down to the wrong case. It is run again alone, and libFuzzer learns from that.
 *
 * With --raw an input is any bytes, and the judge says what must be made of them. They count as one
 * case, so there are no clues, and libFuzzer learns from every run.
 */
#include "fuzz/command/fuzzer.h"

#include <string.h>

#include "fuzz/command/fork_server.h"
#include "fuzz/command/mutator.h"
#include "judge/judge.h"
#include "process/words.h"
#include "support/clock.h"
#include "support/embedded.h"
#include "support/files.h"

_Static_assert(CHANNEL_MAX_CASES == GAMES_MAX_CASES, "the server counts for each case of a file");

/* A loop that compares entries turns at most this often, so a higher count is no progress. */
#define LARGEST_TELLING_COUNT (PG_JUDGE_MAX_N + 1)

/* The ordinary build gets one in so many of the inputs that reach nothing new. */
#define ORDINARY_STRIDE 8

/* libFuzzer clears and reads all of these for each input, so there are fewer than edges. */
#define ENGINE_COUNTERS 4096

typedef enum origin {
    FROM_ENGINE, /* libFuzzer's own first inputs, and those of the other fuzzers */
    FROM_STORE,
    FROM_STARTS,
    FROM_CLUE,
    FROM_MUTATOR,
    NO_INPUT, /* the mutator's file is not full yet */
} origin;

/* A case of the last file, and the edge that it passed more often than any case before it. */
typedef struct clue {
    uint8_t at;
    uint16_t edge;
    uint8_t count;
    uint8_t tries;
} clue;

typedef struct fuzzer {
    const fuzzer_plan *plan;
    campaign_state *state;
    fork_server *server;
    judge *judge;
    attempt instrumented;
    attempt judged;
    uint64_t runs;

    mutator mutator;
    origin origin; /* of `input`, which is the next to run */
    games input;
    bool raw;
    text bytes; /* if it is raw, these run in place of `input`, which stays one empty case */
    size_t clue_count;
    clue *clues;
    uint8_t highest_first[EDGE_COUNT]; /* the count that the first case of a file gave an edge */
    uint8_t highest_later[EDGE_COUNT]; /* and any other case */
    uint8_t counters[ENGINE_COUNTERS];
} fuzzer;

/* libFuzzer looks for this name. */
__attribute__((visibility("default"))) size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static fuzzer self; /* libFuzzer passes nothing of ours to its callbacks */

/* ---- Ending ---------------------------------------------------------------------------------- */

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

static text *text_of(attempt *a, size_t index)
{
    process_result *process = &a->run.process;
    text *const texts[ATTEMPT_TEXTS] = {
        &a->bytes,        &a->run.detail,        &a->run.hint,
        &process->output, &process->stdout_text, &process->stderr_text};
    return texts[index];
}

static _Noreturn void leave_with_failure(fuzzer *f, attempt *failed)
{
    if (atomic_flag_test_and_set(&f->state->claimed))
        leave(f);
    shared_failure *shared = &f->state->failure;
    shared->fields = *failed;
    memcpy(shared->cases, failed->cases, failed->count * sizeof(pg_perm));
    memcpy(shared->expected, failed->expected, failed->count * sizeof(pg_winner));
    memcpy(shared->actual, failed->actual, failed->count * sizeof(pg_winner));
    for (size_t i = 0; i < ATTEMPT_TEXTS; i++) {
        const text *from = text_of(failed, i);
        const size_t room = sizeof shared->texts[i].bytes;
        shared->texts[i].size = from->size < room ? from->size : room;
        memcpy(shared->texts[i].bytes, text_string(from), shared->texts[i].size);
    }
    f->state->ended = true;
    leave(f);
}

void shared_failure_take(const shared_failure *shared, attempt *failed)
{
    attempt_set_cases(failed, shared->cases, shared->fields.count);
    failed->run = shared->fields.run;
    failed->ending = shared->fields.ending;
    failed->raw = shared->fields.raw;
    failed->sanitized = shared->fields.sanitized;
    failed->has_expected = shared->fields.has_expected;
    memcpy(failed->expected, shared->expected, failed->count * sizeof(pg_winner));
    memcpy(failed->actual, shared->actual, failed->count * sizeof(pg_winner));
    for (size_t i = 0; i < ATTEMPT_TEXTS; i++) {
        *text_of(failed, i) = (text){0};
        text_add_bytes(text_of(failed, i), shared->texts[i].bytes, shared->texts[i].size);
    }
}

/* ---- Learning from a run --------------------------------------------------------------------- */

static uint8_t telling_count(const edge *passed, size_t at)
{
    return passed->counts[at] < LARGEST_TELLING_COUNT ? passed->counts[at] : LARGEST_TELLING_COUNT;
}

static void collect_clues(fuzzer *f, uint16_t number, const edge *passed)
{
    for (size_t at = 0; at < f->input.count; at++) {
        uint8_t *highest = at == 0 ? &f->highest_first[number] : &f->highest_later[number];
        const uint8_t count = telling_count(passed, at);
        if (count <= *highest)
            continue;
        *highest = count;
        f->clues = room_for_another(f->clues, f->clue_count, sizeof *f->clues);
        f->clues[f->clue_count++] = (clue){(uint8_t)at, number, count};
    }
}

/* What a run did that none before it had. */
typedef struct news {
    bool edge;         /* it reached an edge */
    bool edge_alone;   /* it is the first single case to do so */
    bool higher_count; /* it is a single case, and passed an edge more often */
    bool only_alone;   /* and no case has done that after another in a file */
} news;

static void record_edge(fuzzer *f, uint16_t number, const edge *passed, news *found)
{
    campaign_state *state = f->state;
    bool reached = false;
    for (size_t at = 0; at < f->input.count; at++)
        reached |= passed->counts[at] > 0;
    if (reached && !state->reached[number] && !atomic_exchange(&state->reached[number], true)) {
        state->totals.edges++;
        found->edge = true;
    }
    const uint8_t count = telling_count(passed, 0);
    if (f->input.count == 1 && count > state->highest[number]) {
        found->edge_alone |= state->highest[number] == 0;
        found->higher_count = true;
        found->only_alone |= count > f->highest_later[number];
        state->highest[number] = count;
    }
    if (state->highest[number] == LARGEST_TELLING_COUNT)
        fork_server_retire(f->server, number);
}

/*
 * A file passes edges more often than a single case does. If that counted as progress, files would
 * crowd the single cases out of libFuzzer's corpus, so it sees only one that reached a new edge.
 */
static void show_to_engine(fuzzer *f, const news *found)
{
    const channel *run = fork_server_channel(f->server);
    for (size_t i = 0; i < run->seen_count && (f->input.count == 1 || found->edge); i++)
        for (size_t at = 0; at < f->input.count; at++)
            f->counters[i % ENGINE_COUNTERS] |= run->edges[run->seen[i]].counts[at];
}

/* Returns whether the input is worth keeping. */
static bool learn(fuzzer *f)
{
    const channel *run = fork_server_channel(f->server);
    if (f->origin == FROM_MUTATOR && f->input.count > 1) {
        for (size_t i = 0; i < run->seen_count; i++)
            collect_clues(f, run->seen[i], &run->edges[run->seen[i]]);
        return false;
    }
    news found = {0};
    for (size_t i = 0; i < run->seen_count && f->origin != FROM_ENGINE; i++)
        record_edge(f, run->seen[i], &run->edges[run->seen[i]], &found);
    show_to_engine(f, &found);
    /* Each starting input is larger than the one before, which alone raises the counts. */
    if (!f->raw && (found.edge_alone || (found.higher_count && f->origin > FROM_STARTS))) {
        lead_stack_push(&f->mutator.leads, &f->input.cases[0]);
        if (found.only_alone)
            lead_stack_push(&f->mutator.lone_leads, &f->input.cases[0]);
    }
    return found.edge || found.higher_count;
}

/* ---- Running an input ------------------------------------------------------------------------ */

static void count_run(fuzzer *f, const attempt *passed, bool ordinary)
{
    campaign_totals *totals = &f->state->totals;
    if (passed->raw)
        ++*(attempt_is_malformed(passed) ? &totals->raw_malformed : &totals->raw_checked);
    for (size_t i = 0; i < passed->count; i++) {
        const unsigned n = passed->cases[i].n;
        totals->cases[n]++;
        totals->alice[n] += passed->expected[i] == PG_ALICE;
        totals->ordinary[n] += ordinary;
        totals->sanitized[n] += f->instrumented.run.verdict != VERDICT_INCOMPLETE;
    }
}

static pg_status keep(const fuzzer *f, const attempt *a, pg_error *error)
{
    CLEANUP(corpus_free) corpus one = {f->raw};
    corpus_add_attempt(&one, a);
    return corpus_save(&one, f->plan->kept_folder, error);
}

/*
 * The instrumented build is slower and larger than the ordinary one. So if it keeps to the limits,
 * the ordinary build would too. Whatever else it does goes to the judge, so a failure counts only
 * if it also comes without the fork server.
 */
static pg_status run_input(fuzzer *f, pg_error *error)
{
    attempt *a = &f->instrumented;
    if (f->raw) {
        PG_TRY(attempt_set_bytes(a, &f->bytes, error));
    } else {
        attempt_set_cases(a, f->input.cases, f->input.count);
        a->ending = judge_ending_for(f->judge, a->cases, a->count);
    }
    PG_TRY(fork_server_run(f->server, a, error));
    PG_TRY(judge_answers(f->judge, a, error));
    const bool abandoned = a->run.verdict == VERDICT_INCOMPLETE;
    f->state->totals.runs++;
    f->state->totals.abandoned_runs += abandoned;

    const bool is_new = !abandoned && learn(f);
    if (is_new && f->origin != FROM_STORE)
        PG_TRY(keep(f, a, error));
    const bool ordinary = is_new || (f->origin == FROM_MUTATOR && f->clue_count > 0) ||
                          f->origin == FROM_STORE || f->origin == FROM_STARTS ||
                          f->runs++ % ORDINARY_STRIDE == 0 || a->run.verdict != VERDICT_PASS ||
                          !judge_is_within_limits(f->judge, &a->run.process);
    if (ordinary) {
        PG_TRY(f->raw ? judge_raw(f->judge, &f->bytes, &f->judged, error)
                      : judge_batch(f->judge, a->cases, a->count, &f->judged, error));
        if (verdict_is_finding(a->run.verdict))
            PG_TRY(judge_sanitized(f->judge, &f->judged, &(bool){false}, error));
        if (f->judged.run.verdict != VERDICT_PASS)
            leave_with_failure(f, &f->judged);
    }
    count_run(f, ordinary ? &f->judged : a, ordinary);
    return PG_OK;
}

static void set_bytes(fuzzer *f, const void *bytes, size_t size)
{
    text_clear(&f->bytes);
    text_add_bytes(&f->bytes, bytes, size);
}

static int test_one_input(const uint8_t *data, size_t size)
{
    fuzzer *f = &self;
    if (f->origin == FROM_ENGINE) {
        if (f->raw)
            set_bytes(f, data, size);
        else
            f->input = games_decode(&f->mutator.domain, (span){data, size});
        f->counters[0] = 1; /* libFuzzer would give up if its first run were abandoned */
    }
    pg_error error;
    if (f->origin != NO_INPUT && run_input(f, &error) != PG_OK)
        leave_with_error(f, &error);
    f->origin = FROM_ENGINE;
    return 0;
}

/* ---- Choosing the next ----------------------------------------------------------------------- */

/*
 * The case is tried alone. While its edge stays unreached, it is tried after the case before it,
 * and at last in its whole file. Returns false if no clue is left.
 */
static bool follow_clue(fuzzer *f)
{
    const games *file = &f->mutator.file;
    for (; f->clue_count > 0; f->clue_count--) {
        clue *one = &f->clues[f->clue_count - 1];
        const bool answered = f->state->highest[one->edge] >= one->count;
        if (one->tries == 0 ? answered : one->tries == 3 || f->state->reached[one->edge])
            continue;
        const size_t first = one->tries == 0 || one->at == 0 ? one->at : one->at - 1U;
        f->input = *file;
        if (one->tries++ < 2) {
            f->input.count = one->at + 1 - first;
            memcpy(f->input.cases, file->cases + first, f->input.count * sizeof *file->cases);
        }
        return true;
    }
    return false;
}

/* `data` is the input that libFuzzer picked from its corpus. */
static origin choose_input(fuzzer *f, uint8_t *data, size_t size, size_t max_size)
{
    const campaign_settings *settings = f->plan->settings;
    const size_t start = f->state->next_start++;
    if (start < settings->starts->count) {
        const corpus *starts = settings->starts;
        pg_error error;
        if (f->raw)
            set_bytes(f, starts->files[start].bytes, starts->files[start].size);
        else if (corpus_cases(starts, start, &f->input, &error) != PG_OK)
            leave_with_error(f, &error);
        return start < settings->stored ? FROM_STORE : FROM_STARTS;
    }
    if (clock_now() >= f->plan->deadline)
        leave(f);
    if (f->raw) {
        mutator_change_bytes(&f->mutator, &settings->engine, data, size, max_size, &f->bytes);
        return FROM_MUTATOR;
    }
    if (follow_clue(f))
        return FROM_CLUE;
    const games decoded = games_decode(&settings->domain, (span){data, size});
    const games *file = mutator_feed(&f->mutator, &decoded);
    if (!file)
        return NO_INPUT;
    f->input = *file;
    return FROM_MUTATOR;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    fuzzer *f = &self;
    f->mutator.random = (pg_random){seed};
    f->origin = choose_input(f, data, size, max_size);
    if (!f->raw)
        return f->origin == NO_INPUT ? size : games_encode(&f->input, data, max_size);
    /* libFuzzer takes no empty input, and no long one. The program gets it all the same. */
    size = f->bytes.size == 0 ? 1 : f->bytes.size < max_size ? f->bytes.size : max_size;
    memcpy(data, text_string(&f->bytes), size);
    return size;
}

extern const embedded_file dictionary_file[];

/* The dictionary goes into this process's own working directory. */
static pg_status prepare_raw(fuzzer *f, text *arguments, pg_error *error)
{
    f->raw = true;
    f->input.count = 1;
    WORDS_FORMAT(arguments, "-max_len=%d", LARGEST_MUTATED_INPUT);
    WORDS_FORMAT(arguments, "-dict=%s", dictionary_file->name);
    return file_replace(dictionary_file->name,
                        &(text){(char *)dictionary_file->bytes, dictionary_file->size}, error);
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
    settings->engine.add_counters(f->counters, f->counters + ENGINE_COUNTERS);

    CLEANUP(text_free) text arguments = {0};
    /* The solution's time, memory and signals are not this process's, so libFuzzer watches none. */
    WORDS_ADD(&arguments, "permgame-fuzz", "-verbosity=0", "-mutate_depth=1", "-timeout=0",
              "-report_slow_units=1000000", "-rss_limit_mb=0", "-detect_leaks=0", "-handle_int=0",
              "-handle_term=0", f->plan->engine_folder);
    WORDS_FORMAT(&arguments, "-seed=%u", /* never 0, which would stand for the clock */
                 1 + (unsigned)(pg_hash(settings->seed, f->plan->number) % INT32_MAX));
    if (settings->starts->raw && prepare_raw(f, &arguments, &error) != PG_OK)
        leave_with_error(f, &error);
    CLEANUP(free_pointer) const char **argv = words_array(&arguments);
    int count = 0;
    while (argv[count])
        count++;
    return settings->engine.run(&count, &(char **){(char **)argv}, test_one_input);
}
