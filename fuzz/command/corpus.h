/* The inputs that are worth starting from: files that the judge could send, or any with --raw. */
#ifndef PERMGAME_FUZZ_CORPUS_H
#define PERMGAME_FUZZ_CORPUS_H

#include "fuzz/games.h"
#include "judge/attempt.h"
#include "text/json.h"
#include "text/text.h"

/* Larger cases take long to solve, and ask little more of a parser, so --raw makes few of them. */
#define RAW_USUAL_N 10

/* Starts with only `raw` set. */
typedef struct corpus {
    bool raw;
    text *files;
    size_t count;
    size_t decoded;     /* how many came from files of libFuzzer's bytes */
    size_t passed_over; /* malformed files that an earlier run with --raw saved */
} corpus;

void corpus_free(corpus *all);

/* Adds an empty file, for the caller to fill. */
text *corpus_add(corpus *all);

/* Gives the attempt a file as its input. */
pg_status corpus_load(const corpus *all, size_t index, attempt *a, pg_error *error);

/* Adds a random case of each size and a full file of all sizes, and if it is raw some odd files. */
void corpus_add_starts(corpus *all, const games_domain *domain, uint64_t seed);

/* Whether the file is to be decoded as libFuzzer's bytes, and not read in the judge's format. */
bool corpus_file_is_encoded(const char *path);

/* Adds a file of either kind. One with too many cases becomes several inputs. */
pg_status corpus_read_file(corpus *all, const games_domain *domain, const char *path,
                           pg_error *error);

/* Adds the files in and below the folder whose names match the pattern, except hidden ones. */
pg_status corpus_read(corpus *all, const games_domain *domain, const char *folder,
                      const char *pattern, pg_error *error);

/* Each file is named by a hash of its bytes, so one that is there already stays as it is. */
pg_status corpus_save(const corpus *all, const char *folder, pg_error *error);

/* ---- In coverage.c --------------------------------------------------------------------------- */

/*
 * Builds the file at `path` again, as `judged` was built but for coverage, and runs the corpus.
 * Appends the counts in lcov's format, and gives the report's object `fuzz` its "coverage".
 */
pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error);

#endif
