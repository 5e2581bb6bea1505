#include "suite/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "results/results.h"
#include "shim/shim.h"
#include "suite/crash.h"
#include "suite/workload.h"

typedef struct suite {
    catalog *listed;
    const catalog_entry *open; /* whose workload is in `work`: one at a time, to bound the memory */
    subject *solver;           /* of that workload, if it was opened by name */
    workload work;
    char label[48];
    run_timer timer;
    pg_error error;
} suite;

/* What the shim hands back to the functions below. */
typedef struct binding {
    suite *owner;
    const catalog_entry *entry;
} binding;

static bool succeeded(const binding *bound, pg_status status)
{
    if (status != PG_OK)
        pg_error_prefix(&bound->owner->error, "%s: ", bound->entry->name);
    return status == PG_OK;
}

/* ---- In our process ----------------------------------------------------------------------- */

static void close_workload(suite *all)
{
    crash_attribute_to(NULL);
    workload_close(&all->work);
    subject_close(all->solver);
    all->solver = NULL;
}

static pg_status open_workload(suite *all, const catalog_entry *entry)
{
    close_workload(all);
    workload_kind kind = entry->kind;
    if (entry->timing == TIMING_BY_NAME)
        PG_TRY(workload_find(entry->name, &all->solver, &kind, &all->error));
    else
        crash_attribute_to(entry->name);
    const workload_shape shape = workload_shape_for(&kind, PASS_SECONDS);
    bool checked;
    PG_TRY(workload_open(&all->work, &kind, &shape, &all->error));
    PG_TRY(workload_cross_check(&all->work, &checked, &all->error));
    PG_TRY(workload_warm_up(&all->work, &all->error));
    if (!checked) {
        text_add(&all->listed->notes, entry->name);
        text_add_item(&all->listed->notes, " is not checked: no independent solver is fast enough");
    }
    snprintf(all->label, sizeof all->label, LABEL_INPUT "%08" PRIx64 LABEL_ANSWERS "%08" PRIx64,
             all->work.input_hash & UINT32_MAX, all->work.answer_hash & UINT32_MAX);
    all->open = entry;
    return PG_OK;
}

static bool prepare_workload(void *user, shim_state *state)
{
    const binding *bound = user;
    suite *all = bound->owner;
    if (all->open != bound->entry && !succeeded(bound, open_workload(all, bound->entry)))
        return false;
    *state = (shim_state){all->work.count, all->label};
    return true;
}

static bool run_workload(void *user, shim_state *state)
{
    const binding *bound = user;
    workload *work = &bound->owner->work;
    const pg_status status = workload_run(work, work->shape.steps, &bound->owner->error);
    state->memory = workload_memory(work);
    return succeeded(bound, status);
}

/* ---- In a process of its own -------------------------------------------------------------- */

static bool prepare_process(void *user, shim_state *state)
{
    const catalog_entry *entry = ((const binding *)user)->entry;
    state->items = entry->timing == TIMING_CASES ? entry->run.count : 1;
    return true;
}

static bool run_process(void *user, shim_state *state)
{
    const binding *bound = user;
    suite *all = bound->owner;
    const pg_status status = (bound->entry->timing == TIMING_CASES ? timer_run_cases : timer_run)(
        &all->timer, &bound->entry->run, &state->seconds, &all->error);
    state->seconds = fmax(state->seconds, 0); /* after a start-up that was slow by chance */
    if (all->timer.last.process.peak_memory > state->memory)
        state->memory = all->timer.last.process.peak_memory;
    return succeeded(bound, status);
}

/* ---- The run ------------------------------------------------------------------------------ */

static shim_benchmark benchmark_of(binding *bound)
{
    const catalog_entry *entry = bound->entry;
    if (entry->timing == TIMING_WHOLE_RUN || entry->timing == TIMING_CASES)
        return (shim_benchmark){entry->name, SHIM_MANUAL_TIME, prepare_process, run_process, bound};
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

pg_status suite_run(catalog *listed, const suite_options *options, pg_error *error)
{
    suite all = {listed};
    binding *bindings = allocate(listed->count + 1, sizeof *bindings);
    shim_benchmark *benchmarks = allocate(listed->count + 1, sizeof *benchmarks);
    shim_fact *facts = allocate(json_object_size(options->context) + 1, sizeof *facts);
    shim_outcome outcome = SHIM_NO_MEMORY;
    if (bindings && benchmarks && facts && options->context) {
        for (size_t i = 0; i < listed->count; i++) {
            bindings[i] = (binding){&all, &listed->entries[i]};
            benchmarks[i] = benchmark_of(&bindings[i]);
        }
        shim_suite whole = {options->flags, benchmarks, listed->count, facts, 0, options->quiet};
        const char *key;
        const json_t *value;
        json_object_foreach(options->context, key, value) facts[whole.context_count++] =
            (shim_fact){key, json_string_value(value)};
        outcome = shim_run(&whole);
    }
    listed->wrong = all.work.wrong || all.timer.wrong;
    close_workload(&all);
    run_result_free(&all.timer.last);
    free(facts);
    free(benchmarks);
    free(bindings);
    const pg_status status = status_of(outcome, &all.error);
    if (status != PG_OK)
        pg_error_copy(error, &all.error);
    return status;
}
