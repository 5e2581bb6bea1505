/*
 * A suite on disk. A file in its folder records what we wrote, with a hash of each file, so
 * that a later run replaces or removes those and nothing else.
 */
#ifndef PERMGAME_VERIFY_DIRECTORY_H
#define PERMGAME_VERIFY_DIRECTORY_H

#include "text/text.h"
#include "verify/suite/test_file.h"

#define SUITE_RECORD "permgame-suite.json"
#define EARLIER_SUITE_RECORD ".permgame-suite" /* Kattis's verifier refuses a hidden file */

typedef enum suite_layout {
    LAYOUT_KATTIS,
    LAYOUT_HACKERRANK,
} suite_layout;

typedef struct suite_directory {
    const char *path;
    suite_layout layout;
} suite_directory;

/* Appends where in the folder a test's input goes, or its answers. */
void suite_add_path(suite_layout layout, const test_list *tests, size_t index, bool answers,
                    text *out);

/* Creates the folder. PG_BAD_INPUT if it is read-only, or somebody else's file is in the way. */
pg_status suite_prepare_directory(const suite_directory *where, const test_list *tests,
                                  pg_error *error);

/* Does that again, writes the tests and removes what an earlier run wrote besides. */
pg_status suite_write(const suite_directory *where, const test_list *tests, pg_error *error);

#endif
