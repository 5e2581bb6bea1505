/*
 * Comparing two builds: the regression gate. Both run on one CPU, and take turns of about half a
 * millisecond, so whatever slows the machine slows both. Interleaving cannot cancel what differs
 * from one process to the next, such as where its memory lies; so each sample comes from a new pair
 * of workers. The rounds go over all benchmarks in turn, which spreads each over the whole run.
 */
#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "compare/methods.h"
#include "compare/paired.h"
#include "compare/protocol.h"
#include "process/process.h"
#include "profile/profile.h"
#include "support/clock.h"
#include "support/progress.h"
#include "system/cpu.h"
#include "timing/shape.h"

#define DEFAULT_ROUNDS 20
#define SMALLEST_STEP_NS 1e5  /* the most that one case, or one vector of cases, may cost */
#define PASS_SECONDS 0.002    /* every new worker goes through its input once before it is timed */
#define THREAD_SECONDS 0.004  /* of work for each thread of a pool, in a step */
#define THREADED_THRESHOLD 10 /* percent: the wall clock is noisier than CPU time */

#define HELLO "hello " PROTOCOL_VERSION "\n"
#define REPLY_SECONDS 120
#define SAMPLE_SECONDS 0.018 /* of CPU time, for both sides together */
#define MIN_BLOCKS 3
#define MAX_BLOCKS 64

#define THREADED_BLOCKS 4
#define PARALLEL_SHARE 0.7 /* of the CPUs that its threads should have, a side must have had */

/* One benchmark in both builds. What goes wrong in a worker becomes the status of its row. */
typedef struct worker_pair {
    const char *programs[SIDES];
    workload_shape shape;
    unsigned threads; /* if not 0, it is timed by the wall clock */
    unsigned cpus;    /* that those threads may use */
    row *row;         /* names the benchmark, and takes the results */
    paired *samples;
} worker_pair;

/* ---- Talking to a worker ------------------------------------------------------------------ */

/* What follows `word` and a space in `reply`, or NULL. */
static const char *after(const char *word, const char *reply)
{
    const size_t length = strlen(word);
    return strncmp(reply, word, length) == 0 && reply[length] == ' ' ? reply + length + 1 : NULL;
}

/* The running worker of one side. Starts as {0}. */
typedef struct resident {
    watched_child *running;
    process_result said; /* its output is the last reply */
} resident;

static pg_status resident_start(const char *program, resident *worker, pg_error *error)
{
    const char *const argv[] = {program, "worker", NULL};
    return process_start(&(process_request){argv, .converses = true}, &worker->said,
                         &worker->running, error);
}

static void resident_stop(resident *worker)
{
    process_finish(&worker->running, NULL);
    process_result_free(&worker->said);
}

/* If no reply comes, the worker is stopped and the result is PG_SYSTEM, with how it ended. */
static pg_status resident_ask(resident *worker, const char *request, pg_error *error)
{
    if (!worker->running)
        return PG_FAIL(error, PG_SYSTEM, "is not running");
    if (process_ask(worker->running, request, (process_limits){REPLY_SECONDS, REPLY_SECONDS}))
        return PG_OK;
    CLEANUP(text_free) text how = {0};
    const pg_status status = process_finish(&worker->running, error);
    process_describe(&worker->said, &how);
    resident_stop(worker);
    return status == PG_OK ? PG_FAIL(error, PG_SYSTEM, "%s", how.bytes) : status;
}

static pg_status read_greeting(resident *worker, json_t **context, pg_error *error)
{
    PG_TRY(resident_ask(worker, HELLO, error));
    const char *rest = after("ok " PROTOCOL_VERSION, text_string(&worker->said.output));
    if (!rest)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "does not speak version " PROTOCOL_VERSION " of the workers' protocol");
    return parse_json(rest, strlen(rest), context, error);
}

static pg_status worker_greet(const char *program, json_t **context, pg_error *error)
{
    CLEANUP(resident_stop) resident worker = {0};
    PG_TRY(resident_start(program, &worker, error));
    const pg_status status = read_greeting(&worker, context, error);
    if (status != PG_OK && status != PG_INTERRUPTED)
        error_in_file(error, program);
    return status;
}

/* ---- Replies ------------------------------------------------------------------------------ */

static bool is_measurable(const worker_pair *bench)
{
    return bench->row->status == ROW_MEASURED;
}

