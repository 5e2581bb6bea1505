/*
 * The one rule for where a solution starts, in every language.
 *
 * A main part is tried on a sample. If it reads its input, or fails, the solution is that program.
 * If it does neither and the solution has the judge's function, our driver calls the function, and
 * a warning says what the main part did. build_options.entry overrides the rule.
 *
 * Among several main parts, one that is named `main` or `solution` comes first, and then one that
 * reads. If that leaves two, the solution is refused with their names. A file of unit tests is no
 * program just because it fails.
 */
#ifndef PERMGAME_SUBJECT_LANGUAGES_ENTRY_H
#define PERMGAME_SUBJECT_LANGUAGES_ENTRY_H

#include "subject/languages/builder.h"

/* The exit status of a script's driver after a trial that went well, but left no function. */
#define NO_FUNCTION_STATUS 86

/* A place where a solution may start: a file, or a class of Java. */
typedef struct entry_point {
    const char *name;
    const source_file *file;
    bool has_main; /* both as far as its text shows */
    bool has_function;
    bool likely; /* by its name */
} entry_point;

typedef enum entry_way {
    WAY_PROGRAM,
    WAY_FUNCTION,      /* under our driver */
    WAY_PLAIN_PROGRAM, /* for a trial, without the sanitizers that were asked for */
    WAY_SCRIPT_TRIAL,  /* its driver runs its top level, with the template's imports, and no more */
} entry_way;

/*
 * Builds what is needed, and fills b->built->command, which is empty. Where the compiler shows that
 * the text misled us, it may take the other way, and then corrects b->built->driven.
 */
typedef pg_status entry_maker(builder *b, const entry_point *at, entry_way way, void *user,
                              pg_error *error);

/* Applies the rule to at least one point, and makes the one that it chooses. */
pg_status entry_choose(builder *b, const entry_point *points, size_t count, entry_maker *make,
                       void *user, pg_error *error);

/* The same, with the files of the solution as the points. */
pg_status entry_choose_file(builder *b, entry_maker *make, void *user, pg_error *error);

/* Whether a class, or a file up to its extension, is named as entries usually are. */
bool entry_is_usual_name(const char *name);

#endif
