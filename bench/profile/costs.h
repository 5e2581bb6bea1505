/* What each function and each source line cost, from callgrind's files to JSON and to tables. */
#ifndef PERMGAME_BENCH_COSTS_H
#define PERMGAME_BENCH_COSTS_H

#include "document/document.h"
#include "text/json.h"

/* A lone program is the new side, beside an old one that cost nothing. */
enum {
    OLD,
    NEW,
    SIDES
};

#define PROFILE_NOTES "profile_notes"

/* The array under that key, which is added if it is missing. */
json_t *profile_array(json_t *results, const char *key);

/*
 * Adds the functions and the lines that cost most or, if there is an old file, those that changed
 * most. The files must have been written without compression. False if they count nothing.
 */
bool profile_add_rows(const char *name, const text files[SIDES], json_t *results);

/* Adds the tables and the notes that `results` has, if any. It may be NULL. */
void profile_describe(const json_t *results, document *doc);

#endif
