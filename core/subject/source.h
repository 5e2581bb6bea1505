/* What a file is to a solution. That is read from its name and its text, and nothing is run. */
#ifndef PERMGAME_SUBJECT_SOURCE_H
#define PERMGAME_SUBJECT_SOURCE_H

#include "subject/language.h"

typedef enum source_role {
    ROLE_OTHER, /* notes, data, project files, and build products such as executables */
    ROLE_HEADER,
    ROLE_FOREIGN,  /* source in a language that we lack, or an archive that may hold source */
    ROLE_TEST,     /* in any language */
    ROLE_HELPER,   /* source that neither reads input nor has the function, or is unreadable */
    ROLE_FUNCTION, /* has the judge's function or a plug-in's symbol, and no code to read input */
    ROLE_PROGRAM,  /* has code to read input */
} source_role;

/* Pays no heed to the folders in the path. */
source_role source_role_of(const char *path);

/* Whether it may be a solution though its name says otherwise, as with test.c or main.py.txt. */
bool source_is_misnamed(const char *path);

/* For the name of one folder, without a path. */
bool is_test_folder_name(const char *name);

typedef struct source_file {
    text name;     /* as the user gave it */
    text path;     /* the same, but such that no tool takes it for an option */
    text absolute; /* with links resolved */
    text folder;   /* where its headers and modules are; absolute */
    text content;  /* without a byte-order mark */
    /* The content at the same offsets, with spaces for comments and double quotes for strings. */
    text code;
    text imports; /* a list of the words in its imports, such as "lib.game" or "../game.h" */
    const language *language; /* that of C++ for a header, and NULL for a language that we lack */
    source_role role;
    bool needs_copy;   /* as when the content is not what the file holds */
    bool has_main;     /* a function main or, in a script, a statement at the top level */
    bool has_function; /* it defines the judge's function, or a plug-in's symbol */
    bool reads;        /* it has code to read input or, in a language that we lack, it may have */
} source_file;

/* For any file but those with ROLE_OTHER. Free `file` after a failure too. */
pg_status source_read(const char *path, source_file *file, pg_error *error);
void source_free(source_file *file);

/* Puts code into `content` and `code`. The file itself stays as it is. */
void source_insert(source_file *file, size_t offset, const char *code);

/*
 * Adds to a list the absolute paths of the files near it that it imports, directly or through one
 * another. Returns whether one of those has code to read input.
 */
bool source_follow_imports(const source_file *file, text *paths);

/* Whether an import of the file has that word in it, as "lib.game" has "lib" and "game". */
bool source_imports_word(const source_file *file, const char *word);

/* The length of the identifier or keyword that starts at `code`; 0 if none does. */
size_t source_word_size(const char *code);

/* The first place from `code` on where `word` stands as a whole word, or NULL. */
const char *source_find_word(const char *code, const char *word);

/* Whether an extended regular expression, which may be NULL, matches anywhere in `code`. */
bool source_matches(const char *code, const char *pattern);

/* Where the first such match ends; 0 if there is none. */
size_t source_match_end(const char *code, const char *pattern);

#endif
