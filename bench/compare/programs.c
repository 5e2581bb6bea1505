/* Opening the two sides as commands, or as solutions, of which the old one may be in git. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "compare/runs.h"
#include "profile/profile.h"
#include "support/files.h"
#include "support/progress.h"

static subject_settings settings_of(const method_options *options)
{
    subject_settings settings = options->settings;
    process_limits *limits = &settings.limits;
    limits->cpu_seconds = limits->cpu_seconds > 0 ? limits->cpu_seconds : DEFAULT_TIMED_CPU_SECONDS;
    limits->memory = limits->memory > 0 ? limits->memory : DEFAULT_MEMORY;
    return settings;
}

pg_status compare_programs(const method_options *options, comparison *result, pg_error *error)
{
    const subject_settings settings = settings_of(options);
    PG_TRY(settings_fit_command(&settings, error));
    subject *sides[SIDES] = {NULL, NULL};
    for (int side = OLD; side < SIDES; side++)
        sides[side] = subject_open_command(options->commands[side], &settings);
    const pg_status status = compare_runs(sides, options, result, error);
    if (status == PG_OK && result->profile)
        profile_runs(sides, options, result);
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
    return status;
}

/*
 * Every solution is built with its functions aligned. That leaves a change of a few bytes within a
 * function free to shift the code after it, and its time by 10% or more, unless loops and the
 * targets of jumps are aligned too.
 */
static pg_status open_solution(const char *path, const char *shown, const method_options *options,
                               subject **opened, pg_error *error)
{
    static const char *const aligned[] = {"-falign-loops=64", "-falign-jumps=64", NULL};
    const subject_settings settings = settings_of(options);
    progress_phase("building %s", shown);
    const pg_status status =
        subject_open_solution(path, &(build_options){.purpose = options->purpose, .flags = aligned},
                              &settings, opened, options->build_errors, error);
    progress_end();
    return status;
}

/* Puts the folder of `shown` wherever that of `copy` stands, so that messages name REV:FILE. */
static void hide_copy(text *words, const char *copy, const char *shown)
{
    const size_t name_length = is_folder(copy) ? 0 : strlen(basename(copy));
    const size_t length = strlen(copy) - name_length, shown_length = strlen(shown) - name_length;
    text changed = {0};
    const char *rest = text_string(words);
    for (const char *found; (found = memmem(rest, strlen(rest), copy, length));) {
        text_add_bytes(&changed, rest, (size_t)(found - rest));
        text_add_bytes(&changed, shown, shown_length);
        rest = found + length;
    }
    text_add(&changed, rest);
    text_free(words);
    *words = changed;
}

/* An old commit that cannot be run is no fault of the change, so it gives no verdict. */
static void add_missing_side(comparison *result, const char *why)
{
    comparison_reserve(result, 1);
    row_fail(comparison_add(result, "run"), OLD, why);
}

static pg_status compare_opened(subject *const sides[SIDES], const method_options *options,
                                comparison *result, pg_error *error)
{
    PG_TRY(compare_runs(sides, options, result, error));
    for (int side = OLD; side < SIDES; side++)
        if (subject_about(sides[side])->driven)
            comparison_note(result, "Of %s, only the function was run.", result->sides[side]);
    const text *warnings = &subject_about(sides[NEW])->warnings;
    for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
        comparison_note(result, "In %s, %s", result->sides[NEW], warning);
    if (!subject_about(sides[OLD])->language || !subject_about(sides[NEW])->language)
        comparison_note(result, "Where an executable's code happens to lie can change its time by "
                                "10%% or more. Name the source files to rule that out.");
    return PG_OK;
}

/*
 * Builds it in the copy's working directory, so that a flag such as -Iinclude gives the old side
 * its own headers.
 */
