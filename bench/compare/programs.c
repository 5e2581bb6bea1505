/* Opening the two sides as commands, or as solutions, of which the old one may be in git. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "compare/runs.h"
#include "subject/program.h"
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
    const pg_status status = subject_open_build(path, &(build_options){.flags = aligned}, &settings,
                                                opened, options->build_errors, error);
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
    for (int side = OLD; side < SIDES; side++) {
        const subject_traits *about = subject_about(sides[side]);
        const char *which = side == OLD ? "old" : "new";
        if (about->driven)
            comparison_note(result, "Of the %s side, only the function was run.", which);
        for (const char *warning = NULL;
             side == NEW && (warning = text_next_item(&about->warnings, warning));)
            comparison_note(result, "On the new side, %s", warning);
    }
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

static pg_status open_and_compare(subject *sides[SIDES], const method_options *options,
                                  comparison *result, pg_error *error)
{
    PG_TRY(open_solution(result->sides[NEW], result->sides[NEW], options, &sides[NEW], error));
    if (!options->revision) {
        PG_TRY(open_solution(result->sides[OLD], result->sides[OLD], options, &sides[OLD], error));
        return compare_opened(sides, options, result, error);
    }
    git_copy copy = {0};
    pg_status status = git_export(options->revision, &copy, error);
    if (status == PG_OK) {
        status = compare_with_copy(sides, options, result, &copy, error);
        hide_copy(options->build_errors, copy.file.bytes, result->sides[OLD]);
        for (size_t i = 0; i < result->count; i++)
            hide_copy(&result->rows[i].detail, copy.file.bytes, result->sides[OLD]);
    }
    git_copy_free(&copy);
    return status;
}

pg_status compare_solutions(const method_options *options, comparison *result, pg_error *error)
{
    subject *sides[SIDES] = {NULL, NULL};
    const pg_status status = open_and_compare(sides, options, result, error);
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
    return status;
}
