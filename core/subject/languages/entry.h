/*
 * The sources of one solution, and where it starts. The rules are those of docs/solutions.md, and
 * need nothing but the names and the text of the files.
 */
#ifndef PERMGAME_SUBJECT_LANGUAGES_ENTRY_H
#define PERMGAME_SUBJECT_LANGUAGES_ENTRY_H

#include "subject/build.h"
#include "subject/source.h"

#define MAX_SOURCES 200

/* Starts as {0}. */
typedef struct source_set {
    source_file *files; /* the entry, and then the other sources in its language; C and C++ mix */
    source_file *end;
    size_t root_size;  /* the length of the folder that holds them all, with its slash */
    text headers;      /* a list of paths */
    text warnings;     /* a list of sentences, on what is left unchecked */
    bool has_function; /* one of the files has */
    bool driven;       /* our driver is to call the function */
} source_set;

/*
 * Reads the files that solution_files() lists, and those that a script imports. PG_SYSTEM if the
 * rules give no entry, or one that we cannot run. Free the set after a failure too.
 */
pg_status source_set_read(const char *path, const text *members, solution_entry asked,
                          source_set *set, pg_error *error);
void source_set_free(source_set *set);

static inline size_t source_set_count(const source_set *set)
{
    return (size_t)(set->end - set->files);
}

/* Whether another of the sources names this one in an import, or by its class. */
bool source_set_names(const source_set *set, const source_file *file);

/* Whether a class, or a file up to its extension, is named main or solution. */
bool is_named_as_entry(const char *name);

#endif