static void add_opening(const worker_pair *bench, text *requests)
{
    const workload_shape *shape = &bench->shape;
    text_format(requests, "open %s %" PRIu64 " %zu %zu\n", text_string(&bench->row->name),
                shape->seed, shape->batch, shape->steps);
}

/* Each reply ends in a NUL or a line feed. */
static void check_openings(row *one, const char *const replies[SIDES])
{
    const char *hashes[SIDES];
    for (int side = OLD; side < SIDES; side++) {
        hashes[side] = after("ok", replies[side]);
        if (after("unknown", replies[side]))
            row_refuse(one, side == OLD ? ROW_ADDED : ROW_REMOVED, "");
        else if (!hashes[side])
            row_fail(one, side, replies[side]);
    }
    if (!hashes[OLD] || !hashes[NEW])
        return;
    if (strncmp(hashes[OLD], hashes[NEW], strcspn(hashes[OLD], " ") + 1) != 0)
        row_refuse(one, ROW_NO_BASE, "the workloads differ: the sides draw other cases");
    else if (strncmp(hashes[OLD], hashes[NEW], strcspn(hashes[OLD], "\n")) != 0)
        row_refuse(one, ROW_ANSWERS_DIFFER, "the sides answered the same cases differently");
}

/* ---- Time --------------------------------------------------------------------------------- */

/* A worker that ends or stalls fails the row, and leaves an empty reply. */
static pg_status ask(worker_pair *bench, resident *workers, int side, const char *request,
                     pg_error *error)
{
    const pg_status status = resident_ask(&workers[side], request, error);
    if (status != PG_SYSTEM)
        return status;
    pg_error_prefix(error, "the worker ");
    row_fail(bench->row, side, error->message);
    return PG_OK;
}

static pg_status open_both(worker_pair *bench, resident *workers, int first, pg_error *error)
{
    CLEANUP(text_free) text request = {0};
    add_opening(bench, &request);
    for (int turn = 0; turn < SIDES; turn++) {
        const int side = block_side(first, turn);
        PG_TRY(resident_start(bench->programs[side], &workers[side], error));
        PG_TRY(ask(bench, workers, side, HELLO, error));
        PG_TRY(ask(bench, workers, side, request.bytes, error));
    }
    const char *const replies[] = {text_string(&workers[OLD].said.output),
                                   text_string(&workers[NEW].said.output)};
    check_openings(bench->row, replies);
    return PG_OK;
}

/* Stores the number in an "ok NUMBER" reply. Any other reply fails the row. */
static pg_status ask_number(worker_pair *bench, resident *workers, int side, const char *request,
                            uint64_t *number, pg_error *error)
{
    *number = 0;
    PG_TRY(ask(bench, workers, side, request, error));
    const char *reply = text_string(&workers[side].said.output);
    const char *digits = after("ok", reply);
    if (!digits || parse_number(digits, 0, UINT64_MAX, number, NULL) != PG_OK)
        row_fail(bench->row, side, reply);
    return PG_OK;
}