static pg_status open_copy(const git_copy *copy, const char *shown, const method_options *options,
                           subject **opened, pg_error *error)
{
    const char *theirs = copy->working_directory.size > 0 ? copy->working_directory.bytes : ".";
    PG_TRY(directory_create(theirs, error));
    const int ours = open(".", O_PATH | O_CLOEXEC);
    if (ours < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot open the working directory");
    pg_status status = chdir(theirs) == 0
                           ? open_solution(copy->file.bytes, shown, options, opened, error)
                           : PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter %s", theirs);
    if (fchdir(ours) != 0)
        status = PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot return to the working directory");
    close(ours);
    return status;
}

static pg_status compare_with_copy(subject *sides[SIDES], const method_options *options,
                                   comparison *result, const git_copy *copy, pg_error *error)
{
    if (access(copy->file.bytes, F_OK) != 0) {
        add_missing_side(result, "that commit has no such file");
        return PG_OK;
    }
    const pg_status status = open_copy(copy, result->sides[OLD], options, &sides[OLD], error);
    if (status == PG_BAD_INPUT) {
        add_missing_side(result, "it does not build");
        return PG_OK;
    }
    PG_TRY(status);
    return compare_opened(sides, options, result, error);
}

/* `copy` is where the old side lies, or NULL if that is not in git. */
static pg_status open_and_compare(subject *sides[SIDES], const method_options *options,
                                  comparison *result, const git_copy *copy, pg_error *error)
{
    PG_TRY(open_solution(result->sides[NEW], result->sides[NEW], options, &sides[NEW], error));
    if (copy)
        return compare_with_copy(sides, options, result, copy, error);
    PG_TRY(open_solution(result->sides[OLD], result->sides[OLD], options, &sides[OLD], error));
    return compare_opened(sides, options, result, error);
}

/* The sides are built again, so that what was timed is as the judge would build it. */
static void profile_pair(subject *const timed[SIDES], method_options options,
                         const comparison *result, const git_copy *copy)
{
    if (!profile_accepts(timed[NEW], result->profile) ||
        !profile_accepts(timed[OLD], result->profile))
        return;
    options.purpose = BUILD_TO_PROFILE;
    options.build_errors = NULL;
    subject *sides[SIDES] = {NULL, NULL};
    const char *const *names = result->sides;
    pg_error error;
    if (open_solution(names[NEW], names[NEW], &options, &sides[NEW], &error) == PG_OK &&
        (copy ? open_copy(copy, names[OLD], &options, &sides[OLD], &error)
              : open_solution(names[OLD], names[OLD], &options, &sides[OLD], &error)) == PG_OK)
        profile_runs(sides, &options, result);
    else
        profile_note_failure(names[NEW], &error, result->profile);
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
}

/* Among `several`, a solution that does not build costs only its own row. */
static pg_status compare_pair(const method_options *options, comparison *result,
                              const git_copy *copy, pg_error *error)
{
    subject *sides[SIDES] = {NULL, NULL};
    pg_status status = open_and_compare(sides, options, result, copy, error);
    if (status == PG_OK && result->profile && sides[OLD])
        profile_pair(sides, *options, result, copy);
    if (status == PG_BAD_INPUT && options->several && !(sides[OLD] && sides[NEW])) {
        comparison_reserve(result, 1);
        row_fail(comparison_add(result, "run"), sides[NEW] ? OLD : NEW, error->message);
        status = PG_OK;
    }
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
    return status;
}

/* ---- Folders of solutions ----------------------------------------------------------------- */

static const char *find_namesake(const solution_list *found, const char *path)
{
    for (size_t i = 0; i < found->count; i++)
        if (strcmp(basename(found->paths[i]), basename(path)) == 0)
            return found->paths[i];
    return NULL;
}

/* Moves the rows over, each with the solution's name in front, and the notes that are new. */
static void absorb(comparison *result, comparison *part, const char *name)
{
    for (row *one = part->rows; one < part->rows + part->count; one++) {
        text named = {0};
        text_format(&named, "%s/%s", name, text_string(&one->name));
        text_free(&one->name);
        one->name = named;
        result->rows[result->count++] = *one;
    }
    for (const char *note = NULL; (note = text_next_item(&part->notes, note));)
        if (!memmem(text_string(&result->notes), result->notes.size, note, strlen(note) + 1))
            text_add_item(&result->notes, note);
    part->count = 0;
    comparison_free(part);
}

static pg_status compare_namesakes(const method_options *options, comparison *result,
                                   const git_copy *copy, const char *const paths[SIDES],
                                   pg_error *error)
{
    text shown = {0};
    git_copy inside = {.working_directory = copy ? copy->working_directory : (text){0}};
    text_add(&inside.file, paths[OLD]);
    text_format(&shown, "%s/%s", result->sides[OLD], basename(paths[OLD]));
    comparison part = *result;
    part.sides[OLD] = copy ? shown.bytes : paths[OLD];
    part.sides[NEW] = paths[NEW];
    part.notes = (text){0};
    part.rows = NULL;
    part.count = 0;
    const pg_status status = compare_pair(options, &part, copy ? &inside : NULL, error);
    absorb(result, &part, basename(paths[NEW]));
    text_free(&inside.file);
    text_free(&shown);
    return status;
}

/* Each solution of the new folder is compared with the one of its name in the old. */
static pg_status compare_folders(const method_options *options, comparison *result,
                                 const git_copy *copy, pg_error *error)
{
    const solution_list *current = options->several;
    const char *const old_folder = copy ? copy->file.bytes : result->sides[OLD];
    solution_list earlier = {0};
    pg_status status = solutions_find(&old_folder, 1, &earlier, error);
    if (status == PG_BAD_INPUT && copy) {
        add_missing_side(result, "that commit has no solution in this folder");
        solution_list_free(&earlier);
        return PG_OK;
    }
    comparison_reserve(result, current->count * PG_MAX_N + earlier.count);
    for (size_t i = 0; i < current->count && status == PG_OK; i++) {
        const char *const paths[SIDES] = {find_namesake(&earlier, current->paths[i]),
                                          current->paths[i]};
        if (paths[OLD])
            status = compare_namesakes(options, result, copy, paths, error);
        else
            comparison_add(result, basename(paths[NEW]))->status = ROW_ADDED;
    }
    for (size_t i = 0; i < earlier.count; i++)
        if (!find_namesake(current, earlier.paths[i]))
            comparison_add(result, basename(earlier.paths[i]))->status = ROW_REMOVED;
    for (left_out_entry out = {0}; left_out_next(&current->left_out, &out);)
        comparison_note(result, "Left out: %s: %s", out.path, out.reason);
    solution_list_free(&earlier);
    return status;
}

pg_status compare_solutions(const method_options *options, comparison *result, pg_error *error)
{
    pg_status (*const compare)(const method_options *, comparison *, const git_copy *, pg_error *) =
        options->several ? compare_folders : compare_pair;
    if (!options->revision)
        return compare(options, result, NULL, error);
    git_copy copy = {0};
    pg_status status = git_export(options->revision, &copy, error);
    if (status == PG_OK) {
        status = compare(options, result, &copy, error);
        hide_copy(options->build_errors, copy.file.bytes, result->sides[OLD]);
        for (size_t i = 0; i < result->count; i++)
            hide_copy(&result->rows[i].detail, copy.file.bytes, result->sides[OLD]);
    }
    git_copy_free(&copy);
    return status;
}
