/* A source file as it was saved, and a first look at its text. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_SOURCE_H
#define PERMGAME_SUBJECT_LANGUAGES_SOURCE_H

#include "text/text.h"

#define JUDGE_FUNCTION "permutationGame"
#define PLUGIN_SYMBOL "permgame_plugin"

typedef struct source_file {
    text name;     /* as the user gave it */
    text path;     /* the same, but such that no tool takes it for an option */
    text absolute; /* with links resolved */
    text folder;   /* where its headers and modules are; absolute */
    text content;  /* without a byte-order mark */
    bool had_mark;
    /*
     * The content as C, C++ and Java see it, at the same offsets: spaces in place of comments, and
     * double quotes in place of strings and characters. It guides, and the toolchain decides.
     */
    text code;
} source_file;

/* `file` starts as {0}, and is to be freed after a failure too. */
pg_status source_read(const char *path, source_file *file, pg_error *error);
void source_free(source_file *file);

/* The length of the identifier or keyword that starts at `code`; 0 if none does. */
size_t source_word_size(const char *code);

/* The first place from `code` on where `word` stands as a whole word, or NULL. */
const char *source_find_word(const char *code, const char *word);

/* Whether an extended regular expression matches anywhere in `code`. */
bool source_matches(const text *code, const char *pattern);

#endif
