#include "timing/measure.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/process.h"
#include "results/results.h"
#include "shim/shim.h"
#include "support/clock.h"
#include "support/messages.h"
#include "support/progress.h"
#include "support/values.h"
#include "text/allocate.h"
#include "timing/workload.h"

#define PREFIX "--benchmark_"
#define DEFAULT_MIN_TIME "0.1"
#define ADDED_FLAGS 3

/* On top of its limit, a plug-in's pass may take this many times what its trial run predicts. */
#define TRIAL_MARGIN 4

/* What the child shares with us. */
typedef struct timing_state {
    session_activity activity;
    const catalog_entry *_Atomic entry; /* the workload that was opened last */
    _Atomic double step_seconds;        /* the limit on one run of it, or 0 */
    bool wrong;
} timing_state;

typedef struct timing_run {
    const catalog *listed;
    const measure_options *options;
    timing_state *shared;

    /* Ours. */
    run_result ending;
    unsigned seen_changes;
    pg_error unprinted;

    /* The child's. */
    const catalog_entry *open; /* whose workload is in `work`: one at a time, to bound the memory */
    subject *solver;           /* of that workload, if it was opened by name */
    workload work;
    char label[48];
    pg_error error;
} timing_run;

/* What the shim hands back to the functions below. */
typedef struct binding {
    timing_run *owner;
    const catalog_entry *entry;
    uint64_t passes;   /* over its workload, the same in every repetition */
    uint64_t reported; /* repetitions of its rounds */
} binding;

static bool succeeded(const binding *bound, pg_status status)
{
    if (status != PG_OK)
        pg_error_prefix(&bound->owner->error, "%s: ", bound->entry->name);
    return status == PG_OK;
}

/* ---- A workload, in the child itself ------------------------------------------------------ */

static void close_workload(timing_run *all)
{
    workload_close(&all->work);
    subject_close(all->solver);
    all->solver = NULL;
}

static pg_status open_workload(timing_run *all, const catalog_entry *entry)
{
    close_workload(all);
    workload_kind kind = entry->kind;
    if (entry->timing == TIMING_BY_NAME)
        PG_TRY(workload_find(entry->name, &all->solver, &kind, &all->error));
    const workload_shape shape = workload_whole_pass(&kind);
    const double expected = entry->case_seconds * (double)shape.batch;
    const double limit = kind.solver ? subject_about(kind.solver)->settings.limits.cpu_seconds : 0;
    all->shared->entry = entry;
    all->shared->step_seconds =
        limit > 0 ? limit + subject_allowance_at(kind.solver, kind.n, shape.batch) +
                        TRIAL_MARGIN * expected
                  : 0;
    bool checked;
    PG_TRY(workload_open(&all->work, &kind, &shape, &all->shared->activity, &all->error));
    PG_TRY(workload_cross_check(&all->work, &checked, &all->error));
    PG_TRY(workload_warm_up(&all->work, &all->error));
    if (!checked)
        say("%s is not checked: no independent solver is fast enough", entry->name);
    snprintf(all->label, sizeof all->label, LABEL_INPUT "%08" PRIx64 LABEL_ANSWERS "%08" PRIx64,
             all->work.input_hash & UINT32_MAX, all->work.answer_hash & UINT32_MAX);
    all->open = entry;
    return PG_OK;
}

/* As many as the flags ask for. A pass is timed for this, unless one is expected to be enough. */
static pg_status count_passes(binding *bound, pg_error *error)
{
    const timing_rules *rules = &bound->owner->options->flags->rules;
    workload *work = &bound->owner->work;
    const double case_seconds = bound->entry->timing == TIMING_BY_NAME
                                    ? workload_case_cost(&work->kind) / 1e9
                                    : bound->entry->case_seconds;
    double passes = fmax(1, (double)rules->min_iterations / (double)work->count);
    if (case_seconds * (double)work->count < 2 * rules->min_seconds) {
        PG_TRY(workload_reset(work, error));
        const double start = clock_now();
        PG_TRY(workload_run(work, work->shape.steps, error));
        passes = rules->min_seconds / fmax(clock_now() - start, 1e-6);
    }
    bound->passes = (uint64_t)ceil(passes);
    return PG_OK;
}

