#include "subject/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/words.h"
#include "subject/language.h"
#include "subject/languages/entry.h"
#include "subject/roster.h"
#include "support/cases.h"
#include "support/files.h"

static pg_status add_path(solution_list *found, const char *path, pg_error *error)
{
    if (found->count == MAX_SOLUTIONS)
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d solutions", MAX_SOLUTIONS);
    if (!found->paths)
        found->paths = allocate(MAX_SOLUTIONS, sizeof *found->paths);
    found->paths[found->count++] = allocated(strdup(path));
    return PG_OK;
}

/* ---- Clutter ------------------------------------------------------------------------------ */

/* What archivers, package managers, build tools and we ourselves leave among people's files. */
static bool is_clutter(const char *path, const char *name)
{
    static const char *const names[] = {"__MACOSX",     "__pycache__", "node_modules",
                                        "Thumbs.db",    "desktop.ini", DEFAULT_OUT,
                                        PROFILE_FOLDER, CORPUS_FOLDER};
    /* A folder that holds one of these was made by CMake, Cargo, Python or .NET. */
    static const char *const marks[] = {"cmake.check_cache", "CACHEDIR.TAG", "pyvenv.cfg",
                                        "project.assets.json"};
    bool clutter = name[0] == '.';
    for (size_t i = 0; i < PG_COUNT(names); i++)
        clutter |= strcmp(name, names[i]) == 0;
    text mark = {0};
    for (size_t i = 0; i < PG_COUNT(marks) && !clutter; i++) {
        text_clear(&mark);
        text_format(&mark, "%s/%s", path, marks[i]);
        clutter = access(mark.bytes, F_OK) == 0;
    }
    text_free(&mark);
    return clutter;
}

bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool is_header(const char *path)
{
    return strncasecmp(extension_of(path), ".h", 2) == 0 &&
           strcmp(extension_of(path), ".html") != 0;
}

