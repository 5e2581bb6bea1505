#include "timing/subjects.h"

#include "subject/folder.h"
#include "support/files.h"
#include "support/progress.h"
#include "timing/arguments.h"

#define MAX_SOLUTIONS_TIMED (MAX_SUBJECTS - 2) /* beside the baseline and our fastest */

typedef struct opening {
    const subject_names *names;
    selection *chosen;
    text *build_errors;
    size_t *unbuilt;
} opening;

static pg_status protect(const opening *o, const char *input, pg_error *error)
{
    return outputs_check(&o->names->output, 1, &input, 1, error);
}

static pg_status add_solver(const char *name, void *user, pg_error *error)
{
    const opening *o = user;
    subject *who;
    const subject_settings settings = {.limits.cpu_seconds = o->names->settings.limits.cpu_seconds};
    PG_TRY(subject_open_solver(name, &settings, &who, error));
    if (!strchr(name, '/'))
        return selection_add(o->chosen, who, TIMING_BY_NAME, NULL, error);
    PG_TRY(selection_add(o->chosen, who, TIMING_WORKLOAD, name, error));
    return protect(o, name, error);
}

static pg_status add_solution(const opening *o, const char *path, pg_error *error)
{
    PG_TRY(protect(o, path, error));
    progress_phase("building %s", path);
    subject *who;
    text words = {0};
    pg_status status =
        subject_open_solution(path, SUBJECT_AS_JUDGED, &o->names->settings, &who, &words, error);
    progress_end();
    if (status == PG_OK) {
        status = selection_add(o->chosen, who, TIMING_CASES, path, error);
    } else if (words.size > 0) {
        text_format(o->build_errors, "%spermgame: %s\n", words.bytes, error->message);
        ++*o->unbuilt;
        status = PG_OK;
    }
    text_free(&words);
    return status;
}

static pg_status add_solutions(const opening *o, pg_error *error)
{
    solution_list found = {0};
    pg_status status = solutions_find(o->names->solutions, o->names->solution_count, &found, error);
    if (status == PG_OK && found.count > MAX_SOLUTIONS_TIMED)
        status = PG_FAIL(error, PG_TOO_LARGE, "found %zu solutions, expected at most %d",
                         found.count, MAX_SOLUTIONS_TIMED);
    for (size_t i = 0; i < found.count && status == PG_OK; i++)
        status = add_solution(o, found.paths[i], error);
    solution_list_free(&found);
    if (status == PG_OK && o->chosen->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "there is no solution to time");
    return status;
}

pg_status subjects_open(const subject_names *names, selection *chosen, text *build_errors,
                        size_t *unbuilt, pg_error *error)
{
    opening o = {names, chosen, build_errors, unbuilt};
    *unbuilt = 0;
    if (names->solution_count > 0)
        PG_TRY(add_solutions(&o, error));
    if (names->program) {
        PG_TRY(outputs_check_command(&names->output, 1, names->program, error));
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
