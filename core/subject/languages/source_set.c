#include "subject/languages/source_set.h"

#include <stdlib.h>

#include "subject/folder.h"

#define SIGN_OF_A_SOLUTION "Alice|" JUDGE_FUNCTION "|" PLUGIN_SYMBOL

static bool is_in_set(const source_set *set, const source_file *file)
{
    for (const source_file *other = set->files; other < file; other++)
        if (strcmp(text_string(&other->absolute), text_string(&file->absolute)) == 0)
            return true;
    return false;
}

static pg_status read_files(const char *path, const text *paths, source_set *set, pg_error *error)
{
    size_t count = 0;
    for (const char *file = NULL; (file = text_next_item(paths, file));)
        count += language_of(file) != NULL;
    if (count == 0 || count > MAX_SOURCES)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: found %zu source files, expected 1 to %d", path,
                       count, MAX_SOURCES);
    set->files = set->end = allocate(count, sizeof *set->files);
    for (const char *file = NULL; (file = text_next_item(paths, file));) {
        if (!language_of(file)) {
            text_add_item(&set->other_files, file);
            continue;
        }
        PG_TRY(solution_check_path(file, error));
        PG_TRY(source_read(file, set->end++, error));
        if (is_in_set(set, set->end - 1))
            source_free(--set->end);
    }
    return PG_OK;
}

/* A file in C counts as C++ if there is any C++ beside it. */
static const language *language_in_set(const source_set *set, const source_file *file)
{
    const language *own = language_of(text_string(&file->name)), *cxx = language_named("C++");
    for (const source_file *other = set->files; other < set->end && own->sanitizable; other++)
        if (language_of(text_string(&other->name)) == cxx)
            return cxx;
    return own;
}

/* The one language of the files that match, or NULL if they have none or several. */
static const language *only_language(const source_set *set, const char *pattern)
{
    const language *only = NULL;
    for (const source_file *file = set->files; file < set->end; file++) {
        if (!source_matches(text_string(&file->content), pattern))
            continue;
        if (only && only != language_in_set(set, file))
            return NULL;
        only = language_in_set(set, file);
    }
    return only;
}

static void add_name(text *names, const source_file *file)
{
    text_add(names, names->size > 0 ? ", " : "");
    text_add_printable(names, file->name.bytes, file->name.size);
}

/* Keeps the files in the language of the set, and names the others in `dropped`. */
static void drop_other_languages(source_set *set, text *dropped)
{
    bool keeps[MAX_SOURCES];
    const size_t count = source_set_count(set);
    for (size_t i = 0; i < count; i++)
        keeps[i] = language_in_set(set, &set->files[i]) == set->language;
    set->end = set->files;
    for (size_t i = 0; i < count; i++) {
        if (keeps[i]) {
            *set->end++ = set->files[i];
        } else {
            add_name(dropped, &set->files[i]);
            source_free(&set->files[i]);
        }
    }
}

pg_status source_set_read(const char *path, const text *members, source_set *set, text *errors,
                          pg_error *error)
{
    text paths = {0}, dropped = {0};
    pg_status status = solution_files(path, members, &paths, error);
    if (status == PG_OK)
        status = read_files(path, &paths, set, error);
    text_free(&paths);
    PG_TRY(status);

    set->language = only_language(set, "^");
    if (!set->language)
        set->language = only_language(set, SIGN_OF_A_SOLUTION);
    drop_other_languages(set, &dropped);
    if (!set->language) {
        text_format(errors,
                    "cannot tell which language the solution is in, for there are %s; name its "
                    "files with --together\n",
                    dropped.bytes);
    } else if (dropped.size > 0) {
        text_format(&set->warnings, "the solution was taken to be in %s, which leaves out %s",
                    set->language->name, dropped.bytes);
        text_add_item(&set->warnings, ".");
    }
    text_free(&dropped);

    set->root_size = SIZE_MAX;
    for (const source_file *file = set->files; file < set->end; file++) {
        const size_t size = shared_folder_size(set->files->absolute.bytes, file->absolute.bytes);
        set->root_size = size < set->root_size ? size : set->root_size;
    }
    return set->language ? PG_OK : PG_BAD_INPUT;
}

void source_set_free(source_set *set)
{
    for (source_file *file = set->files; file < set->end; file++)
        source_free(file);
    free(set->files);
    text_free(&set->other_files);
    text_free(&set->warnings);
}
