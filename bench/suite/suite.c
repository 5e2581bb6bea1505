#include "suite/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "results/results.h"
#include "suite/context.h"
#include "suite/program.h"
#include "suite/workload.h"
#include "support/messages.h"

#define PASS_SECONDS 0.08
#define SLOW_CASE_SECONDS 1 /* a program that takes this long is spared the larger sizes */

typedef struct suite suite;

typedef struct entry {
    suite *owner;
    char name[NAME_SIZE];
    pg_draw first; /* these two are for a program's benchmarks */
    size_t count;
} entry;

struct suite {
    entry *entries;
    shim_benchmark *benchmarks;
    size_t count;
    const entry *open; /* whose workload is in `work`: one at a time, to bound the memory */
    workload work;
    char label[48];
    program_timer timer;
    pg_error error;
};

static bool succeeded(const entry *subject, pg_status status)
{
    if (status != PG_OK)
        pg_error_prefix(&subject->owner->error, "%s: ", subject->name);
    return status == PG_OK;
}

static entry *add_entry(suite *all, shim_clock clock, shim_function *prepare, shim_function *run)
{
    entry *added = &all->entries[all->count];
    added->owner = all;
    all->benchmarks[all->count++] = (shim_benchmark){added->name, clock, prepare, run, added};
    return added;
}

/* ---- Our own workloads -------------------------------------------------------------------- */

static pg_status open_workload(suite *all, const entry *subject)
{
    workload_kind kind;
    PG_TRY(workload_find(subject->name, &kind, &all->error));
    const workload_shape shape = workload_shape_for(&kind, PASS_SECONDS);
    workload_close(&all->work);
    PG_TRY(workload_open(&all->work, &kind, &shape, &all->error));
    PG_TRY(workload_cross_check(&all->work, &all->error));
    PG_TRY(workload_warm_up(&all->work, &all->error));
    snprintf(all->label, sizeof all->label, LABEL_INPUT "%08" PRIx64 LABEL_ANSWERS "%08" PRIx64,
             all->work.input_hash & UINT32_MAX, all->work.answer_hash & UINT32_MAX);
    all->open = subject;
    return PG_OK;
}

static bool prepare_workload(void *user, shim_state *state)
{
    const entry *subject = user;
    suite *all = subject->owner;
    if (all->open != subject && !succeeded(subject, open_workload(all, subject)))
        return false;
    *state = (shim_state){all->work.count, all->label};
    return true;
}

static bool run_workload(void *user, shim_state *state)
{
    const entry *subject = user;
    workload *work = &subject->owner->work;
    const pg_status status = workload_run(work, work->shape.steps, &subject->owner->error);
    state->memory = pg_context_memory(work->context);
    return succeeded(subject, status);
}

static void add_workloads(suite *all, const text *names)
{
    for (const char *name = NULL; (name = text_next_item(names, name));) {
        name_parts parts;
        const bool threaded = name_parse(name, &parts) && parts.task == TASK_POOL;
        entry *added = add_entry(all, threaded ? SHIM_REAL_TIME : SHIM_CPU_TIME, prepare_workload,
                                 run_workload);
        snprintf(added->name, NAME_SIZE, "%s", name);
    }
}

/* ---- A user's program --------------------------------------------------------------------- */

static bool prepare_program(void *user, shim_state *state)
{
    state->items = ((const entry *)user)->count;
    return true;
}

static bool run_program(void *user, shim_state *state)
{
    const entry *subject = user;
    suite *all = subject->owner;
    const pg_status status = subject->first.n == 0
                                 ? program_time_startup(&all->timer, &state->seconds, &all->error)
                                 : program_time_cases(&all->timer, subject->first, subject->count,
                                                      &state->seconds, &all->error);
    state->seconds = fmax(state->seconds, 0); /* after a start-up that was slow by chance */
    if (all->timer.last.run.peak_memory > state->memory)
        state->memory = all->timer.last.run.peak_memory;
    return succeeded(subject, status);
}