static bool prepare_workload(void *user, shim_state *state)
{
    binding *bound = user;
    timing_run *all = bound->owner;
    if (all->open != bound->entry && !succeeded(bound, open_workload(all, bound->entry)))
        return false;
    if (bound->passes == 0 && !succeeded(bound, count_passes(bound, &all->error)))
        return false;
    state->items = all->work.count;
    state->calls = bound->passes;
    state->label = all->label;
    return succeeded(bound, workload_reset(&all->work, &all->error));
}

static bool run_workload(void *user, shim_state *state)
{
    const binding *bound = user;
    workload *work = &bound->owner->work;
    const pg_status status = workload_run(work, work->shape.steps, &bound->owner->error);
    state->memory = workload_memory(work);
    return succeeded(bound, status);
}

/* ---- Rounds, which have been timed already ------------------------------------------------ */

static bool prepare_rounds(void *user, shim_state *state)
{
    binding *bound = user;
    const timing_rules *rules = &bound->owner->options->flags->rules;
    const timed_files *files = &bound->entry->files;
    const repetition next = rounds_repetition(files, rules, bound->reported++ % rules->repetitions);
    *state = (shim_state){next.iterations, 1, .memory = files->memory, .seconds = next.seconds};
    return true;
}

/* ---- The run ------------------------------------------------------------------------------ */

static shim_benchmark benchmark_of(binding *bound)
{
    const catalog_entry *entry = bound->entry;
    if (is_timed_in_rounds(entry))
        return (shim_benchmark){entry->name, SHIM_MANUAL_TIME, prepare_rounds, NULL, bound};
    name_parts parts;
    const bool threaded = name_parse(entry->name, &parts) && parts.task == TASK_POOL;
    return (shim_benchmark){entry->name, threaded ? SHIM_REAL_TIME : SHIM_CPU_TIME,
                            prepare_workload, run_workload, bound};
}

static pg_status status_of(shim_outcome outcome, pg_error *error)
{
    if (outcome == SHIM_BAD_FLAG)
        return PG_FAIL(error, PG_BAD_INPUT, "see 'permgame bench --help' for the flags");
    if (outcome == SHIM_NO_MATCH)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "no benchmark matches; --benchmark_list_tests lists those that --n, "
                       "--family and --solvers choose and that are affordable");
    if (outcome == SHIM_NO_MEMORY)
        return PG_FAIL_MEMORY(error);
    return outcome == SHIM_FAILED ? error->status : PG_OK;
}

/* Drops the label from a row for the console. In JSON and CSV a quote comes before it instead. */
static void send_row(const char *line)
{
    const char *label = strstr(line, " " LABEL_INPUT);
    int length = 0;
    if (label)
        sscanf(label, " " LABEL_INPUT "%*8[0-9a-f]" LABEL_ANSWERS "%*8[0-9a-f]%n", &length);
    if (length > 0)
        dprintf(CALL_CHANNEL, "%.*s%s", (int)(label - line), line, label + length);
    else
        dprintf(CALL_CHANNEL, "%s", line);
}

static pg_status run_in_child(void *user, void *unused, pg_error *error)
{
    (void)unused;
    timing_run *all = user;
    const size_t count = all->listed->count;
    CLEANUP(free_pointer) binding *bindings = allocate(count, sizeof *bindings);
    CLEANUP(free_pointer) shim_benchmark *benchmarks = allocate(count, sizeof *benchmarks);
    for (size_t i = 0; i < count; i++) {
        bindings[i] = (binding){all, &all->listed->entries[i]};
        benchmarks[i] = benchmark_of(&bindings[i]);
    }
    const measure_options *options = all->options;
    CLEANUP(free_pointer)
    shim_fact *facts = allocate(json_object_size(options->context), sizeof *facts);
    shim_plan whole = {options->flags->theirs, benchmarks, count, facts, 0, send_row,
                       options->quiet};
    const char *key;
    const json_t *value;
    json_object_foreach(options->context, key, value) facts[whole.context_count++] =
        (shim_fact){key, json_string_value(value)};
    const pg_status status = status_of(shim_run(&whole), &all->error);
    all->shared->wrong = all->work.wrong;
    return status == PG_OK ? PG_OK : pg_error_copy(error, &all->error);
}

