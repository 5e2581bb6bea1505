#include "suite/subjects.h"

#include <dirent.h>
#include <stdlib.h>

#include "suite/outputs.h"
#include "support/files.h"
#include "support/progress.h"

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
    PG_TRY(subject_open_solver(name, &o->names->settings, &who, error));
    const bool ours = subject_about(who)->reference;
    PG_TRY(selection_add(o->chosen, who, name, error));
    return ours ? PG_OK : protect(o, name, error);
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
        status = selection_add(o->chosen, who, path, error);
    } else if (words.size > 0) {
        text_format(o->build_errors, "%spermgame: %s\n", words.bytes, error->message);
        ++*o->unbuilt;
        status = PG_OK;
    }
    text_free(&words);
    return status;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static pg_status add_file_or_folder(const opening *o, const char *path, pg_error *error)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0)
        return add_solution(o, path, error);
    pg_status status = PG_OK;
    bool any = false;
    text file = {0};
    for (int i = 0; i < count; i++) {
        text_clear(&file);
        text_format(&file, "%s%s%s", path, *basename(path) ? "/" : "", entries[i]->d_name);
        free(entries[i]);
        if (status == PG_OK && subject_is_solution(text_string(&file), NULL)) {
            any = true;
            status = add_solution(o, file.bytes, error);
        }
    }
    free(entries);
    text_free(&file);
    return any ? status : PG_FAIL(error, PG_BAD_INPUT, "%.400s holds no solution", path);
}

pg_status subjects_open(const subject_names *names, selection *chosen, text *build_errors,
                        size_t *unbuilt, pg_error *error)
{
    opening o = {names, chosen, build_errors, unbuilt};
    *unbuilt = 0;
    for (const char *const *path = names->solutions; *path; path++)
        PG_TRY(add_file_or_folder(&o, *path, error));
    if (*unbuilt > 0 && chosen->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "there is no solution to time");
    if (names->program) {
        PG_TRY(outputs_check_command(&names->output, 1, names->program, error));
        subject *who;
        PG_TRY(subject_open_command(names->program, &names->settings, &who, error));
        PG_TRY(selection_add(chosen, who, NULL, error));
    }
    if (names->solvers)
        return parse_list(names->solvers, add_solver, &o, error);
    if (names->solutions[0])
        return parse_list(BASELINE_SOLVER "," SUBJECT_AUTOMATIC, add_solver, &o, error);
    for (size_t i = 0; i < pg_solver_count(); i++)
        PG_TRY(add_solver(pg_solver_name(pg_solver_at(i)), &o, error));
    return PG_OK;
}
