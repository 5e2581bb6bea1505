#include "subject/languages/entry.h"

#include <ctype.h>

#include "process/words.h"
#include "subject/folder.h"

/* How good a claim a file has to be the entry. */
typedef enum entry_rank {
    RANK_NONE,
    RANK_HAS_MAIN,
    RANK_HAS_FUNCTION,
    RANK_READS,
    RANK_NAMED,
    RANK_NAMED_AND_READS,
} entry_rank;

/* ---- Reading the files -------------------------------------------------------------------- */

/* Adds the file, unless the set has it already. */
static pg_status add_file(source_set *set, const char *path, pg_error *error)
{
    CLEANUP(source_free) source_file file = {0};
    PG_TRY(source_read(path, &file, error));
    for (const source_file *other = set->files; other < set->end; other++)
        if (strcmp(other->absolute.bytes, file.absolute.bytes) == 0)
            return PG_OK;
    const size_t count = source_set_count(set);
    set->files = allocated(reallocarray(set->files, count + 1, sizeof file));
    set->files[count] = file;
    set->end = set->files + count + 1;
    file = (source_file){0};
    return PG_OK;
}

/* Only the folders inside the solution count. */
static bool is_in_test_folder(const char *solution, const char *path)
{
    const size_t size = strlen(solution);
    const bool inside = strcmp(solution, ".") != 0 && strncmp(path, solution, size) == 0;
    CLEANUP(free_pointer) char *folders = allocated(strdup(inside ? path + size : path));
    for (char *rest = folders, *name; (name = strsep(&rest, "/")) && rest;)
        if (is_test_folder_name(name))
            return true;
    return false;
}

static pg_status read_files(const char *path, const text *members, source_set *set, pg_error *error)
{
    CLEANUP(text_free) text paths = {0};
    PG_TRY(solution_files(path, members, &paths, error));
    size_t count = 0;
    for (const char *file = NULL; (file = text_next_item(&paths, file));)
        count += language_of(file) != NULL;
    if (count == 0 || count > MAX_SOURCES)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: found %zu source files, expected 1 to %d", path,
                       count, MAX_SOURCES);
    for (const char *file = NULL; (file = text_next_item(&paths, file));) {
        const size_t before = source_set_count(set);
        if (language_of(file)) {
            PG_TRY(solution_check_path(file, error));
            PG_TRY(add_file(set, file, error));
        } else if (source_role_of(file) != ROLE_OTHER) {
            add_file(set, file, NULL); /* one that cannot be read may not be needed */
        }
        if (source_set_count(set) > before && set->end[-1].role != ROLE_HEADER &&
            is_in_test_folder(path, file))
            set->end[-1].role = ROLE_TEST;
    }
    return PG_OK;
}

/* ---- How the files use one another -------------------------------------------------------- */

static bool is_same_language(const source_file *a, const source_file *b)
{
    return a->language && b->language && a->language->syntax == b->language->syntax;
}

/* Whether `user`, which is no test, has the name of `file` in an import or as that of a class. */
static bool names(const source_file *user, const source_file *file)
{
    if (user == file || user->role == ROLE_TEST || !is_same_language(user, file))
        return false;
    const char *name = basename(file->name.bytes);
    CLEANUP(text_free) text stem = {0};
    text_add_bytes(&stem, name, strlen(name) - strlen(extension_of(name)));
    return source_imports_word(user, text_string(&stem)) ||
           (isupper((unsigned char)name[0]) && !is_named_as_entry(name) &&
            source_find_word(text_string(&user->code), stem.bytes));
}

bool source_set_names(const source_set *set, const source_file *file)
{
    for (const source_file *user = set->files; user < set->end; user++)
        if (names(user, file))
            return true;
    return false;
}

/* A compiled program takes in every source without a main, but another one's function. */
static bool links(const source_file *user, const source_file *file)
{
    if (!is_same_language(user, file) || user->language->is_script || !user->has_main ||
        user->role == ROLE_TEST || file->role == ROLE_TEST || file->role == ROLE_HEADER)
        return false;
    return !file->has_function ||
           (!user->has_function && source_find_word(text_string(&user->code), JUDGE_FUNCTION));
}

/* A module is a file that has no main part, and that another file uses. */
static bool is_module_of(const source_file *user, const source_file *file)
{
    return !file->has_main && (links(user, file) || names(user, file));
}