/* ---- Watching it -------------------------------------------------------------------------- */

static bool print_rows(timing_run *all)
{
    text *rows = &all->ending.process.output;
    if (rows->size > 0 && all->unprinted.status == PG_OK)
        write_results(rows->bytes, rows->size, &all->unprinted);
    text_clear(rows);
    return all->unprinted.status == PG_OK;
}

static bool attend(void *user, watched_child *child)
{
    timing_run *all = user;
    const timing_state *shared = all->shared;
    const unsigned changes = shared->activity.changes;
    if (changes != all->seen_changes)
        process_renew(child, (process_limits){shared->activity.running ? shared->step_seconds : 0});
    all->seen_changes = changes;
    if (all->options->quiet && shared->entry)
        progress_phase("timing %s", shared->entry->name);
    return print_rows(all);
}

/* Only a solver that was at work is to blame. */
static pg_status fail_as_cut_short(timing_run *all, pg_error *error)
{
    const process_result *ended = &all->ending.process;
    run_result_conclude_call(&all->ending);
    const char *detail = text_string(&all->ending.detail);
    all->shared->wrong = all->shared->activity.running && !process_was_killed_from_outside(ended);
    if (!all->shared->wrong)
        return PG_FAIL(error, PG_SYSTEM, "the process that times the benchmarks %s", detail);
    return PG_FAIL(error, PG_SYSTEM, "%s: %s: while it was timed, it %s", all->shared->entry->name,
                   verdict_name(all->ending.verdict), detail);
}

pg_status measure_run(catalog *listed, const measure_options *options, pg_error *error)
{
    timing_run all = {listed, options, allocate_shared(sizeof(timing_state))};
    const process_call call = {run_in_child, &all, .attend = attend};
    bool returned;
    pg_status status = process_run_call(&call, &all.ending.process, &returned, error);
    progress_end();
    if (!print_rows(&all))
        status = pg_error_copy(error, &all.unprinted);
    else if (status == PG_OK && !returned)
        status = fail_as_cut_short(&all, error);
    listed->wrong = all.shared->wrong;
    const catalog_entry *last = all.shared->entry;
    if (listed->wrong && last && last->timing == TIMING_WORKLOAD && last->kind.threads > 1) {
        pg_error_append(error, "\n");
        pg_error_append(error, subject_about(last->kind.solver)->threads_hint);
        pg_error_append(error, " To time it on one thread only, give --benchmark_filter=^solve.");
    }
    run_result_free(&all.ending);
    free_shared(all.shared, sizeof(timing_state));
    return status;
}

/* ---- Google Benchmark's flags ---------------------------------------------------------------- */

void flags_split(const char *const *argv, flags *out)
{
    size_t count = 0;
    while (argv[count])
        count++;
    *out = (flags){allocate(count + 1, sizeof(char *)),
                   allocate(count + ADDED_FLAGS + 1, sizeof(char *))};
    bool in_program = false;
    for (size_t i = 0, kept = 0; i < count; i++) {
        in_program = in_program || strcmp(argv[i], "--") == 0;
        if (!in_program && strncmp(argv[i], PREFIX, strlen(PREFIX)) == 0)
            out->theirs[out->count++] = argv[i];
        else
            out->ours[kept++] = argv[i];
    }
}

void flags_free(flags *all)
{
    free(all->ours);
    free(all->theirs);
}

/* What follows "--benchmark_NAME=" in `flag`, or NULL if it is another flag. */
static const char *value_in(const char *flag, const char *name)
{
    const char *rest = flag + strlen(PREFIX);
    const size_t length = strlen(name);
    return strncmp(rest, name, length) == 0 && rest[length] == '=' ? rest + length + 1 : NULL;
}