/* Adds the path of `name` in `folder` to a list. */
static void add_inside(text *paths, const char *folder, const char *name)
{
    WORDS_FORMAT(paths, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

/* Adds the paths of what is directly in the folder to a list, in order and without clutter. */
static pg_status list_folder(const char *folder, text *paths, pg_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return file_fail(folder, PG_BAD_INPUT, errno, "read", error);
    text path = {0};
    for (int i = 0; i < count; i++) {
        text_clear(&path);
        add_inside(&path, folder, entries[i]->d_name);
        if (!is_clutter(path.bytes, entries[i]->d_name))
            words_add_list(paths, &path);
        free(entries[i]);
    }
    text_free(&path);
    free(entries);
    return PG_OK;
}

/* ---- The files of one solution ------------------------------------------------------------ */

/* A link to a folder is followed only where the user named it, so there are no loops. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, which the length of a path limits
static pg_status add_files_below(const char *path, text *files, pg_error *error)
{
    if (!is_folder(path)) {
        text_add_item(files, path);
        return PG_OK;
    }
    text inside = {0};
    pg_status status = list_folder(path, &inside, error);
    for (const char *entry = NULL; status == PG_OK && (entry = text_next_item(&inside, entry));) {
        struct stat about;
        const bool plain_folder = lstat(entry, &about) == 0 && S_ISDIR(about.st_mode);
        if (plain_folder || (stat(entry, &about) == 0 && S_ISREG(about.st_mode)))
            status = add_files_below(entry, files, error);
    }
    text_free(&inside);
    return status;
}

void solution_operands(const char *path, const text *members, text *operands)
{
    if (!members || members->size == 0) {
        text_add_item(operands, path);
    } else if (strcmp(path, ".") == 0) {
        words_add_list(operands, members);
    } else {
        for (const char *member = NULL; (member = text_next_item(members, member));)
            add_inside(operands, path, member);
    }
}

void solution_add_name(const char *path, text *name)
{
    char *absolute = strcmp(path, ".") == 0 ? realpath(path, NULL) : NULL;
    const char *shown = absolute && absolute[1] ? basename(absolute) : path;
    text_add_printable(name, shown, strlen(shown));
    free(absolute);
}

pg_status solution_files(const char *path, const text *members, text *files, pg_error *error)
{
    text operands = {0};
    solution_operands(path, members, &operands);
    pg_status status = PG_OK;
    for (const char *one = NULL; status == PG_OK && (one = text_next_item(&operands, one));)
        if (access(one, F_OK) == 0) /* an older commit may lack one */
            status = add_files_below(one, files, error);
    text_free(&operands);
    return status;
}

/* ---- Files that no output may replace ------------------------------------------------------ */

/* By its name, so that one with a mistake in it counts too, or else by its first case. */
static bool is_test_data(const char *path)
{
    static const char *const patterns[] = {"*.in", "*.ans", "input*.txt"};
    for (size_t i = 0; i < PG_COUNT(patterns); i++)
        if (fnmatch(patterns[i], basename(path), 0) == 0)
            return true;
    CLEANUP(case_list_free) case_list first = {0};
    read_cases(path, 1, &first, NULL, &(pg_error){PG_OK});
    return first.count > 0;
}

/* What the user keeps in that file, or NULL if it may be an earlier report. */
static const char *kind_of_users_file(const char *output)
{
    CLEANUP(free_pointer) char *path = realpath(output, NULL);
    struct stat about;
    if (!path || strcmp(output, "-") == 0 || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        about.st_size == 0)
        return NULL;
    if (language_of(path) || language_of(output) || is_header(path))
        return "source code";
    if (starts_like_a_program(path))
        return "a program";
    return is_test_data(path) ? "test data" : NULL;
}

pg_status outputs_check(const char *const *outputs, size_t count, const char *const *inputs,
                        pg_error *error)
{
    PG_TRY(destinations_check(outputs, count, inputs, error));
    for (size_t i = 0; i < count; i++) {
        const char *kind = outputs[i] ? kind_of_users_file(outputs[i]) : NULL;
        if (kind)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%.300s: writing the report there would overwrite %s; name another file "
                           "after the option",
                           outputs[i], kind);
    }
    return PG_OK;
}

/* ---- The solutions in a folder ------------------------------------------------------------ */

void solution_list_leave_out(solution_list *found, const char *path, const char *reason)
{
    const size_t length = strlen(path);
    const bool named = strncmp(reason, path, length) == 0 && reason[length] == ':';
    text_add_item(&found->left_out, path);
    text_add_item(&found->left_out, reason + (named ? length + strlen(": ") : 0));
}

static bool names_a_winner(const char *path)
{
    text content = {0};
    file_read(path, PG_MIB, &content, NULL);
    const bool found = memmem(text_string(&content), content.size, "Alice", strlen("Alice"));
    text_free(&content);
    return found;
}

/*
 * Whether the only file that looks like a solution is one that we cannot run, as with main.swift
 * beside gen.py.
 */
static bool is_in_unknown_language(const text *files)
{
    bool found = false;
    for (const char *file = NULL; (file = text_next_item(files, file));)
        found |= !language_of(file) && !is_header(file) && extension_of(file)[0] &&
                 entry_is_usual_name(basename(file)) && names_a_winner(file);
    for (const char *file = NULL; found && (file = text_next_item(files, file));)
        found = !((language_of(file) || is_header(file)) && names_a_winner(file));
    return found;
}

/* PG_BAD_INPUT unless there is a source file among those of solution_files(). */
static pg_status require_source(const char *folder, const text *members, pg_error *error)
{
    text files = {0};
    const pg_status status = solution_files(folder, members, &files, error);
    const char *file = NULL;
    while ((file = text_next_item(&files, file)) && !language_of(file))
        continue;
    const bool has_source = file && !is_in_unknown_language(&files);
    text_free(&files);
    if (status == PG_OK && !has_source)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.300s: found no solution in a language that 'permgame languages' "
                       "lists; for another, give the command that runs it: -- PROGRAM ARG...",
                       folder);
    return status;
}

