/* The source files of one solution, and the language that they are in. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_SOURCE_SET_H
#define PERMGAME_SUBJECT_LANGUAGES_SOURCE_SET_H

#include "subject/language.h"
#include "subject/source.h"

#define MAX_SOURCES 200

/* Starts as {0}. */
typedef struct source_set {
    const language *language;
    source_file *files; /* at least one, all in that language; C++ takes C files too */
    source_file *end;
    size_t root_size; /* the length of the folder that their absolute paths share, with its slash */
    text other_files; /* a list of the paths that are no sources, such as headers */
    text warnings;    /* a list of sentences, on sources in other languages */
} source_set;

/*
 * Reads the files that solution_files() lists. Among several languages, it takes the one whose
 * files name a player or the judge's function, for the others are scripts and notes. If that leaves
 * the choice open, it is PG_BAD_INPUT with a line in `errors`. Free the set after a failure too.
 */
pg_status source_set_read(const char *path, const text *members, source_set *set, text *errors,
                          pg_error *error);
void source_set_free(source_set *set);

static inline size_t source_set_count(const source_set *set)
{
    return (size_t)(set->end - set->files);
}

#endif
