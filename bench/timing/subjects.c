#include "timing/subjects.h"

#include <stdio.h>

#include "judge/options.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/progress.h"
#include "support/values.h"

#define MAX_SOLUTIONS_TIMED (MAX_SUBJECTS - 2) /* beside the baseline and our fastest */

typedef struct opening {
    subject_names *names;
    selection *chosen;
} opening;

static pg_status add_solver(const char *name, void *user, pg_error *error)
{
    const opening *o = user;
    subject *who;
    const subject_settings settings = {.limits.cpu_seconds = o->names->settings.limits.cpu_seconds};
    PG_TRY(subject_open_solver(name, &settings, &who, error));
    if (!strchr(name, '/'))
        return selection_add(o->chosen, who, TIMING_BY_NAME, NULL, error);
    return selection_add(o->chosen, who, TIMING_WORKLOAD, name, error);
}

static void say_about(const char *heading, const char *path, const char *words)
{
    text line = {0};
    text_add_plain(&line, path);
    text_add(&line, ": ");
    text_add_plain(&line, words);
    say("%s: %s", heading, line.bytes);
    text_free(&line);
}

static pg_status add_solution(const opening *o, const char *path, pg_error *error)
{
    progress_phase("building %s", path);
    subject *who;
    text words = {0};
    pg_status status =
        subject_open_solution(path, &(build_options){0}, &o->names->settings, &who, &words, error);
    progress_end();
    if (status == PG_OK) {
        const text *warnings = &subject_about(who)->warnings;
        for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
            say_about("warning", path, warning);
        status = selection_add(o->chosen, who, TIMING_CASES, path, error);
    } else if (words.size > 0) {
        fprintf(stderr, "%spermgame: %s\n", words.bytes, error->message);
        o->names->unbuilt++;
        status = PG_OK;
    }
    text_free(&words);
    return status;
}

static pg_status add_solutions(const opening *o, pg_error *error)
{
    subject_names *names = o->names;
    solution_list *found = &names->found;
    PG_TRY(
        solutions_choose(names->solutions, names->solution_count, &names->settings, found, error));
    if (found->count > MAX_SOLUTIONS_TIMED)
        return PG_FAIL(error, PG_TOO_LARGE, "found %zu solutions, expected at most %d",
                       found->count, MAX_SOLUTIONS_TIMED);
    for (left_out_entry out = {0}; left_out_next(&found->left_out, &out);)
        say_about("left out", out.path, out.reason);
    for (size_t i = 0; i < found->count; i++)
        PG_TRY(add_solution(o, found->paths[i], error));
    if (o->chosen->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "there is no solution to time");
    return PG_OK;
}

pg_status subjects_open(subject_names *names, selection *chosen, pg_error *error)
{
    opening o = {names, chosen};
    if (names->solution_count > 0)
        PG_TRY(add_solutions(&o, error));
    if (names->program) {
        if (names->solution_count == 0)
            PG_TRY(settings_fit_command(&names->settings, error));
        PG_TRY(outputs_check(&names->output, 1, names->program, error));
        subject *who = subject_open_command(names->program, &names->settings);
        PG_TRY(selection_add(chosen, who, TIMING_CASES, NULL, error));
    }
    if (names->solvers)
        return parse_list(names->solvers, add_solver, &o, error);
    if (names->solution_count > 0)
        return parse_list(BASELINE_SOLVER "," SUBJECT_AUTOMATIC, add_solver, &o, error);
    for (size_t i = 0; i < pg_solver_count(); i++)
        PG_TRY(add_solver(pg_solver_name(pg_solver_at(i)), &o, error));
    return PG_OK;
}
