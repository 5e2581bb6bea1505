/* Comparing two commands or two solutions. A solution may come from a commit. */
#include <unistd.h>

#include "compare/runs.h"
#include "compare/side.h"
#include "profile/profile.h"

pg_status compare_programs(const method_options *options, comparison *result, pg_error *error)
{
    PG_TRY(settings_fit_command(&options->settings, error));
    subject *sides[SIDES] = {NULL, NULL};
    for (int side = OLD; side < SIDES; side++)
        sides[side] = subject_open_command(options->commands[side], &options->settings);
    const pg_status status = compare_runs(sides, options, result, error);
    if (status == PG_OK && result->profile)
        profile_runs(sides, options, result);
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
    return status;
}

/* ---- Two solutions ------------------------------------------------------------------------ */

/* The only row of a comparison in which a side cannot be timed. */
static row *add_untimed_row(comparison *result)
{
    if (result->count > 0)
        return result->rows;
    comparison_reserve(result, 1);
    return comparison_add(result, "run");
}

/*
 * A side that cannot be timed leaves *built NULL, and gets a row that says why. But a lone solution
 * of the user's that does not build is an error.
 */
static pg_status open_side(const solution_side *where, int side, const method_options *options,
                           comparison *result, subject **built, pg_error *error)
{
    if (where->copy && access(where->path, F_OK) != 0) {
        row_fail(add_untimed_row(result), side, "that commit has no such file");
        return PG_OK;
    }
    text doubt = {0};
    pg_status status = where->copy ? side_build_and_verify(where, options, built, &doubt, error)
                                   : side_build(where, options, built, error);
    if (where->copy)
        side_hide_copy(where, options->build_errors);
    fputs(text_string(options->build_errors), stderr);
    text_clear(options->build_errors);
    if (doubt.size > 0) {
        row_refuse_side(add_untimed_row(result), side, ROW_INVALID, doubt.bytes);
    } else if (status == PG_BAD_INPUT && (where->copy || options->several)) {
        row_fail(add_untimed_row(result), side, error->message);
        status = PG_OK;
    }
    text_free(&doubt);
    return status;
}

static void add_notes(subject *const sides[SIDES], comparison *result)
{
    const bool driven[SIDES] = {subject_about(sides[OLD])->driven,
                                subject_about(sides[NEW])->driven};
    if (driven[OLD] || driven[NEW])
        comparison_note(result, "Only the function of %s%s%s was run, through our driver.",
                        driven[OLD] ? result->sides[OLD] : "",
                        driven[OLD] && driven[NEW] ? " and of " : "",
                        driven[NEW] ? result->sides[NEW] : "");
    const text *warnings = &subject_about(sides[NEW])->warnings;
    for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
        comparison_note(result, "In %s, %s", result->sides[NEW], warning);
    if (!subject_about(sides[OLD])->language || !subject_about(sides[NEW])->language)
        comparison_note(result, "The layout of an executable's code can change its time by "
                                "10%% or more. Name the source files to rule that out.");
}

/* The sides are built again, so that what was timed is as the judge would build it. */
static void profile_pair(const solution_side where[SIDES], subject *const timed[SIDES],
                         method_options options, const comparison *result)
{
    if (!profile_accepts(timed[NEW], result->profile) ||
        !profile_accepts(timed[OLD], result->profile))
        return;
    options.purpose = BUILD_TO_PROFILE;
    options.build_errors = NULL;
    subject *sides[SIDES] = {NULL, NULL};
    pg_error error;
    if (side_build(&where[NEW], &options, &sides[NEW], &error) == PG_OK &&
        side_build(&where[OLD], &options, &sides[OLD], &error) == PG_OK)
        profile_runs(sides, &options, result);
    else
        profile_note_failure(where[NEW].shown, &error, result->profile);
    for (int side = OLD; side < SIDES; side++)
        subject_close(sides[side]);
}

static pg_status compare_built(const solution_side where[SIDES], subject *const sides[SIDES],
                               const method_options *options, comparison *result, pg_error *error)
{
    PG_TRY(compare_runs(sides, options, result, error));
    add_notes(sides, result);
    if (result->profile)
        profile_pair(where, sides, *options, result);
    return PG_OK;
}

