/*
 * An absolute path in a link, a flag, a variable or a script can lead a commit's solution back into
 * the checkout, and then both sides run the same code. So while a commit's side is built and run,
 * we watch the files of the checkout that are not as that commit has them.
 */
#include "compare/side.h"

#include <errno.h>
#include <fcntl.h>

#include "compare/own_build.h"
#include "compare/runs.h"
#include "compare/search.h"
#include "process/words.h"
#include "profile/profile.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"

/* An editor may read a file at any time, so a file counts only if it is read in this many tries. */
#define TRIES 3

static bool is_of_commit(const solution_side *side)
{
    return side->copy && side->copy->commit.size > 0;
}

void side_free(solution_side *side)
{
    subject_close(side->built);
    text_free(&side->path);
    text_free(&side->members);
    text_free(&side->shown);
    *side = (solution_side){0};
}

/* ---- Finding it in a copy ----------------------------------------------------------------- */

/* Changes the new side's path to the copy's, and says whether the copy has it. */
static pg_status find_in_copy(const git_copy *copy, const method_options *options, text *path,
                              bool *found, pg_error *error)
{
    CLEANUP(text_free) text whole = {0};
    text_format(&whole, "%s/%s", copy->tree.bytes, path->bytes);
    *found = options->own_build || faccessat(AT_FDCWD, whole.bytes, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
    if (*found)
        return PG_OK;
    if (copy->commit.size > 0)
        return git_follow_renames(copy->checkout, copy->commit.bytes, options->commits[NEW], path,
                                  found, error);
    return PG_FAIL(error, PG_BAD_INPUT,
                   "git ignores %.150s, so no commit has a version of it. Name its source files, "
                   "or give the command that makes it with --build",
                   path->bytes);
}

pg_status side_find(solution_side *side, git_copy *copy, const char *path, const char *commit_name,
                    const char *shown, const method_options *options, pg_error *error)
{
    CLEANUP(text_free) text here = {0}, named = {0}, member = {0};
    side_free(side);
    side->copy = copy;
    side->variant = options->settings.variant;
    text_add(&here, path);
    bool found;
    PG_TRY(find_in_copy(copy, options, &here, &found, error));
    text_format(&side->shown, "%s%s%s", commit_name ? commit_name : "", commit_name ? ":" : "",
                found && strcmp(here.bytes, path) != 0 ? here.bytes : shown);
    if (!found)
        return PG_OK;
    if (options->settings.members->size > 0)
        solution_operands(path, options->settings.members, &named);
    for (const char *one = NULL; (one = text_next_item(&named, one));) {
        text_clear(&member);
        text_add(&member, one);
        PG_TRY(find_in_copy(copy, options, &member, &found, error));
        const char *below = path_within(here.bytes, member.bytes);
        if (found && strcmp(here.bytes, ".") == 0)
            text_add_item(&side->members, member.bytes);
        else if (found && below)
            text_add_item(&side->members, below[0] ? below + 1 : ".");
    }
    if (named.size == 0 || side->members.size > 0)
        text_format(&side->path, "%s/%s", copy->tree.bytes, here.bytes);
    return PG_OK;
}

static void replace_all(text *words, const char *part, size_t size, const char *with,
                        size_t with_size)
{
    CLEANUP(text_free) text before = *words;
    *words = (text){0};
    const char *rest = text_string(&before), *end = rest + before.size;
    for (const char *found; (found = memmem(rest, (size_t)(end - rest), part, size));) {
        text_add_bytes(words, rest, (size_t)(found - rest));
        text_add_bytes(words, with, with_size);
        rest = found + size;
    }
    text_add_bytes(words, rest, (size_t)(end - rest));
}

/* Writes the user's paths, or COMMIT:PATH, for those of the copy. `words` may be a list. */
static void hide_copy(const solution_side *side, text *words)
{
    if (!side->copy || side->path.size == 0)
        return;
    const char *path = side->path.bytes, *shown = side->shown.bytes;
    const size_t name_size = is_folder(path) ? 0 : strlen(basename(path));
    replace_all(words, path, side->path.size - name_size, shown, side->shown.size - name_size);
    CLEANUP(text_free) text tree = {0}, top = {0};
    text_format(&tree, "%s/", side->copy->tree.bytes);
    if (is_of_commit(side))
        text_add_bytes(&top, shown, strcspn(shown, ":") + 1);
    else
        text_format(&top, "%s/", side->copy->built_in ? "COPY" : side->copy->checkout->top.bytes);
    replace_all(words, tree.bytes, tree.size, top.bytes, top.size);
}

/* ---- Building ----------------------------------------------------------------------------- */

/*
 * Every solution is built with its functions aligned. A change of a few bytes within a function can
 * still shift the code after it, and its time by 10% or more, so here loops and jumps are too.
 */
static pg_status build_here(const solution_side *side, const method_options *options,
                            subject **built, text *build_errors, pg_error *error)
{
    static const char *const aligned[] = {"-falign-loops=64", "-falign-jumps=64", NULL};
    subject_settings settings = options->settings;
    settings.members = &side->members;
    settings.variant = side->variant;
    progress_phase("building %s", side->shown.bytes);
    pg_status status =
        options->own_build ? own_build_run(side, options, build_errors, error) : PG_OK;
    if (status == PG_OK)
        status = subject_open_solution(
            side->path.bytes,
            &(build_options){.purpose = options->purpose, .default_flags = aligned}, &settings,
            built, build_errors, error);
    progress_end();
    return status;
}

/* A copy is built in its own working directory, so that -Iinclude finds the copy's headers. */
static pg_status build_side(const solution_side *side, const method_options *options,
                            subject **built, text *build_errors, pg_error *error)
{
    if (!side->copy || side->copy->working_directory.size == 0)
        return build_here(side, options, built, build_errors, error);
    const char *theirs = side->copy->working_directory.bytes;
    PG_TRY(directory_create(theirs, error));
    CLEANUP(close_descriptor) int ours = open(".", O_PATH | O_CLOEXEC);
    if (ours < 0 || chdir(theirs) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter the copy");
    const pg_status status = build_here(side, options, built, build_errors, error);
    if (fchdir(ours) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot return to the working directory");
    return status;
}

/* Builds and runs it once. Of `suspects`, which are in the checkout, keeps those that were read. */
static pg_status try_watched(solution_side *side, const method_options *options, text *suspects,
                             text *read_in_copy, text *build_errors, pg_error *error)
{
    const git_copy *copy = side->copy;
    CLEANUP(text_free) text watched = {0};
    PG_TRY(git_copy_list_lfs_pointers(copy, &watched, error));
    words_add_list(&watched, &copy->missing);
    if (options->changed)
        words_add_list(&watched, options->changed);
    CLEANUP(read_watch_free) read_watch in_checkout = {-1}, in_copy = {-1};
    PG_TRY(read_watch_start(&in_checkout, copy->checkout->top.bytes, suspects, error));
    PG_TRY(read_watch_start(&in_copy, copy->tree.bytes, &watched, error));

    subject_close(side->built);
    side->built = NULL;
    text_clear(build_errors);
    side->trouble.status = build_side(side, options, &side->built, build_errors, &side->trouble);
    if (side->built)
        PG_TRY(run_each_input(side->built, options, error));
    text_clear(suspects);
    PG_TRY(read_watch_list(&in_checkout, suspects, error));
    return read_watch_list(&in_copy, read_in_copy, error);
}

/* Sets *fetched if a file that was read was a pointer to Git LFS, and now has its content. */
static pg_status fetch_lfs_files(const git_copy *copy, const text *read, bool *fetched,
                                 pg_error *error)
{
    for (const char *path = NULL; (path = text_next_item(read, path));) {
        if (!git_copy_has_lfs_pointer(copy, path))
            continue;
        PG_TRY(git_copy_fetch_lfs_file(copy, path, error));
        *fetched = true;
    }
    return PG_OK;
}

/* A failure of this outranks a failure to build, which it may have caused. */
static pg_status build_commit(solution_side *side, const method_options *options,
                              text *build_errors, pg_error *error)
{
    const git_copy *copy = side->copy;
    CLEANUP(free_pointer) char *real = realpath(side->path.bytes, NULL);
    if (real && !path_within(copy->tree.bytes, real) &&
        !path_within(copy->checkout->top.bytes, real))
        return PG_FAIL(error, PG_SYSTEM, "it is a link to %.300s, which is outside the repository",
                       real);
    CLEANUP(text_free) text suspects = {0}, read = {0};
    for (int tries = 0; tries == 0 || (tries < TRIES && suspects.size > 0);) {
        PG_TRY(own_build_prepare(side, options, error));
        bool fetched = false;
        PG_TRY(fetch_lfs_files(copy, &read, &fetched, error)); /* again, if the copy was renewed */
        if (tries == 0) {
            text_clear(&suspects);
            words_add_list(&suspects, &copy->missing);
            PG_TRY(git_copy_list_differences(copy, &suspects, error));
        }
        PG_TRY(try_watched(side, options, &suspects, &read, build_errors, error));
        for (const char *path = NULL; options->sources && (path = text_next_item(&read, path));)
            text_add_new_item(options->sources, path);
        fetched = false;
        PG_TRY(fetch_lfs_files(copy, &read, &fetched, error));
        tries = fetched ? 0 : tries + 1; /* with the real content it may read other files */
    }
    for (const char *path = NULL; (path = text_next_item(&copy->missing, path));)
        if (text_has_item(&read, path) || text_has_item(&suspects, path) || !side->built)
            return PG_FAIL(error, PG_SYSTEM,
                           "git could not get that commit's version of the submodule %.300s", path);
    if (suspects.size > 0)
        return PG_FAIL(error, PG_SYSTEM,
                       "each time it was built and run, %.200s was read from the checkout, and is "
                       "not as that commit has it. Look for an absolute path in a link, a flag, a "
                       "variable or a script",
                       suspects.bytes);
    return PG_OK;
}

void side_open(solution_side *side, const method_options *options)
{
    CLEANUP(text_free) text build_errors = {0};
    pg_error *trouble = &side->trouble, doubt;
    if (side->path.size == 0) {
        pg_error_set(trouble, PG_BAD_INPUT, 0, "that commit has no such file");
    } else if (!is_of_commit(side)) {
        trouble->status = own_build_prepare(side, options, trouble);
        if (trouble->status == PG_OK)
            trouble->status = build_side(side, options, &side->built, &build_errors, trouble);
    } else if (build_commit(side, options, &build_errors, &doubt) != PG_OK) {
        subject_close(side->built);
        side->built = NULL;
        pg_error_set(trouble, PG_SYSTEM, 0, "%s", doubt.message);
    }
    hide_copy(side, &build_errors);
    fputs(text_string(&build_errors), stderr);
}

/* ---- Comparing ---------------------------------------------------------------------------- */

static void add_notes(subject *const sides[SIDES], const method_options *options,
                      comparison *result)
{
    const bool driven[SIDES] = {subject_about(sides[OLD])->driven,
                                subject_about(sides[NEW])->driven};
    const bool plugins =
        subject_about(sides[OLD])->driven_plugin && subject_about(sides[NEW])->driven_plugin;
    if ((driven[OLD] || driven[NEW]) && !plugins)
        comparison_note(result, "Only the function of %s%s%s was run, through our driver.",
                        driven[OLD] ? result->sides[OLD] : "",
                        driven[OLD] && driven[NEW] ? " and of " : "",
                        driven[NEW] ? result->sides[NEW] : "");
    for (int side = OLD; side < SIDES; side++) {
        const subject_traits *about = subject_about(sides[side]);
        if (about->settings.variants[0] && about->toolchain)
            comparison_note(result, "The toolchain of %s: %s", result->sides[side],
                            about->toolchain);
    }
    const text *warnings = &subject_about(sides[NEW])->warnings;
    for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
        comparison_note(result, "In %s, %s", result->sides[NEW], warning);
    if (!options->own_build &&
        (!subject_about(sides[OLD])->language || !subject_about(sides[NEW])->language))
        comparison_note(result, "The layout of code that is built already can change its time by "
                                "10%% or more. Name the source files to rule that out.");
}

/*
 * The sides are built again, so that what was timed is as the judge would build it. The checkout's
 * side is built in place, so that the profile that is kept leads to sources that last. The user's
 * own build is profiled as it is.
 */
static void profile_sides(const solution_side *const sides[SIDES], method_options options,
                          const comparison *result)
{
    if (!profile_accepts(sides[NEW]->built, result->profile) ||
        !profile_accepts(sides[OLD]->built, result->profile))
        return;
    if (options.own_build) {
        profile_runs((subject *const[]){sides[OLD]->built, sides[NEW]->built}, &options, result);
        return;
    }
    options.purpose = BUILD_TO_PROFILE;
    CLEANUP(subject_close_pointer) subject *earlier = NULL, *later = NULL;
    const solution_side in_place = {sides[NEW]->shown, sides[NEW]->members, sides[NEW]->shown,
                                    .variant = sides[NEW]->variant};
    pg_error error;
    if (build_side(is_of_commit(sides[NEW]) ? sides[NEW] : &in_place, &options, &later, NULL,
                   &error) == PG_OK &&
        build_side(sides[OLD], &options, &earlier, NULL, &error) == PG_OK)
        profile_runs((subject *const[]){earlier, later}, &options, result);
    else
        profile_note_failure(sides[NEW]->shown.bytes, &error, result->profile);
}

/* With nothing to compare it with, the new side must still answer rightly. */
static pg_status measure_sides(const solution_side *const sides[SIDES],
                               const method_options *options, comparison *result, pg_error *error)
{
    subject *const built[SIDES] = {sides[OLD]->built, sides[NEW]->built};
    if (!built[OLD] || !built[NEW]) {
        const int side = built[NEW] ? OLD : NEW;
        const pg_error *trouble = &sides[side]->trouble;
        row *only = untimed_row(options, result);
        if (side == OLD && sides[OLD]->path.size == 0 && options->several)
            only->status = ROW_ADDED;
        else if (trouble->status == PG_BAD_INPUT)
            row_fail(only, side, trouble->message);
        else
            row_refuse_side(only, side, ROW_INVALID, trouble->message);
        result->unbuilt = trouble->status == PG_BAD_INPUT && !is_of_commit(sides[side]);
    }
    if (!built[NEW])
        return PG_OK;
    if (built[OLD] && own_builds_are_identical(sides, options)) {
        row_refuse(untimed_row(options, result), ROW_SAME,
                   "the two builds are identical, so they were not timed");
        return compare_runs((subject *const[]){NULL, built[NEW]}, options, result, error);
    }
    PG_TRY(compare_runs(built, options, result, error));
    if (!built[OLD])
        return PG_OK;
    PG_TRY(search_worst_file(built, options, result, error));
    add_notes(built, options, result);
    if (result->profile)
        profile_sides(sides, *options, result);
    return PG_OK;
}

/*
 * An old side that is missing or broken is excused, as a later commit will have what it lacks. That
 * does not hold of a file that git does not track, so we look whether the new side reads one.
 */
static pg_status refuse_untracked(const solution_side *side, const method_options *options,
                                  comparison *result, pg_error *error)
{
    if (!side->copy || is_of_commit(side) || side->copy->checkout->untracked.size == 0 ||
        result->count == 0 ||
        (result->rows->status != ROW_NO_BASE && result->rows->status != ROW_ADDED))
        return PG_OK;
    CLEANUP(read_watch_free) read_watch watch = {-1};
    CLEANUP(subject_close_pointer) subject *built = NULL;
    CLEANUP(text_free) text read = {0}, why = {0};
    PG_TRY(own_build_prepare(side, options, error));
    PG_TRY(
        read_watch_start(&watch, side->copy->tree.bytes, &side->copy->checkout->untracked, error));
    PG_TRY(build_side(side, options, &built, NULL, error));
    PG_TRY(run_each_input(built, options, error));
    PG_TRY(read_watch_list(&watch, &read, error));
    text_format(
        &why, "no commit has %s, for git does not track it; add it to git%s", text_string(&read),
        options->own_build ? ""
                           : ", name its sources, or give the command that makes it with --build");
    if (read.size > 0)
        row_refuse_side(result->rows, OLD, ROW_INVALID, why.bytes);
    return PG_OK;
}

row *untimed_row(const method_options *options, comparison *result)
{
    if (result->count == 0) {
        comparison_reserve(result, 1);
        text_add(&comparison_add(result, options->row_prefix ? options->row_prefix : "")->name,
                 "run");
    }
    return result->rows;
}

pg_status compare_sides(const solution_side *const sides[SIDES], const method_options *options,
                        comparison *result, pg_error *error)
{
    PG_TRY(interrupt_check(error));
    pg_status status = measure_sides(sides, options, result, error);
    if (status == PG_OK)
        status = refuse_untracked(sides[NEW], options, result, error);
    CLEANUP(text_free) text message = {0};
    text_add(&message, status == PG_OK ? "" : error->message);
    for (int side = OLD; side < SIDES; side++) {
        hide_copy(sides[side], &message);
        hide_copy(sides[side], &result->notes);
        for (size_t i = 0; i < result->count; i++)
            hide_copy(sides[side], &result->rows[i].detail);
        json_t *notes = json_object_get(result->profile, PROFILE_NOTES);
        for (size_t i = 0; i < json_array_size(notes); i++) {
            CLEANUP(text_free) text note = {0};
            text_add(&note, json_string_value(json_array_get(notes, i)));
            hide_copy(sides[side], &note);
            json_array_set_new(notes, i, string_of(text_string(&note)));
        }
    }
    return status == PG_OK ? PG_OK : PG_FAIL(error, status, "%s", message.bytes);
}