/* Code in a module that reads input counts for each file that uses the module. */
static void spread_reading(source_set *set)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const source_file *file = set->files; file < set->end; file++)
            for (source_file *user = set->files; user < set->end && file->reads; user++)
                if (!user->reads && is_module_of(user, file))
                    changed = user->reads = true;
    }
}

/* ---- The entry ---------------------------------------------------------------------------- */

bool is_named_as_entry(const char *name)
{
    const size_t size = strlen(name) - strlen(extension_of(name));
    return (size == strlen("main") && strncasecmp(name, "main", size) == 0) ||
           (size == strlen("solution") && strncasecmp(name, "solution", size) == 0);
}

static entry_rank rank_of(const source_set *set, const source_file *file, solution_entry asked)
{
    if (file->role == ROLE_TEST || file->role == ROLE_HEADER)
        return RANK_NONE;
    const bool named = is_named_as_entry(basename(file->name.bytes));
    if (asked == ENTRY_FUNCTION && file->has_function)
        return named ? RANK_NAMED : RANK_HAS_FUNCTION;
    if (asked == ENTRY_FUNCTION) /* the function may be in a header */
        return file->has_main ? RANK_HAS_MAIN : RANK_NONE;

    bool is_module = false, serves_program = false;
    for (const source_file *user = set->files; user < set->end; user++) {
        const bool uses = is_module_of(user, file);
        is_module |= uses;
        serves_program |= uses && (user->reads || asked == ENTRY_PROGRAM);
    }
    if (is_module && (serves_program || !file->has_function))
        return RANK_NONE;
    if (named)
        return file->reads ? RANK_NAMED_AND_READS : RANK_NAMED;
    if (file->reads)
        return RANK_READS;
    if (file->has_function && asked == ENTRY_BY_RULE)
        return RANK_HAS_FUNCTION;
    return file->has_main ? RANK_HAS_MAIN : RANK_NONE;
}

static void add_name(text *list, const source_file *file)
{
    text_add_plain(list, file->name.bytes);
    text_add_item(list, "");
}

/* Moves the entry to the front. */
static pg_status choose_entry(source_set *set, solution_entry asked, pg_error *error)
{
    CLEANUP(text_free) text best = {0}, programs = {0}, joined = {0};
    entry_rank highest = RANK_NONE;
    source_file *entry = NULL;
    size_t sharing = 0;
    for (source_file *file = set->files; file < set->end; file++) {
        const entry_rank rank = rank_of(set, file, asked);
        if (rank > highest) {
            highest = rank;
            sharing = 0;
            text_clear(&best);
        }
        if (rank == highest && file->role != ROLE_HEADER) {
            entry = file;
            sharing++;
            add_name(&best, file);
        }
    }
    text_add_joined(&joined, &best, NULL);
    if (sharing != 1 || entry->role == ROLE_TEST)
        return PG_FAIL(error, PG_SYSTEM,
                       highest == RANK_NONE
                           ? "found no program and no function " JUDGE_FUNCTION
                             " in %.250s; tests do not count"
                           : "cannot tell which of %.250s is the entry: call just one of them "
                             "'main' or 'solution', or name the solution's files with --together",
                       text_string(&joined));
    for (const source_file *file = set->files; file < set->end; file++)
        if (file != entry && (file->reads || file->has_function) &&
            rank_of(set, file, asked) != RANK_NONE)
            add_name(&programs, file);
    if (programs.size > 0 && asked != ENTRY_FUNCTION) {
        text_format(&set->warnings, "the entry is %s, so this check leaves out ", joined.bytes);
        text_add_joined(&set->warnings, &programs, NULL);
        text_add_item(&set->warnings, ".");
    }
    const source_file chosen = *entry;
    memmove(set->files + 1, set->files, (size_t)(entry - set->files) * sizeof chosen);
    set->files[0] = chosen;
    return PG_OK;
}

/* Leaves the entry and the sources that may be built with it. */
static void drop_other_files(source_set *set)
{
    CLEANUP(free_pointer) bool *stays = allocate(source_set_count(set), sizeof *stays);
    for (const source_file *file = set->files; file < set->end; file++) {
        if (file->role == ROLE_HEADER)
            text_add_item(&set->headers, file->name.bytes);
        /* A file such as TestCase.java is no test, if the solution uses it. */
        const bool is_test = file->role == ROLE_TEST && !source_set_names(set, file);
        stays[file - set->files] =
            file->role != ROLE_HEADER && !is_test && is_same_language(set->files, file);
    }
    source_file *kept = set->files + 1;
    for (source_file *file = kept; file < set->end; file++) {
        if (stays[file - set->files])
            *kept++ = *file;
        else
            source_free(file);
    }
    set->end = kept;
}

