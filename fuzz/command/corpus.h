/* The inputs that are worth starting from. Users keep them in the judge's format. */
#ifndef PERMGAME_FUZZ_CORPUS_H
#define PERMGAME_FUZZ_CORPUS_H

#include "fuzz/games.h"
#include "subject/subject.h"
#include "text/json.h"
#include "text/text.h"

/* Starts as {0}. */
typedef struct corpus {
    games *inputs;
    size_t count;
    size_t decoded; /* how many came from files of libFuzzer's bytes */
} corpus;

static inline void corpus_free(corpus *all)
{
    free(all->inputs);
}

void corpus_add(corpus *all, const games *input);

/* Adds a random case of each size, and a full file of all sizes. */
void corpus_add_starts(corpus *all, const games_domain *domain, uint64_t seed);

/* Whether the file is to be decoded as libFuzzer's bytes, and not read in the judge's format. */
bool corpus_file_is_encoded(const char *path);

/* Adds a file of either kind. One with too many cases becomes several inputs. */
pg_status corpus_read_file(corpus *all, const games_domain *domain, const char *path,
                           pg_error *error);

/* Adds the files in and below the folder, except hidden ones. */
pg_status corpus_read(corpus *all, const games_domain *domain, const char *folder, pg_error *error);

/* The file is named by a hash of its cases, so one that is there already stays as it is. */
pg_status corpus_save(const games *input, const char *folder, pg_error *error);

/*
 * Finds which lines of a solution the corpus reaches, in coverage.c.
 * Builds the file at `path` again, as `judged` was built but for coverage, and runs the inputs.
 * Appends the counts in lcov's format, and gives the report's object `fuzz` its "coverage".
 */
pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error);

#endif
