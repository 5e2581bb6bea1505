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
 * If it needs its neighbour or its whole file to get there, it is tried with those.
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
#include "support/files.h"

_Static_assert(CHANNEL_MAX_CASES == GAMES_MAX_CASES, "the server counts for each case of a file");

/* A loop that compares entries turns at most this often, so a higher count is no progress. */
#define LARGEST_TELLING_COUNT (PG_JUDGE_MAX_N + 1)

/* The ordinary build gets one in so many of the inputs that reach nothing new. */
#define ORDINARY_STRIDE 8

/* libFuzzer clears and reads all of these for each input, so there are fewer than edges. */
#define ENGINE_COUNTERS 4096

/* The coverage is measured on the inputs that are kept, and on so many of the others. */
#define MOST_SAMPLED 64

typedef enum origin {
    FROM_ENGINE, /* libFuzzer has taken it over from another fuzzer */
    FROM_USER,   /* from the user's corpus */
    FROM_STARTS, /* one of our own starting inputs */
    FROM_CLUE,
    FROM_MUTATOR,
    NO_INPUT, /* the mutator's file is not full yet */
} origin;

/* How the case of a clue is tried next. */
typedef enum clue_trial {
    TRY_ALONE,
    TRY_AFTER_PREVIOUS,
    TRY_WHOLE_FILE,
    TRIED_ALL,
} clue_trial;

/* A case of the last file, and an edge that it passed more often than any case before it. */
typedef struct clue {
    size_t at;
    uint16_t edge;
    uint8_t count;
    clue_trial trial;
} clue;

typedef struct fuzzer {
    const fuzzer_plan *plan;
    campaign_state *state;
    fork_server *server;
    judge *judge;
    bool has_started; /* libFuzzer has tried its own first inputs, which we do not run */
    double deadline;  /* 0 while the starting inputs run */

    attempt input; /* the next to run, and then its run under the fork server */
    origin origin;
    size_t clue_at; /* with FROM_CLUE, the index of the clue's case in `input` */
    attempt judged;
    uint64_t plain_inputs; /* how many have reached nothing new */

    mutator mutator;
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

static bool is_single(const attempt *input)
{
    return input->raw || input->count == 1;
}

/* The server counts raw bytes as one case. */
static uint8_t counts_of_run(const attempt *input, const edge *passed)
{
    uint8_t counts = passed->counts[0];
    for (size_t at = 1; at < input->count; at++)
        counts |= passed->counts[at];
    return counts;
}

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
        f->clues[f->clue_count++] = (clue){at, number, count};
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
    const bool reached = counts_of_run(&f->input, passed) > 0;
    if (reached && !state->reached[number] && !atomic_exchange(&state->reached[number], true)) {
        state->totals.edges++;
        found->edge = true;
    }
    const uint8_t count = telling_count(passed, 0);
    if (is_single(&f->input) && count > state->highest[number]) {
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
    for (size_t i = 0; i < run->seen_count && (is_single(&f->input) || found->edge); i++)
        f->counters[i % ENGINE_COUNTERS] |= counts_of_run(&f->input, &run->edges[run->seen[i]]);
}

static void add_leads(fuzzer *f, const news *found)
{
    const attempt *a = &f->input;
    /* Each starting input is larger than the one before, which alone raises the counts. */
    const bool leads_alone = found->edge_alone || (found->higher_count && f->deadline > 0);
    if (leads_alone)
        lead_stack_push(&f->mutator.leads, a->cases, 1, 0);
    if (leads_alone && found->only_alone)
        lead_stack_push(&f->mutator.file_leads, a->cases, 1, 0);
    if (found->edge && f->origin == FROM_CLUE && a->count > 1 && a->count <= SHORT_FILE)
        lead_stack_push(&f->mutator.file_leads, a->cases, a->count, f->clue_at);
}

/* Returns whether the input is worth keeping. */
static bool learn(fuzzer *f)
{
    const channel *run = fork_server_channel(f->server);
    if (f->origin == FROM_MUTATOR && !is_single(&f->input)) {
        for (size_t i = 0; i < run->seen_count; i++)
            collect_clues(f, run->seen[i], &run->edges[run->seen[i]]);
        return false;
    }
    news found = {0};
    for (size_t i = 0; i < run->seen_count && f->origin != FROM_ENGINE; i++)
        record_edge(f, run->seen[i], &run->edges[run->seen[i]], &found);
    show_to_engine(f, &found);
    if (!f->input.raw)
        add_leads(f, &found);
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
        totals->sanitized[n] += f->input.run.verdict != VERDICT_INCOMPLETE;
    }
}