/* Of all its threads; 0 if the system does not tell. */
static double cpu_seconds_of(const resident *worker)
{
    clockid_t clock;
    struct timespec used;
    if (!worker->running || clock_getcpuclockid(process_id(worker->running), &clock) != 0 ||
        clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

typedef struct block_times {
    double seconds[SIDES];     /* what is compared: CPU time, or wall time for threads */
    double cpu_seconds[SIDES]; /* for threads */
} block_times;

static pg_status run_turn(worker_pair *bench, resident *workers, int side, block_times *times,
                          pg_error *error)
{
    const double cpu_before = bench->threads ? cpu_seconds_of(&workers[side]) : 0;
    const double start = clock_now();
    uint64_t nanoseconds;
    PG_TRY(ask_number(bench, workers, side, "run 1\n", &nanoseconds, error));
    if (nanoseconds == 0)
        row_fail(bench->row, side, "the worker reported a time of zero");
    times->seconds[side] += bench->threads ? clock_now() - start : (double)nanoseconds * 1e-9;
    if (bench->threads && is_measurable(bench))
        times->cpu_seconds[side] += cpu_seconds_of(&workers[side]) - cpu_before;
    return PG_OK;
}

/*
 * On a busy machine threads take turns, and a pool that runs one job at a time looks no worse than
 * a sound one. So a block counts only if one side, either one, did run its threads at once.
 */
static bool block_counts(const worker_pair *bench, const block_times *times)
{
    const double cpus = fmin(bench->threads, bench->cpus);
    for (int side = OLD; side < SIDES; side++)
        if (times->cpu_seconds[side] >= PARALLEL_SHARE * cpus * times->seconds[side])
            return true;
    return false;
}

static bool wants_block(const worker_pair *bench, size_t blocks, double spent)
{
    if (bench->threads)
        return blocks < THREADED_BLOCKS;
    return blocks < MIN_BLOCKS || (blocks < MAX_BLOCKS && spent < SAMPLE_SECONDS);
}

static pg_status sample_memory(worker_pair *bench, resident *workers, pg_error *error)
{
    for (int side = OLD; side < SIDES; side++) {
        uint64_t bytes;
        PG_TRY(ask_number(bench, workers, side, "memory\n", &bytes, error));
        paired_add_memory(bench->samples, side, bytes, bench->row);
    }
    return PG_OK;
}

/* The median of the blocks, so that those which something else disturbed do not count. */
static pg_status run_blocks(worker_pair *bench, resident *workers, pg_random *random,
                            pg_error *error)
{
    double log_ratios[MAX_BLOCKS], old_seconds[MAX_BLOCKS], spent = 0;
    size_t kept = 0;
    for (size_t blocks = 0; wants_block(bench, blocks, spent); blocks++) {
        const int first = random_side(random);
        block_times times = {{0}};
        for (int turn = 0; turn < BLOCK_TURNS && is_measurable(bench); turn++)
            PG_TRY(run_turn(bench, workers, block_side(first, turn), &times, error));
        if (!is_measurable(bench))
            return PG_OK;
        spent += times.seconds[OLD] + times.seconds[NEW];
        if (block_counts(bench, &times)) {
            log_ratios[kept] = log(times.seconds[NEW] / times.seconds[OLD]);
            old_seconds[kept++] = times.seconds[OLD];
        }
    }
    if (kept < MIN_BLOCKS) {
        bench->samples->discarded++;
        return PG_OK;
    }
    const double cases = (double)bench->shape.batch * SIDE_TURNS;
    paired_add(bench->samples, median(old_seconds, kept) / cases, median(log_ratios, kept),
               bench->row);
    return sample_memory(bench, workers, error);
}

static void stop_both(resident (*workers)[SIDES])
{
    for (int side = OLD; side < SIDES; side++)
        resident_stop(&(*workers)[side]);
}

/* Takes one sample, from a fresh pair of workers. */
static pg_status worker_pair_sample(worker_pair *bench, pg_random *random, pg_error *error)
{
    CLEANUP(stop_both) resident workers[SIDES] = {{0}};
    PG_TRY(open_both(bench, workers, random_side(random), error));
    return run_blocks(bench, workers, random, error);
}

/* ---- Instructions ------------------------------------------------------------------------- */

/* Leaves the replies to "open" and "run" in `run`. `profile` is as in struct callgrind. */
static pg_status count_side(const worker_pair *bench, int side, process_result *run,
                            instruction_count *count, text *profile, pg_error *error)
{
    CLEANUP(text_free) text requests = {0};
    text_add(&requests, HELLO);
    add_opening(bench, &requests);
    text_format(&requests, "run %zu\n", bench->shape.steps);

    const char *const argv[] = {bench->programs[side], "worker", NULL};
    const process_limits limits = {.cpu_seconds = REPLY_SECONDS * CALLGRIND_SLOWDOWN};
    callgrind counter = {PROTOCOL_COUNTED_FUNCTION, .profile = profile};
    pg_status status = callgrind_prepare(&counter, argv, error);
    if (status == PG_OK)
        status = process_run(
            &(process_request){counter.argv, requests.bytes, requests.size, limits}, run, error);
    *count = callgrind_finish(&counter);
    if (status == PG_OK && !process_succeeded(run)) {
        text *why = &requests;
        text_clear(why);
        text_add(why, "under callgrind, the worker ");
        process_describe(run, why);
        text_format(why, ": %.300s", text_string(&run->stderr_text));
        row_fail(bench->row, side, text_string(why));
    }
    return status;
}

static void worker_pair_profile(worker_pair bench, json_t *profile)
{
    const char *name = text_string(&bench.row->name);
    row trouble = {.name = bench.row->name}; /* the real row has its verdict already */
    bench.row = &trouble;
    text files[SIDES] = {{0}};
    process_result run = {0};
    pg_error error = {PG_OK};
    for (int side = OLD; side < SIDES && error.status == PG_OK; side++) {
        error.status =
            count_side(&bench, side, &run, &(instruction_count){0}, &files[side], &error);
        if (error.status == PG_OK && trouble.status != ROW_MEASURED)
            pg_error_set(&error, PG_SYSTEM, 0, "%.400s", text_string(&trouble.detail));
    }
    if (error.status == PG_OK)
        profile_files(name, "one pass over its cases", files, profile);
    else
        profile_note_failure(name, &error, profile);
    process_result_free(&run);
    text_free(&trouble.detail);
    text_free(&files[OLD]);
    text_free(&files[NEW]);
}

static const char *next_line(const char *lines)
{
    const char *end = strchrnul(lines, '\n');
    return *end ? end + 1 : end;
}

static pg_status worker_pair_count(worker_pair *bench, pg_error *error)
{
    process_result runs[SIDES] = {{0}};
    instruction_count counts[SIDES] = {{0}};
    const char *replies[SIDES];
    pg_status status = PG_OK;
    for (int side = OLD; side < SIDES && status == PG_OK; side++) {
        status = count_side(bench, side, &runs[side], &counts[side], NULL, error);
        replies[side] = next_line(text_string(&runs[side].output));
    }
    if (status == PG_OK)
        check_openings(bench->row, replies);
    for (int side = OLD; side < SIDES; side++) {
        if (status == PG_OK && is_measurable(bench) && !after("ok", next_line(replies[side])))
            row_fail(bench->row, side, next_line(replies[side]));
        process_result_free(&runs[side]);
    }
    row_set_counts(bench->row, counts, bench->shape.batch * bench->shape.steps);
    return status;
}

/* ---- All the benchmarks ------------------------------------------------------------------- */

typedef struct gate {
    const method_options *options;
    comparison *result;
    text programs[SIDES];
    json_t *contexts[SIDES];
    worker_pair *pairs; /* these two have an element for each row */
    paired *samples;
    cpu_set_t all_cpus;
    cpu_set_t one_cpu;
    pg_random random;
} gate;

static void gate_free(gate *g)
{
    progress_end();
    free(g->samples);
    free(g->pairs);
    for (int side = OLD; side < SIDES; side++) {
        text_free(&g->programs[side]);
        json_decref(g->contexts[side]);
    }
}

static pg_status greet_both(gate *g, pg_error *error)
{
    for (int side = OLD; side < SIDES; side++) {
        text_format(&g->programs[side], "%s/" PROTOCOL_PROGRAM, g->result->sides[side]);
        PG_TRY(worker_greet(g->programs[side].bytes, &g->contexts[side], error));
    }
    comparison_note(g->result, "Commits: %s against %s", member_string(g->contexts[OLD], "commit"),
                    member_string(g->contexts[NEW], "commit"));
    comparison_note_contexts(g->result, (const json_t *const *)g->contexts, true);
    return PG_OK;
}

static pg_status add_pair(const char *name, void *user, pg_error *error)
{
    gate *g = user;
    subject *solver;
    workload_kind kind;
    PG_TRY(workload_find(name, &solver, &kind, error));
    const unsigned threads = kind.task == TASK_POOL ? kind.threads : 0;
    workload_shape shape =
        workload_shape_for(&kind, threads ? THREAD_SECONDS * threads : PASS_SECONDS);
    subject_close(solver);
    if (threads && g->options->instructions)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: threads are compared by time, not instructions",
                       name);
    if (g->options->seed.given)
        shape.seed = g->options->seed.value;

    const size_t index = g->result->count;
    g->pairs[index] = (worker_pair){.programs = {g->programs[OLD].bytes, g->programs[NEW].bytes},
                                    .shape = shape,
                                    .threads = threads,
                                    .cpus = pg_cpu_count(),
                                    .row = comparison_add(g->result, name),
                                    .samples = &g->samples[index]};
    if (threads)
        g->pairs[index].row->least_threshold = THREADED_THRESHOLD;
    return PG_OK;
}

static pg_status add_named_pairs(gate *g, const char *names, pg_error *error)
{
    size_t count = 1;
    for (const char *c = names; *c; c++)
        count += *c == ',';
    comparison_reserve(g->result, count);
    g->pairs = allocate(count, sizeof *g->pairs);
    g->samples = allocate(count, sizeof *g->samples);
    PG_TRY(parse_list(names, add_pair, g, error));
    for (size_t i = 0; i < count && g->result->threshold < THREADED_THRESHOLD; i++) {
        if (g->pairs[i].threads) {
            comparison_note(g->result,
                            "Pools are timed by the wall clock, with a threshold of %d%%.",
                            THREADED_THRESHOLD);
            break;
        }
    }
    return PG_OK;
}

/* The largest size that is quick enough; and the judge's largest too, if that is smaller. */
static void name_sizes_of(const pg_solver *solver, text *names)
{
    unsigned n = pg_solver_max_n(solver);
    while (n > PG_JUDGE_MIN_N && pg_solver_cost(solver, n, 1) > SMALLEST_STEP_NS)
        n--;
    if (n > PG_JUDGE_MAX_N)
        text_format(names, "solve/%s/" DEFAULT_FAMILY "/%u,", pg_solver_name(solver),
                    PG_JUDGE_MAX_N);
    text_format(names, "solve/%s/" DEFAULT_FAMILY "/%u,", pg_solver_name(solver), n);
}

/* The default set is every solver, the parser, and the pool if threads can be timed. */
static pg_status add_pairs(gate *g, pg_error *error)
{
    if (g->options->benchmarks)
        return add_named_pairs(g, g->options->benchmarks, error);
    CLEANUP(text_free) text names = {0};
    for (size_t i = 0; i < pg_solver_count(); i++)
        name_sizes_of(pg_solver_at(i), &names);
    text_format(&names, "parse/" DEFAULT_FAMILY "/%u", PG_JUDGE_MAX_N);
    if (!g->options->instructions && pg_cpu_count() > 1)
        text_format(&names, ",pool/" BASELINE_SOLVER "/" DEFAULT_FAMILY "/%u/2", PG_JUDGE_MAX_N);
    return add_named_pairs(g, names.bytes, error);
}

static void choose_cpu(gate *g)
{
    sched_getaffinity(0, sizeof g->all_cpus, &g->all_cpus);
    const int cpu = sched_getcpu();
    CPU_SET((size_t)(cpu < 0 ? 0 : cpu), &g->one_cpu);
}

static pg_status run_rounds(void *user, pg_error *error)
{
    gate *g = user;
    const unsigned rounds = g->options->rounds ? g->options->rounds : DEFAULT_ROUNDS;
    uint64_t samples = 0;
    progress_phase("comparing");
    for (unsigned round = 0; round < rounds; round++) {
        for (worker_pair *bench = g->pairs; bench < g->pairs + g->result->count; bench++) {
            if (bench->row->status != ROW_MEASURED)
                continue;
            /* The workers inherit this. If the system refuses it, the intervals are wider. */
            sched_setaffinity(0, sizeof(cpu_set_t), bench->threads ? &g->all_cpus : &g->one_cpu);
            PG_TRY(worker_pair_sample(bench, &g->random, error));
            progress_count(++samples, "samples", (round + 1.0) / rounds);
        }
    }
    progress_end();
    return PG_OK;
}

static pg_status measure(gate *g, pg_error *error)
{
    const method_options *options = g->options;
    PG_TRY(greet_both(g, error));
    PG_TRY(add_pairs(g, error));
    if (!options->instructions) {
        choose_cpu(g);
        const sampler source = {run_rounds, g, g->samples, options->rounds == 0, options->confirm};
        return paired_measure(&source, g->result, error);
    }
    progress_phase("counting instructions");
    for (size_t i = 0; i < g->result->count; i++) {
        PG_TRY(worker_pair_count(&g->pairs[i], error));
        progress_count(i + 1, "benchmarks", (double)(i + 1) / (double)g->result->count);
    }
    return PG_OK;
}

/* Of the benchmarks on one thread, the one whose time rose most, or else fell least. */
static void profile_worst(const gate *g)
{
    const worker_pair *worst = NULL;
    for (const worker_pair *bench = g->pairs; bench < g->pairs + g->result->count; bench++)
        if (!bench->threads && bench->row->samples > 0 &&
            (!worst || bench->row->log_ratio.value > worst->row->log_ratio.value))
            worst = bench;
    progress_phase("profiling");
    if (worst)
        worker_pair_profile(*worst, g->result->profile);
}

pg_status compare_builds(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(gate_free) gate g = {options, result, .random = {draw_seed()}};
    PG_TRY(measure(&g, error));
    if (result->profile)
        profile_worst(&g);
    return PG_OK;
}
