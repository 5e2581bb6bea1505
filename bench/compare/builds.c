/*
 * Comparing two builds: the regression gate. Both run on one CPU, and take turns of about half a
 * millisecond, so whatever slows the machine slows both. Interleaving cannot cancel what differs
 * from one process to the next, such as where its memory lies; so each sample comes from a new pair
 * of workers. The rounds go over all benchmarks in turn, which spreads each over the whole run.
 */
#include <sched.h>
#include <stdlib.h>

#include "compare/methods.h"
#include "compare/protocol.h"
#include "compare/worker_pair.h"
#include "support/progress.h"
#include "system/cpu.h"

#define DEFAULT_ROUNDS 20
#define SMALLEST_STEP_NS 1e5  /* the most that one case, or one vector of cases, may cost */
#define PASS_SECONDS 0.002    /* every new worker goes through its input once before it is timed */
#define THREAD_SECONDS 0.004  /* of work for each thread of a pool, in a step */
#define THREADED_THRESHOLD 10 /* percent: the wall clock is noisier than CPU time */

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