static pg_status save(const attempt *a, const char *folder, pg_error *error)
{
    CLEANUP(corpus_free) corpus one = {a->raw};
    attempt_add_input(a, corpus_add(&one));
    return corpus_save(&one, folder, error);
}

static pg_status keep(const fuzzer *f, pg_error *error)
{
    PG_TRY(save(&f->input, f->plan->kept_folder, error));
    return f->plan->settings->keeps_sample ? save(&f->input, f->plan->sample_folder, error) : PG_OK;
}

/*
 * The instrumented build is slower and larger than the ordinary one. So if it keeps to the limits,
 * the ordinary build would too.
 */
static bool needs_ordinary_build(const fuzzer *f)
{
    const run_result *run = &f->input.run;
    return f->origin == FROM_USER || f->origin == FROM_STARTS ||
           (f->origin == FROM_MUTATOR && f->clue_count > 0) || run->verdict != VERDICT_PASS ||
           !judge_is_within_limits(f->judge, &run->process);
}

/* The judge makes runs of its own, so a failure counts only if it comes without the fork server. */
static pg_status ask_judge(fuzzer *f, pg_error *error)
{
    attempt_copy_input(&f->judged, &f->input);
    PG_TRY(judge_input(f->judge, &f->judged, error));
    if (verdict_is_finding(f->input.run.verdict))
        PG_TRY(judge_sanitized(f->judge, &f->judged, &(bool){false}, error));
    if (f->judged.run.verdict == VERDICT_PASS)
        return PG_OK;
    keep(f, NULL); /* the finding matters more than a full disk */
    leave_with_failure(f, &f->judged);
}

static pg_status run_input(fuzzer *f, pg_error *error)
{
    attempt *a = &f->input;
    PG_TRY(fork_server_run(f->server, a, error));
    PG_TRY(judge_answers(f->judge, a, error));
    const bool abandoned = a->run.verdict == VERDICT_INCOMPLETE;
    f->state->totals.runs++;
    f->state->totals.abandoned_runs += abandoned;

    const bool is_new = !abandoned && learn(f);
    const bool is_share = !is_new && f->plain_inputs++ % ORDINARY_STRIDE == 0;
    if (is_new && f->origin != FROM_USER)
        PG_TRY(keep(f, error));
    if (is_share && f->plan->settings->keeps_sample && f->deadline > 0 &&
        f->state->sampled++ < MOST_SAMPLED)
        PG_TRY(save(a, f->plan->sample_folder, error));
    const bool ordinary = is_new || is_share || needs_ordinary_build(f);
    if (ordinary)
        PG_TRY(ask_judge(f, error));
    count_run(f, ordinary ? &f->judged : a, ordinary);
    return PG_OK;
}

static void set_cases(fuzzer *f, const pg_perm *cases, size_t count)
{
    attempt_set_cases(&f->input, cases, count);
    f->input.ending = judge_ending_for(f->judge, cases, count);
}

static pg_status set_from_engine(fuzzer *f, span bytes, pg_error *error)
{
    if (f->plan->settings->raw) {
        CLEANUP(text_free) text copy = {0};
        text_add_bytes(&copy, bytes.data, bytes.size);
        return attempt_set_bytes(&f->input, &copy, error);
    }
    const games decoded = games_decode(&f->mutator.domain, bytes);
    set_cases(f, decoded.cases, decoded.count);
    return PG_OK;
}

static int test_one_input(const uint8_t *data, size_t size)
{
    fuzzer *f = &self;
    pg_error error;
    if (!f->has_started) {
        f->counters[0] = 1; /* libFuzzer would give up if none of them reached anything */
        return 0;
    }
    if (f->origin == FROM_ENGINE && set_from_engine(f, (span){data, size}, &error) != PG_OK)
        leave_with_error(f, &error);
    if (f->origin != NO_INPUT && run_input(f, &error) != PG_OK)
        leave_with_error(f, &error);
    f->origin = FROM_ENGINE;
    return 0;
}