static pg_status check_entry(const char *path, bool takes_folders, pg_error *why_not)
{
    if (!is_folder(path))
        return solution_check_path(path, why_not);
    if (takes_folders)
        return require_source(path, NULL, why_not);
    return PG_FAIL(why_not, PG_BAD_INPUT,
                   "a folder is a solution only if no solution lies beside it, or with --together");
}

static pg_status add_folder(solution_list *found, const char *folder, pg_error *error)
{
    text inside = {0};
    pg_status status = list_folder(folder, &inside, error);
    bool takes_folders = true;
    for (const char *path = NULL; takes_folders && (path = text_next_item(&inside, path));)
        takes_folders = solution_check_path(path, NULL) != PG_OK;
    for (const char *path = NULL; status == PG_OK && (path = text_next_item(&inside, path));) {
        pg_error why_not;
        if (check_entry(path, takes_folders, &why_not) == PG_OK)
            status = add_path(found, path, error);
        else if (why_not.status == PG_SYSTEM)
            status = pg_error_copy(error, &why_not);
        else
            solution_list_leave_out(found, path, why_not.message);
    }
    text_free(&inside);
    found->has_folder = true;
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void sort_and_drop_repeats(solution_list *found)
{
    qsort(found->paths, found->count, sizeof *found->paths, by_name);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++) {
        if (strcmp(found->paths[i], found->paths[kept - 1]) == 0)
            free(found->paths[i]);
        else
            found->paths[kept++] = found->paths[i];
    }
    found->count = kept;
}

pg_status solutions_find(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (is_folder(operands[i])) {
            const size_t before = found->count;
            PG_TRY(add_folder(found, operands[i], error));
            if (found->count == before && count > 1)
                return PG_FAIL(error, PG_BAD_INPUT, "found no solution in %.300s", operands[i]);
        } else {
            PG_TRY(solution_check_path(operands[i], error));
            PG_TRY(add_path(found, operands[i], error));
        }
    }
    if (found->count > 0) {
        sort_and_drop_repeats(found);
        return PG_OK;
    }
    const char *where = count == 1 ? operands[0] : "these folders";
    const char *first = text_next_item(&found->left_out, NULL);
    if (!first)
        return PG_FAIL(error, PG_BAD_INPUT, "found no solution in %.300s", where);
    return PG_FAIL(error, PG_BAD_INPUT, "found no solution in %.100s; %.100s: %.280s", where, first,
                   text_next_item(&found->left_out, first));
}

size_t shared_folder_size(const char *a, const char *b)
{
    size_t size = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        size = a[i] == '/' ? i + 1 : size;
    return size;
}

pg_status solutions_join(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error)
{
    if (count == 1 && !is_folder(operands[0]))
        return solutions_find(operands, count, found, error);
    size_t shared = strlen(operands[0]);
    for (size_t i = 0; i < count; i++) {
        if (access(operands[i], R_OK) != 0)
            return file_fail(operands[i], PG_BAD_INPUT, errno, "read", error);
        const size_t size = shared_folder_size(operands[0], operands[i]);
        shared = count > 1 && size < shared ? size : shared;
    }
    for (size_t i = 0; i < count && count > 1; i++)
        text_add_item(&found->members, operands[i][shared] ? operands[i] + shared : ".");
    while (shared > 1 && operands[0][shared - 1] == '/')
        shared--;
    char *folder = allocated(shared > 0 ? strndup(operands[0], shared) : strdup("."));
    pg_status status = require_source(folder, &found->members, error);
    if (status == PG_OK)
        status = add_path(found, folder, error);
    free(folder);
    return status;
}

void solution_list_free(solution_list *found)
{
    for (size_t i = 0; i < found->count; i++)
        free(found->paths[i]);
    free(found->paths);
    text_free(&found->left_out);
    text_free(&found->members);
}
