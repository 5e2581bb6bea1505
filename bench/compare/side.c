/*
 * A link, an include path, a module path or a script can lead a commit's solution back into the
 * checkout, and then both sides run the same code. We do not look for those one by one. We watch
 * which files are read while the side is built and run, and each must be as the commit has it.
 */
#include "compare/side.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "compare/runs.h"
#include "support/files.h"
#include "support/progress.h"

/* An editor may read a file at any time, so a file counts only if it is read in this many tries. */
#define TRIES 3
#define COMPARED_FILE_LIMIT (256 * PG_MIB)

/* ---- Building ----------------------------------------------------------------------------- */

/*
 * Every solution is built with its functions aligned. A change of a few bytes within a function can
 * still shift the code after it, and its time by 10% or more, so here loops and jumps are too.
 */
static pg_status build_here(const solution_side *side, const method_options *options,
                            subject **built, pg_error *error)
{
    static const char *const aligned[] = {"-falign-loops=64", "-falign-jumps=64", NULL};
    progress_phase("building %s", side->shown);
    const pg_status status = subject_open_solution(
        side->path, &(build_options){.purpose = options->purpose, .flags = aligned},
        &options->settings, built, options->build_errors, error);
    progress_end();
    return status;
}

/* A copy is built in its own working directory, so that -Iinclude finds the commit's headers. */
pg_status side_build(const solution_side *side, const method_options *options, subject **built,
                     pg_error *error)
{
    if (!side->copy || side->copy->working_directory.size == 0)
        return build_here(side, options, built, error);
    const char *theirs = side->copy->working_directory.bytes;
    PG_TRY(directory_create(theirs, error));
    const int ours = open(".", O_PATH | O_CLOEXEC);
    if (ours < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot open the working directory");
    pg_status status = chdir(theirs) == 0
                           ? build_here(side, options, built, error)
                           : PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter %s", theirs);
    if (fchdir(ours) != 0)
        status = PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot return to the working directory");
    close(ours);
    return status;
}

void side_hide_copy(const solution_side *side, text *words)
{
    const size_t name_length = is_folder(side->path) ? 0 : strlen(basename(side->path));
    const size_t length = strlen(side->path) - name_length;
    text changed = {0};
    const char *rest = text_string(words);
    for (const char *found; (found = memmem(rest, strlen(rest), side->path, length));) {
        text_add_bytes(&changed, rest, (size_t)(found - rest));
        text_add_bytes(&changed, side->shown, strlen(side->shown) - name_length);
        rest = found + length;
    }
    text_add(&changed, rest);
    text_free(words);
    *words = changed;
}

/* ---- Watching ----------------------------------------------------------------------------- */

/* The rest of a path that starts in that folder, or NULL if it does not. */
static const char *path_below(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    return path && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : NULL;
}

static bool exists(const char *folder, const char *name)
{
    text path = {0};
    text_format(&path, "%s/%s", folder, name);
    const bool found = access(path.bytes, F_OK) == 0;
    text_free(&path);
    return found;
}

/* Both sides may share the tools and caches that are in the checkout, and our temporary folder. */
static bool holds_tools(const char *path, const void *user)
{
    static const char *const names[] = {".git",    "node_modules", ".cache", ".ccache", ".cargo",
                                        ".rustup", ".dotnet",      ".pyenv", ".nvm"};
    const git_copy *copy = user;
    if (exists(copy->tree.bytes, path + copy->checkout->top.size))
        return false;
    bool found = exists(path, "pyvenv.cfg") || exists(path, "conda-meta");
    for (size_t i = 0; i < PG_COUNT(names); i++)
        found |= strcmp(basename(path), names[i]) == 0;
    const char *below = path_below(path, copy->folder.bytes);
    return found || (below && !strchr(below, '/'));
}

/* One build and run of a side. The lists have paths from the top. */
typedef struct watched_try {
    pg_error failure; /* to build or run it */
    text from_checkout;
    text from_copy;
} watched_try;

static pg_status try_watched(const solution_side *side, const method_options *options,
                             subject **built, watched_try *tried, pg_error *error)
{
    const git_copy *copy = side->copy;
    subject_close(*built);
    *built = NULL;
    text_clear(&tried->from_checkout);
    read_watch in_checkout, in_copy = {-1};
    pg_status status =
        read_watch_start(&in_checkout, copy->checkout->top.bytes, holds_tools, copy, error);
    if (status == PG_OK)
        status = read_watch_start(&in_copy, copy->tree.bytes, NULL, NULL, error);
    if (status == PG_OK)
        tried->failure.status = side_build(side, options, built, &tried->failure);
    if (status == PG_OK && *built)
        status = run_each_input(*built, options, error);
    if (read_watch_finish(&in_checkout, &tried->from_checkout, error) != PG_OK)
        status = PG_SYSTEM;
    if (read_watch_finish(&in_copy, &tried->from_copy, error) != PG_OK)
        status = PG_SYSTEM;
    return status;
}

/* Sets *fetched if any of the files was a pointer to Git LFS, and now has its content. */
static pg_status fetch_lfs_files(const git_copy *copy, const text *files, bool *fetched,
                                 text *doubt, pg_error *error)
{
    for (const char *path = NULL; doubt->size == 0 && (path = text_next_item(files, path));) {
        if (!git_copy_has_lfs_pointer(copy, path))
            continue;
        *fetched = true;
        const pg_status status = git_copy_fetch_lfs_file(copy, path, error);
        if (status != PG_BAD_INPUT)
            PG_TRY(status);
        else
            text_add(doubt, error->message);
    }
    return PG_OK;
}

static bool is_as_committed(const git_copy *copy, const char *path)
{
    const char *const tops[] = {copy->tree.bytes, copy->checkout->top.bytes};
    text contents[PG_COUNT(tops)] = {{0}}, file = {0};
    bool same = true;
    for (size_t i = 0; i < PG_COUNT(tops) && same; i++) {
        text_clear(&file);
        text_format(&file, "%s/%s", tops[i], path);
        same = file_read(file.bytes, COMPARED_FILE_LIMIT, &contents[i], NULL) == PG_OK;
    }
    same = same && contents[0].size == contents[1].size &&
           memcmp(text_string(&contents[0]), text_string(&contents[1]), contents[0].size) == 0;
    for (size_t i = 0; i < PG_COUNT(tops); i++)
        text_free(&contents[i]);
    text_free(&file);
    return same;
}

/* Keeps those of the files that are not as committed and, after the first try, were suspects. */
static void narrow_suspects(const git_copy *copy, const text *files, bool first, text *suspects)
{
    text kept = {0};
    for (const char *path = NULL; (path = text_next_item(files, path));)
        if ((first || text_has_item(suspects, path)) && !is_as_committed(copy, path))
            text_add_item(&kept, path);
    text_free(suspects);
    *suspects = kept;
}

static void describe_stray_read(const git_copy *copy, const char *path, text *doubt)
{
    text_format(doubt,
                "each time it was built and run, %s was read from the checkout, and %s. Look for "
                "an absolute path in a link, a flag, a variable or a script",
                path,
                exists(copy->tree.bytes, path) ? "that commit has another version of it"
                                               : "that commit has no such file");
}

/* Sets `doubt` if part of the solution may be missing from the copy. */
static void check_copy(const solution_side *side, text *doubt)
{
    const git_copy *copy = side->copy;
    char *real = realpath(side->path, NULL);
    if (real && !path_below(copy->folder.bytes, real) &&
        !path_below(copy->checkout->top.bytes, real))
        text_format(doubt, "it is a link to %s, which is outside the repository", real);
    else if (copy->missing.size > 0)
        text_format(doubt, "git could not get that commit's version of the submodule %s",
                    copy->missing.bytes);
    free(real);
}

/* Adds the files that were read to a list, with the links and submodules that lead to them. */
static void list_sources(const git_copy *copy, const text *read, text *sources)
{
    for (const char *path = NULL; (path = text_next_item(read, path));)
        text_add_new_item(sources, path);
    text place = {0};
    for (const char *link = NULL; (link = text_next_item(&copy->links, link));) {
        text_clear(&place);
        text_format(&place, "%s/%s", copy->tree.bytes, link);
        char *real = realpath(place.bytes, NULL);
        const char *target = path_below(copy->tree.bytes, real);
        for (const char *path = NULL; target && (path = text_next_item(read, path));)
            if (strcmp(path, target) == 0 || path_below(target, path))
                text_add_new_item(sources, link);
        free(real);
    }
    text_free(&place);
}

static pg_status try_until_sure(const solution_side *side, const method_options *options,
                                subject **built, watched_try *tried, text *doubt, pg_error *error)
{
    text suspects = {0};
    pg_status status = PG_OK;
    for (int tries = 0; status == PG_OK && doubt->size == 0 && (tries == 0 || suspects.size > 0);) {
        bool fetched = false;
        status = try_watched(side, options, built, tried, error);
        if (status == PG_OK)
            status = fetch_lfs_files(side->copy, &tried->from_copy, &fetched, doubt, error);
        if (status == PG_OK)
            status = fetch_lfs_files(side->copy, &tried->from_checkout, &fetched, doubt, error);
        if (fetched || status != PG_OK) {
            tries = 0; /* with the real content it may go on to read other files */
            continue;
        }
        narrow_suspects(side->copy, &tried->from_checkout, tries == 0, &suspects);
        if (++tries == TRIES && suspects.size > 0)
            describe_stray_read(side->copy, suspects.bytes, doubt);
    }
    text_free(&suspects);
    return status;
}

pg_status side_build_and_verify(const solution_side *side, const method_options *options,
                                subject **built, text *doubt, pg_error *error)
{
    watched_try tried = {{PG_OK}};
    check_copy(side, doubt);
    pg_status status = try_until_sure(side, options, built, &tried, doubt, error);
    if (options->sources)
        list_sources(side->copy, &tried.from_copy, options->sources);
    if (status == PG_OK && doubt->size == 0)
        status = pg_error_copy(error, &tried.failure);
    if (status != PG_OK || doubt->size > 0) {
        subject_close(*built);
        *built = NULL;
    }
    text_free(&tried.from_checkout);
    text_free(&tried.from_copy);
    return status;
}
