/* The inputs that are worth starting from. Users keep them in the judge's format. */
#ifndef PERMGAME_FUZZ_CORPUS_H
#define PERMGAME_FUZZ_CORPUS_H

#include "fuzz/games.h"
#include "subject/subject.h"
#include "text/json.h"
#include "text/text.h"

/* Starts as {0}. The owner frees `inputs`. */
typedef struct corpus {
    games *inputs;
    size_t count;
} corpus;

static inline void corpus_free(corpus *all)
{
    free(all->inputs);
}

typedef enum corpus_format {
    CORPUS_BYTES, /* for libFuzzer */
    CORPUS_JUDGE,
} corpus_format;

/* By its name: .in and .txt are in the judge's format. */
corpus_format corpus_format_of(const char *path);

void corpus_add(corpus *all, const games *input);

/* Adds a random case of each size, and one sequence. */
void corpus_add_starts(corpus *all, const games_domain *domain, uint64_t seed);

/* Adds a file of either format. One with too many cases becomes several inputs. */
pg_status corpus_read_file(corpus *all, const games_domain *domain, const char *path,
                           pg_error *error);

/* Adds the files that are directly in the folder. */
pg_status corpus_read(corpus *all, const games_domain *domain, const char *folder, pg_error *error);

/* A file is named by a hash of its cases, so one that is there already stays as it is. */
pg_status corpus_write(const corpus *all, corpus_format format, const char *folder,
                       pg_error *error);

/*
 * Finds which lines of a solution the corpus reaches, in coverage.c.
 * Builds the file at `path` again, as `judged` was built but for coverage, and runs the inputs.
 * Appends the counts in lcov's format, and gives the report's object `fuzz` its "coverage".
 */
pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error);

#endif
