#include "timing/subjects.h"

#include "report/describe.h"
#include "support/interrupt.h"

#define MAX_SOLUTIONS_TIMED (MAX_SUBJECTS - 2) /* beside the baseline and our fastest */

static pg_status add_solver(const char *name, void *user, pg_error *error)
{
    bench_subjects *all = user;
    subject *who;
    const subject_settings settings = {.limits.cpu_seconds =
                                           all->solutions.settings.limits.cpu_seconds};
    PG_TRY(subject_open_solver(name, &settings, &who, error));
    const char *path = strchr(name, '/') ? name : NULL;
    CLEANUP(free_pointer) char *own_name = path ? solution_name_of(path) : NULL;
    return selection_add(&all->chosen, who, path ? TIMING_WORKLOAD : TIMING_BY_NAME, path, own_name,
                         error);
}

static void say_about(const char *heading, const char *path, const char *words)
{
    CLEANUP(text_free) text line = {0};
    text_add_plain(&line, path);
    text_add(&line, ": ");
    text_add_plain(&line, words);
    say_progress("%s: %s", heading, line.bytes);
}

/* Solutions from two checkouts can have one name. Then neither gets it, and paths serve. */
static const char *name_in_run(const roster *solutions, const solution *one)
{
    for (size_t i = 0; i < solutions->count; i++) {
        const solution *other = &solutions->solutions[i];
        if (strcmp(other->name, one->name) == 0 && strcmp(other->path, one->path) != 0)
            return one->path;
    }
    return one->name;
}

static pg_status try_solution(void *user, solution *one, pg_error *error)
{
    bench_subjects *all = user;
    for (const char *warning = NULL; (warning = text_next_item(&one->warnings, warning));)
        say_about("warning", one->label.bytes, warning);
    subject *who = one->judged;
    one->judged = NULL; /* the selection takes it over */
    PG_TRY(selection_add(&all->chosen, who, TIMING_CASES, one->command ? NULL : one->path,
                         name_in_run(&all->solutions, one), error));
    const pg_status status = catalog_add_program(&all->listed, &all->chosen, error);
    if (status != PG_OK)
        selection_remove(&all->chosen, who);
    return status;
}

/* Returns the new entry. */
static json_t *add_untimed(bench_subjects *all, const char *path, verdict outcome,
                           const char *message)
{
    json_t *entry = json_pack("{s:o, s:s, s:o}", "path", string_of(path), "verdict",
                              verdict_name(outcome), "message", string_of(message));
    json_array_append_new(all->untimed, entry);
    all->listed.wrong = false;
    return entry;
}

static void record(void *user, solution *one)
{
    bench_subjects *all = user;
    const bool unbuilt = solution_trouble_verdict(one) == VERDICT_BUILD_ERROR;
    fputs(text_string(&one->build_errors), stderr);
    if (one->trouble.status == PG_OK || interrupt_signal())
        return;
    if (all->listed.wrong || (unbuilt && !all->listed.is_lone))
        all->code = EXIT_FINDING;
    else if (all->code == EXIT_PASS && !all->listed.is_lone)
        all->code = EXIT_NO_VERDICT;
    const verdict outcome = all->listed.wrong ? all->listed.verdict : solution_trouble_verdict(one);
    json_object_update_new(add_untimed(all, one->label.bytes, outcome,
                                       unbuilt ? "it does not build" : one->trouble.message),
                           build_json(&one->variant, one->toolchain.bytes));
}

static pg_status add_solutions(bench_subjects *all, pg_error *error)
{
    roster *solutions = &all->solutions;
    if (solutions->count > MAX_SOLUTIONS_TIMED)
        return PG_FAIL(error, PG_TOO_LARGE, "found %zu solutions, expected at most %d",
                       solutions->count, MAX_SOLUTIONS_TIMED);
    for (left_out_entry out = {0}; left_out_next(&solutions->left_out, &out);)
        say_about("left out", out.path, out.reason);
    all->listed.is_lone = roster_is_lone(solutions);
    all->untimed = json_array();
    roster_run(solutions, &(roster_task){all, try_solution, record});
    PG_TRY(interrupt_check(error));
    return all->listed.is_lone ? pg_error_copy(error, &solutions->solutions->trouble) : PG_OK;
}

pg_status subjects_open(bench_subjects *all, pg_error *error)
{
    PG_TRY(add_solutions(all, error));
    const bool names_files = all->solutions.count > 0 && !all->solutions.solutions->command;
    if (all->solvers || names_files)
        PG_TRY(parse_list(all->solvers ? all->solvers : BASELINE_SOLVER "," SUBJECT_AUTOMATIC,
                          add_solver, all, error));
    else
        for (size_t i = 0; i < pg_solver_count(); i++)
            PG_TRY(add_solver(pg_solver_name(pg_solver_at(i)), all, error));
    return catalog_add_solvers(&all->listed, &all->chosen, error);
}

pg_status subjects_time_rounds(bench_subjects *all, const timing_rules *rules, pg_error *error)
{
    for (;;) {
        const subject *failed;
        const pg_status status = rounds_run(&all->listed, rules, &failed, error);
        if (!all->listed.wrong || all->listed.is_lone)
            return status;
        all->code = EXIT_FINDING;
        const subject_traits *about = subject_about(failed);
        json_object_update_new(add_untimed(all, about->name, all->listed.verdict, error->message),
                               build_json(about->settings.variant, about->toolchain));
        selection_remove(&all->chosen, failed);
    }
}

void subjects_say_notes(const bench_subjects *all)
{
    for (const char *note = NULL; (note = text_next_item(&all->listed.notes, note));)
        say_progress("%s", note);
    for (size_t i = 0; !all->listed.is_lone && i < json_array_size(all->untimed); i++) {
        const json_t *one = json_array_get(all->untimed, i);
        CLEANUP(text_free) text path = {0};
        text_add_plain(&path, member_string(one, "path"));
        say("%s is not timed: %s", path.bytes, member_string(one, "message"));
    }
}

void subjects_free(bench_subjects *all)
{
    catalog_free(&all->listed);
    selection_close(&all->chosen);
    roster_free(&all->solutions);
    json_decref(all->untimed);
}
