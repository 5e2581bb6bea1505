#include "subject/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/words.h"
#include "subject/source.h"
#include "support/cases.h"
#include "support/files.h"

#define PROJECT_FILE "^((GNU)?[Mm]akefile|CMakeLists\\.txt|go\\.mod)$|\\.(sh|mk|cmake|toml|csproj)$"

/* ---- Clutter ------------------------------------------------------------------------------ */

static bool folder_has(const char *folder, const char *name)
{
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/%s", folder, name);
    return access(path.bytes, F_OK) == 0;
}

/* What archivers, package managers and we ourselves leave among people's files. */
static bool is_clutter(const char *folder, const char *name)
{
    static const char *const names[] = {"__MACOSX",      "__pycache__",  "node_modules",
                                        "site-packages", "Thumbs.db",    "desktop.ini",
                                        DEFAULT_OUT,     PROFILE_FOLDER, CORPUS_FOLDER};
    for (size_t i = 0; i < PG_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    const bool holds_scripts = strcmp(name, "bin") == 0 || strcmp(name, "Scripts") == 0;
    return name[0] == '.' || (holds_scripts && folder_has(folder, "pyvenv.cfg"));
}

bool is_made_by_tool(const char *folder)
{
    static const char *const marks[] = {"cmake.check_cache",   "CMakeCache.txt",
                                        "CACHEDIR.TAG",        "pyvenv.cfg",
                                        "project.assets.json", "permgame-suite.json"};
    for (size_t i = 0; i < PG_COUNT(marks); i++)
        if (folder_has(folder, marks[i]))
            return true;
    return false;
}

bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

/* Adds the path of `name` in `folder` to a list. */
static void add_inside(text *paths, const char *folder, const char *name)
{
    WORDS_FORMAT(paths, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

pg_status folder_list(const char *folder, text *paths, pg_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return file_fail(folder, PG_BAD_INPUT, errno, "read", error);
    for (int i = 0; i < count; i++) {
        if (!is_clutter(folder, entries[i]->d_name))
            add_inside(paths, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return PG_OK;
}

bool files_hold_solution(const text *files)
{
    for (const char *file = NULL; (file = text_next_item(files, file));)
        if (source_role_of(file) >= ROLE_FUNCTION)
            return true;
    return false;
}

/* ---- The files of one solution ------------------------------------------------------------ */

/* Whether a folder inside a solution is a part of it. A link is not, so there are no loops. */
static bool belongs_to_solution(const char *folder)
{
    struct stat about;
    if (lstat(folder, &about) != 0 || !S_ISDIR(about.st_mode) ||
        is_test_folder_name(basename(folder)))
        return false;
    CLEANUP(text_free) text inside = {0};
    return !is_made_by_tool(folder) ||
           (folder_list(folder, &inside, NULL) == PG_OK && files_hold_solution(&inside));
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, which the length of a path limits
static pg_status add_files_below(const char *path, text *files, pg_error *error)
{
    if (!is_folder(path)) {
        text_add_item(files, path);
        return PG_OK;
    }
    CLEANUP(text_free) text inside = {0};
    PG_TRY(folder_list(path, &inside, error));
    for (const char *entry = NULL; (entry = text_next_item(&inside, entry));) {
        struct stat about;
        if (belongs_to_solution(entry) || (stat(entry, &about) == 0 && S_ISREG(about.st_mode)))
            PG_TRY(add_files_below(entry, files, error));
    }
    return PG_OK;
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
    CLEANUP(free_pointer) char *absolute = strcmp(path, ".") == 0 ? realpath(path, NULL) : NULL;
    const char *shown = absolute && absolute[1] ? basename(absolute) : path;
    text_add_printable(name, shown, strlen(shown));
}

pg_status solution_files(const char *path, const text *members, text *files, pg_error *error)
{
    CLEANUP(text_free) text operands = {0};
    solution_operands(path, members, &operands);
    for (const char *one = NULL; (one = text_next_item(&operands, one));)
        if (access(one, F_OK) == 0) /* an older commit may lack one */
            PG_TRY(add_files_below(one, files, error));
    return PG_OK;
}

size_t shared_folder_size(const char *a, const char *b)
{
    size_t size = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        size = a[i] == '/' ? i + 1 : size;
    return size;
}

/* ---- Files that no output may replace ------------------------------------------------------ */

bool is_test_data(const char *path)
{
    static const char *const patterns[] = {"*.in",       "*.ans",       "*.out",
                                           "input*.txt", "output*.txt", "expected*.txt"};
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
    if (source_role_of(path) != ROLE_OTHER || source_role_of(output) != ROLE_OTHER ||
        source_is_misnamed(path) || source_matches(basename(path), PROJECT_FILE))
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