/* Names each file as the user would, from the name that they gave to the entry. */
static void add_imported_scripts(source_set *set, const text *imported)
{
    for (const char *path = NULL; (path = text_next_item(imported, path));) {
        const source_file *entry = set->files;
        const size_t shared = shared_folder_size(entry->absolute.bytes, path);
        CLEANUP(text_free) text name = {0};
        text_add_bytes(&name, entry->name.bytes,
                       (size_t)(basename(entry->name.bytes) - entry->name.bytes));
        for (const char *at = entry->absolute.bytes + shared; (at = strchr(at, '/')); at++)
            text_add(&name, "../");
        text_add(&name, path + shared);
        if (language_of(path) && language_of(path)->syntax == entry->language->syntax)
            add_file(set, access(name.bytes, F_OK) == 0 ? name.bytes : path, NULL);
    }
}

static void find_root(source_set *set)
{
    const source_file *entry = set->files;
    set->root_size = SIZE_MAX;
    for (const source_file *file = set->files; file < set->end; file++) {
        const size_t size = shared_folder_size(entry->absolute.bytes, file->absolute.bytes);
        set->root_size = size < set->root_size ? size : set->root_size;
    }
    /* A script in src that imports "src.game" is meant to be run from the folder above. */
    CLEANUP(text_free) text root = {0};
    text_add_bytes(&root, entry->absolute.bytes, set->root_size - 1);
    const char *name = basename(text_string(&root));
    if (entry->language->is_script && source_imports_word(entry, name))
        set->root_size -= strlen(name) + 1;
}

/* ---- Program or function ------------------------------------------------------------------ */

static pg_status choose_driver(source_set *set, solution_entry asked, bool imports_reader,
                               pg_error *error)
{
    const source_file *entry = set->files;
    const language *row = entry->language;
    const bool is_program = entry->role == ROLE_PROGRAM || !entry->has_function ||
                            (entry->has_main && (entry->reads || imports_reader));
    if (asked == ENTRY_PROGRAM || (asked == ENTRY_BY_RULE && is_program))
        return PG_OK;
    if (asked == ENTRY_FUNCTION && !row->has_driver)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: there is no driver for %s, so --entry function cannot be followed",
                       entry->name.bytes, row->name);
    if (!row->has_driver && !entry->has_main)
        return PG_FAIL(error, PG_SYSTEM,
                       "found the function " JUDGE_FUNCTION " and no code to read input, and "
                       "there is no driver for %s: add a main part",
                       row->name);
    set->driven = row->has_driver;
    if (set->driven && entry->has_main) {
        text_add(&set->warnings, "the main part of ");
        text_add_plain(&set->warnings, entry->name.bytes);
        text_add_item(&set->warnings,
                      asked == ENTRY_FUNCTION
                          ? " was passed over, as --entry function asks."
                          : " was not checked, as we found no code in it to read input.");
    }
    return PG_OK;
}

pg_status source_set_read(const char *path, const text *members, solution_entry asked,
                          source_set *set, pg_error *error)
{
    PG_TRY(read_files(path, members, set, error));
    if (is_folder(path)) {
        spread_reading(set);
        PG_TRY(choose_entry(set, asked, error));
    } else if (set->files->role == ROLE_TEST) { /* the user named it */
        set->files->role = set->files->reads ? ROLE_PROGRAM : ROLE_HELPER;
    }
    if (!set->files->language)
        return PG_FAIL(error, PG_SYSTEM,
                       "the entry is %.300s, in a language that 'permgame languages' does not "
                       "list; give the command that runs it: -- PROGRAM ARG...",
                       set->files->name.bytes);
    drop_other_files(set);
    CLEANUP(text_free) text imported = {0};
    const bool imports_reader = source_follow_imports(set->files, &imported);
    if (set->files->language->is_script)
        add_imported_scripts(set, &imported);
    find_root(set);
    for (const source_file *file = set->files; file < set->end; file++)
        set->has_function |= file->has_function;
    return choose_driver(set, asked, imports_reader, error);
}

void source_set_free(source_set *set)
{
    for (source_file *file = set->files; file < set->end; file++)
        source_free(file);
    free(set->files);
    text_free(&set->headers);
    text_free(&set->warnings);
}
