/*
 * Comparing two builds: the regression gate. Both run on one CPU, and take turns of about half a
 * millisecond, so whatever slows the machine slows both. What interleaving cannot cancel is the
 * luck of a process, such as where its memory lies; so each sample comes from a new pair of
 * workers. The rounds go over all benchmarks in turn, which spreads each over the whole run.
 */
#include <sched.h>
#include <stdlib.h>

#include "compare/methods.h"
#include "compare/protocol.h"
#include "compare/trial.h"
#include "support/progress.h"

#define DEFAULT_ROUNDS 20
#define PASS_SECONDS 0.002 /* every new worker goes through its input once before it is timed */

static const char default_set[] = "solve/memo/uniform/9,"
                                  "solve/bitmask/uniform/11,"
                                  "solve/bottomup/uniform/12,"
                                  "solve/simd/uniform/15,"
                                  "solve/simd/uniform/20,"
                                  "solve/sliced/uniform/15,"
                                  "solve/table/uniform/9,"
                                  "parse/uniform/15";

typedef struct gate {
    const method_options *options;
    comparison *result;
    text programs[SIDES];
    trial *trials; /* one for each row */
    pg_random random;
    progress bar;
    uint64_t samples;
} gate;

static pg_status greet_both(gate *g, pg_error *error)
{
    json_t *contexts[SIDES] = {NULL, NULL};
    pg_status status = PG_OK;
    for (int side = OLD; side < SIDES && status == PG_OK; side++) {
        text_format(&g->programs[side], "%s/" PROTOCOL_PROGRAM, g->result->sides[side]);
        status = worker_greet(text_string(&g->programs[side]), &contexts[side], error);
    }
    if (status == PG_OK) {
        text_format(&g->result->notes, "Commits: %s against ",
                    member_string(contexts[OLD], "commit"));
        comparison_note(g->result, member_string(contexts[NEW], "commit"));
        comparison_note_contexts(g->result, (const json_t *const *)contexts, true);
    }
    for (int side = OLD; side < SIDES; side++)
        json_decref(contexts[side]);
    return status;
}

static pg_status add_trial(const char *name, void *user, pg_error *error)
{
    gate *g = user;
    workload_kind kind;
    PG_TRY(workload_find(name, &kind, error));
    if (kind.task == TASK_POOL)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: the gate runs on one CPU; compare stored results for threads", name);
    trial *added = &g->trials[g->result->count];
    *added = (trial){{text_string(&g->programs[OLD]), text_string(&g->programs[NEW])},
                     workload_shape_for(&kind, PASS_SECONDS),
                     comparison_add(g->result, name)};
    if (g->options->seed.given)
        added->shape.seed = g->options->seed.value;
    return PG_OK;
}

static pg_status add_trials(gate *g, pg_error *error)
{
    const char *names = g->options->benchmarks ? g->options->benchmarks : default_set;
    size_t count = 1;
    for (const char *c = names; *c; c++)
        count += *c == ',';
    PG_TRY(comparison_reserve(g->result, count, error));
    g->trials = calloc(count, sizeof *g->trials);
    return g->trials ? parse_list(names, add_trial, g, error) : PG_FAIL_MEMORY(error);
}

/* The workers inherit this. Where it is refused, the intervals show the cost. */
static void stay_on_this_cpu(void)
{
    const int cpu = sched_getcpu();
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)(cpu < 0 ? 0 : cpu), &only);
    sched_setaffinity(0, sizeof only, &only);
}

/* Samples and then judges the rows that are ROW_MEASURED. */
static pg_status run_rounds(gate *g, pg_error *error)
{
    const unsigned rounds = g->options->rounds ? g->options->rounds : DEFAULT_ROUNDS;
    for (unsigned round = 0; round < rounds; round++) {
        for (size_t i = 0; i < g->result->count; i++) {
            if (g->trials[i].row->status != ROW_MEASURED)
                continue;
            PG_TRY(trial_sample(&g->trials[i], &g->random, error));
            progress_show(&g->bar, ++g->samples, (round + 1.0) / rounds);
        }
    }
    return comparison_judge(g->result, error);
}

/* Noisy rows get as many samples again, on top of those that they have. */
static pg_status extend_noisy(gate *g, pg_error *error)
{
    for (size_t i = 0; i < g->result->count; i++)
        if (g->trials[i].row->status == ROW_NOISY)
            g->trials[i].row->status = ROW_MEASURED;
    return run_rounds(g, error);
}

/* Slower rows are measured afresh, and stay slower only if that run agrees. */
static pg_status confirm_slower(gate *g, pg_error *error)
{
    for (trial *bench = g->trials; bench < g->trials + g->result->count; bench++) {
        row *one = bench->row;
        if (one->status != ROW_SLOWER)
            continue;
        text_format(&one->detail, "measured twice; the first run gave %s",
                    format_change(one->change).chars);
        one->status = ROW_MEASURED;
        bench->samples = (paired){{0}};
        PG_TRY(run_rounds(g, error));
        if (one->status < ROW_UNCONFIRMED)
            one->status = ROW_UNCONFIRMED;
    }
    return PG_OK;
}

static pg_status measure(gate *g, pg_error *error)
{
    PG_TRY(greet_both(g, error));
    PG_TRY(add_trials(g, error));
    if (g->options->instructions) {
        for (size_t i = 0; i < g->result->count; i++) {
            PG_TRY(trial_count(&g->trials[i], error));
            progress_show(&g->bar, i + 1, (double)(i + 1) / (double)g->result->count);
        }
        return PG_OK;
    }
    stay_on_this_cpu();
    PG_TRY(run_rounds(g, error));
    if (g->options->rounds == 0)
        PG_TRY(extend_noisy(g, error));
    return g->options->confirm ? confirm_slower(g, error) : PG_OK;
}

pg_status compare_builds(const method_options *options, comparison *result, pg_error *error)
{
    gate g = {options, result, .random = {draw_seed()}, .bar = progress_start("samples")};
    const pg_status status = measure(&g, error);
    progress_clear(&g.bar);
    free(g.trials);
    for (int side = OLD; side < SIDES; side++)
        text_free(&g.programs[side]);
    return status;
}