static pg_status compare_pair(const solution_side where[SIDES], const method_options *options,
                              comparison *result, pg_error *error)
{
    subject *sides[SIDES] = {NULL, NULL};
    pg_status status = open_side(&where[NEW], NEW, options, result, &sides[NEW], error);
    /* A range must learn which files the old side reads, even if the new one does not build. */
    if (status == PG_OK && (sides[NEW] || options->sources))
        status = open_side(&where[OLD], OLD, options, result, &sides[OLD], error);
    if (status == PG_OK && sides[OLD] && sides[NEW])
        status = compare_built(where, sides, options, result, error);
    for (int side = OLD; side < SIDES; side++) {
        subject_close(sides[side]);
        for (size_t i = 0; where[side].copy && i < result->count; i++)
            side_hide_copy(&where[side], &result->rows[i].detail);
    }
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
    for (size_t i = 0; i < part->count; i++) {
        row *one = &part->rows[i];
        text named = {0};
        text_format(&named, "%s/%s", name, text_string(&one->name));
        text_free(&one->name);
        one->name = named;
        result->rows[result->count++] = *one;
    }
    for (const char *note = NULL; (note = text_next_item(&part->notes, note));)
        text_add_new_item(&result->notes, note);
    part->count = 0;
    comparison_free(part);
}

static pg_status compare_namesakes(const solution_side *old_folder, const char *const paths[SIDES],
                                   const method_options *options, comparison *result,
                                   pg_error *error)
{
    text shown = {0};
    text_format(&shown, "%s/%s", old_folder->shown, basename(paths[OLD]));
    const solution_side where[SIDES] = {
        {paths[OLD], old_folder->copy ? shown.bytes : paths[OLD], old_folder->copy},
        {paths[NEW], paths[NEW]}};
    comparison part = comparison_like(result, where[OLD].shown, where[NEW].shown);
    const pg_status status = compare_pair(where, options, &part, error);
    absorb(result, &part, basename(paths[NEW]));
    text_free(&shown);
    return status;
}

/* Each solution of the new folder is compared with the one of its name in the old. */
static pg_status compare_folders(const solution_side *old_folder, const method_options *options,
                                 comparison *result, pg_error *error)
{
    const solution_list *current = options->several;
    solution_list earlier = {0};
    pg_status status = solutions_find(&old_folder->path, 1, &earlier, error);
    if (status == PG_BAD_INPUT && old_folder->copy) {
        row_fail(add_untimed_row(result), OLD, "that commit has no solution in this folder");
        solution_list_free(&earlier);
        return PG_OK;
    }
    comparison_reserve(result, current->count * PG_MAX_N + earlier.count);
    for (size_t i = 0; i < current->count && status == PG_OK; i++) {
        const char *const paths[SIDES] = {find_namesake(&earlier, current->paths[i]),
                                          current->paths[i]};
        if (paths[OLD])
            status = compare_namesakes(old_folder, paths, options, result, error);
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
    git_copy copies[SIDES] = {{0}};
    text paths[SIDES] = {{0}};
    solution_side where[SIDES];
    pg_status status = PG_OK;
    for (int side = OLD; side < SIDES && status == PG_OK; side++) {
        where[side] = (solution_side){result->sides[side], result->sides[side]};
        if (!options->commits[side])
            continue;
        status = git_copy_create(options->checkout, options->commits[side], &copies[side], error);
        text_format(&paths[side], "%s/%s", text_string(&copies[side].tree),
                    options->checkout->path.bytes);
        where[side] = (solution_side){paths[side].bytes, result->sides[side], &copies[side]};
    }
    if (status == PG_OK)
        status = options->several ? compare_folders(&where[OLD], options, result, error)
                                  : compare_pair(where, options, result, error);
    for (int side = OLD; side < SIDES; side++) {
        git_copy_remove(&copies[side]);
        text_free(&paths[side]);
    }
    return status;
}