static pg_status add_program_sizes(suite *all, const selection *chosen, const pg_family *family)
{
    for (unsigned n = PG_JUDGE_MIN_N; n <= PG_MAX_N; n++) {
        if (!selection_has(chosen, family, n))
            continue;
        entry next = {all, .first = {family, n, WORKLOAD_SEED}};
        snprintf(next.name, NAME_SIZE, "solve/" PROGRAM_SOLVER "/%s/%u", pg_family_name(family), n);
        const pg_status status =
            program_choose_count(&all->timer, next.first, &next.count, &all->error);
        if (!succeeded(&next, status))
            return status;
        if (next.count == 0) {
            say("%s is left out: its time is lost in the program's start-up", next.name);
            continue;
        }
        *add_entry(all, SHIM_MANUAL_TIME, prepare_program, run_program) = next;
        if (next.count == 1 && all->timer.last.run.cpu_seconds > SLOW_CASE_SECONDS) {
            say("%s takes seconds a case, so larger sizes are left out", next.name);
            break;
        }
    }
    return PG_OK;
}

static pg_status add_program(suite *all, const selection *chosen)
{
    double seconds;
    PG_TRY(program_time_startup(&all->timer, &seconds, &all->error));
    *add_entry(all, SHIM_MANUAL_TIME, prepare_program, run_program) =
        (entry){all, STARTUP_NAME, .count = 1};
    for (size_t i = 0; i < pg_family_count(); i++)
        PG_TRY(add_program_sizes(all, chosen, pg_family_at(i)));
    return PG_OK;
}

/* ---- The run ------------------------------------------------------------------------------ */

static pg_status run_shim(suite *all, const suite_plan *plan)
{
    shim_fact facts[CONTEXT_FACTS + 1];
    context_describe(facts);
    text program = {0};
    if (plan->chosen.with_program)
        text_add_command(&program, plan->program.argv);
    facts[CONTEXT_FACTS] = (shim_fact){"program", text_string(&program)};
    const shim_outcome outcome =
        shim_run(&(shim_suite){plan->flags, all->benchmarks, all->count, facts,
                               CONTEXT_FACTS + (program.size > 0), plan->quiet});
    text_free(&program);

    if (outcome == SHIM_BAD_FLAG)
        return PG_FAIL(&all->error, PG_BAD_INPUT, "see 'permgame bench --help' for the flags");
    if (outcome == SHIM_NO_MATCH)
        return PG_FAIL(&all->error, PG_BAD_INPUT,
                       "no benchmark matches; --benchmark_list_tests lists those that --n, "
                       "--family and --solvers choose and that are affordable");
    if (outcome == SHIM_NO_MEMORY)
        return PG_FAIL_MEMORY(&all->error);
    return outcome == SHIM_FAILED ? all->error.status : PG_OK;
}

static pg_status fill_and_run(suite *all, const suite_plan *plan, const text *names)
{
    PG_TRY(text_status(names, &all->error));
    size_t capacity = 1 + pg_family_count() * PG_MAX_N; /* for a program */
    for (size_t i = 0; i < names->size; i++)
        capacity += names->bytes[i] == '\0';
    all->entries = calloc(capacity, sizeof *all->entries);
    all->benchmarks = calloc(capacity, sizeof *all->benchmarks);
    if (!all->entries || !all->benchmarks)
        return PG_FAIL_MEMORY(&all->error);
    if (plan->chosen.with_program)
        PG_TRY(add_program(all, &plan->chosen));
    add_workloads(all, names);
    return run_shim(all, plan);
}

pg_status suite_run(const suite_plan *plan, bool *wrong, pg_error *error)
{
    suite all = {.timer = {plan->program}};
    text names = {0};
    catalog_list(&plan->chosen, &names);
    const pg_status status = fill_and_run(&all, plan, &names);
    *wrong = all.work.wrong || all.timer.wrong;
    if (status != PG_OK)
        pg_error_copy(error, &all.error);
    text_free(&names);
    workload_close(&all.work);
    solution_result_free(&all.timer.last);
    free(all.benchmarks);
    free(all.entries);
    return status;
}