const char *flags_value(const flags *all, const char *name, const char *otherwise)
{
    for (size_t i = all->count; i-- > 0;)
        if (value_in(all->theirs[i], name))
            return value_in(all->theirs[i], name);
    char variable[64];
    snprintf(variable, sizeof variable, "BENCHMARK_%s", name);
    for (char *c = variable; *c; c++)
        *c = (char)toupper(*c);
    const char *value = getenv(variable);
    return value ? value : otherwise;
}

bool flags_enabled(const flags *all, const char *name)
{
    static const char *const off[] = {"0", "f", "n", "false", "no", "off"};
    const char *value = flags_value(all, name, "false");
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->theirs[i] + strlen(PREFIX), name) == 0)
            value = "true";
        else if (value_in(all->theirs[i], name))
            value = value_in(all->theirs[i], name);
    }
    for (size_t i = 0; i < PG_COUNT(off); i++)
        if (strcasecmp(value, off[i]) == 0)
            return false;
    return true;
}

/* `pairs` is "KEY=VALUE,...", or NULL. */
static bool has_key(const char *pairs, const char *key)
{
    const size_t length = strlen(key);
    for (const char *pair = pairs; pair; pair = strchr(pair, ',')) {
        pair += *pair == ',';
        if (strncmp(pair, key, length) == 0 && pair[length] == '=')
            return true;
    }
    return false;
}

bool flags_set_context(const flags *all, const char *key)
{
    bool found = has_key(getenv("BENCHMARK_CONTEXT"), key);
    for (size_t i = 0; i < all->count; i++)
        found |= has_key(value_in(all->theirs[i], "context"), key);
    return found;
}

/* Seconds, perhaps with an s after them, or a count of iterations with an x. */
static pg_status read_min_time(flags *all, pg_error *error)
{
    const char *word = flags_value(all, "min_time", DEFAULT_MIN_TIME);
    char *unit;
    const double amount = strtod(word, &unit);
    const bool counted = strcmp(unit, "x") == 0;
    if (unit == word || !(amount >= 0 && amount <= 1e9) ||
        (unit[0] && !counted && strcmp(unit, "s") != 0))
        return PG_FAIL(error, PG_BAD_INPUT,
                       PREFIX "min_time: found '%.64s', expected seconds, such as 0.5 or 0.5s",
                       word);
    all->rules.min_seconds = counted ? 0 : amount;
    all->rules.min_iterations = counted ? (uint64_t)amount : 1;
    return PG_OK;
}

pg_status flags_complete(flags *all, int fd, pg_error *error)
{
    all->rules.filter = flags_value(all, "filter", "");
    if (parse_number(flags_value(all, "repetitions", "1"), 1, 1000000, &all->rules.repetitions,
                     error) != PG_OK) {
        pg_error_prefix(error, PREFIX "repetitions: ");
        return PG_BAD_INPUT;
    }
    PG_TRY(read_min_time(all, error));
    snprintf(all->capture, sizeof all->capture, PREFIX "out=/proc/%d/fd/%d", getpid(), fd);

    /* Google Benchmark runs in a child, and cannot see whether our stdout is a terminal. */
    const bool chooses_colour = strcmp(flags_value(all, "color", "auto"), "auto") == 0;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!value_in(all->theirs[i], "min_time"))
            all->theirs[kept++] = all->theirs[i];
    if (chooses_colour)
        all->theirs[kept++] = stdout_takes_colour() ? PREFIX "color=true" : PREFIX "color=false";
    /* We choose the number of iterations: by its rule, a short time would take too many rounds. */
    all->theirs[kept++] = BENCHMARK_TIME_HAS_UNIT ? PREFIX "min_time=1x" : PREFIX "min_time=1e-12";
    all->theirs[kept++] = all->capture;
    all->theirs[kept] = NULL;
    all->count = kept;
    return PG_OK;
}