/* ---- Choosing the next ----------------------------------------------------------------------- */

static bool needs_trial(const fuzzer *f, const clue *one)
{
    if (one->trial == TRY_ALONE)
        return f->state->highest[one->edge] < one->count;
    return one->trial != TRIED_ALL && !f->state->reached[one->edge];
}

/* Returns false if no clue is left. */
static bool follow_clue(fuzzer *f)
{
    while (f->clue_count > 0 && !needs_trial(f, &f->clues[f->clue_count - 1]))
        f->clue_count--;
    if (f->clue_count == 0)
        return false;
    const games *file = &f->mutator.file;
    clue *one = &f->clues[f->clue_count - 1];
    const clue_trial trial = one->trial++;
    const size_t before =
        trial == TRY_WHOLE_FILE ? one->at : trial == TRY_AFTER_PREVIOUS && one->at > 0;
    set_cases(f, file->cases + one->at - before,
              trial == TRY_WHOLE_FILE ? file->count : before + 1);
    f->clue_at = before;
    return true;
}

/* Sets the input and its origin. `data` is the input that libFuzzer picked from its corpus. */
static pg_status choose_input(fuzzer *f, uint8_t *data, size_t size, size_t max_size,
                              pg_error *error)
{
    const campaign_settings *settings = f->plan->settings;
    const size_t start = f->deadline == 0 ? f->state->next_start++ : SIZE_MAX;
    if (start < settings->starts->count) {
        f->origin = start < settings->stored ? FROM_USER : FROM_STARTS;
        return corpus_load(settings->starts, start, &f->input, error);
    }
    if (f->deadline == 0)
        f->deadline = clock_now() + settings->seconds;
    if (clock_now() >= f->deadline)
        leave(f);
    f->origin = follow_clue(f) ? FROM_CLUE : FROM_MUTATOR;
    if (f->origin == FROM_CLUE)
        return PG_OK;
    if (settings->raw) {
        CLEANUP(text_free) text bytes = {0};
        mutator_change_bytes(&f->mutator, &settings->engine, data, size, max_size, &bytes);
        return attempt_set_bytes(&f->input, &bytes, error);
    }
    const games picked = games_decode(&settings->domain, (span){data, size});
    const games *file = mutator_feed(&f->mutator, &picked);
    if (file)
        set_cases(f, file->cases, file->count);
    else
        f->origin = NO_INPUT;
    return PG_OK;
}

/* For libFuzzer's corpus. It takes no empty input and no long one, though the program gets them. */
static size_t encode(const attempt *input, uint8_t *data, size_t max_size)
{
    if (input->raw) {
        const text *bytes = &input->bytes;
        const size_t size = bytes->size == 0 ? 1 : bytes->size < max_size ? bytes->size : max_size;
        memcpy(data, text_string(bytes), size);
        return size;
    }
    games file = {.count = input->count};
    memcpy(file.cases, input->cases, input->count * sizeof *input->cases);
    return games_encode(&file, data, max_size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    fuzzer *f = &self;
    f->has_started = true;
    f->mutator.random = (pg_random){seed};
    pg_error error;
    if (choose_input(f, data, size, max_size, &error) != PG_OK)
        leave_with_error(f, &error);
    return f->origin == NO_INPUT ? size : encode(&f->input, data, max_size);
}

extern const embedded_file dictionary_file[];

/* The dictionary goes into this process's own working directory. */
static pg_status add_raw_arguments(text *arguments, pg_error *error)
{
    WORDS_FORMAT(arguments, "-max_len=%d", LARGEST_MUTATED_INPUT);
    WORDS_FORMAT(arguments, "-dict=%s", dictionary_file->name);
    return embedded_files_write(dictionary_file, ".", error);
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
    if (settings->raw && add_raw_arguments(&arguments, &error) != PG_OK)
        leave_with_error(f, &error);
    CLEANUP(free_pointer) const char **argv = words_array(&arguments);
    int count = 0;
    while (argv[count])
        count++;
    return settings->engine.run(&count, &(char **){(char **)argv}, test_one_input);
}
