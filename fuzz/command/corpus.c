#include "fuzz/command/corpus.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "subject/language.h"
#include "support/cases.h"
#include "support/files.h"
#include "text/list.h"
#include "verify/plan/plan_inputs.h"

#define LARGEST_FILE PG_MIB
#define MOST_CASES 10000     /* in one file */
#define MOST_ENCODED_CASES 8 /* saved bytes depend on this to decode as they did */
#define RAW_PREFIX "raw-"

void corpus_free(corpus *all)
{
    for (size_t i = 0; i < all->count; i++)
        text_free(&all->files[i]);
    free(all->files);
}

text *corpus_add(corpus *all)
{
    all->files = room_for_another(all->files, all->count, sizeof *all->files);
    all->files[all->count] = (text){0};
    return &all->files[all->count++];
}

pg_status corpus_load(const corpus *all, size_t index, attempt *a, pg_error *error)
{
    PG_TRY(attempt_set_bytes(a, &all->files[index], error));
    a->raw = all->raw;
    return PG_OK;
}

void corpus_add_starts(corpus *all, const games_domain *domain, uint64_t seed)
{
    static const char *const odd_files[] = {"2\r\n3\r\n1 3 2\r\n3\r\n3 2 1\r\n",
                                            "\n 2\n\n3 \n1\t3  2 \n\n3\n 3 2 1\n\n",
                                            "2\n3\n1 3 2\n3\n3 2", "1\n3\nx y z\n", ""};
    pg_perm cases[PG_JUDGE_MAX_CASES];
    for (unsigned n = domain->min_n; n <= domain->max_n; n++) {
        draw_cases((pg_draw){NULL, n, seed}, cases, 1, NULL);
        text_add_input(corpus_add(all), cases, 1, n % 2 ? ENDING_NO_NEWLINE : ENDING_NEWLINE);
    }
    const unsigned sizes = (all->raw ? RAW_USUAL_N : domain->max_n) - domain->min_n + 1;
    for (unsigned i = 0; i < PG_COUNT(cases); i++)
        draw_cases((pg_draw){NULL, domain->min_n + i % sizes, seed, i + 1}, &cases[i], 1, NULL);
    text_add_cases(corpus_add(all), cases, PG_COUNT(cases));
    for (size_t i = 0; all->raw && i < PG_COUNT(odd_files); i++)
        text_add(corpus_add(all), odd_files[i]);
}

static pg_status add_cases(corpus *all, const games_domain *domain, const case_list *read,
                           const char *path, pg_error *error)
{
    for (size_t i = 0; i < read->count; i++) {
        const pg_perm *one = &read->cases[i];
        if (one->n > domain->max_n || pg_perm_is_increasing(one))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%.300s: in case %zu, expected a permutation that is not increasing, "
                           "with n up to %u",
                           path, i + 1, domain->max_n);
    }
    for (size_t first = 0; first < read->count; first += domain->max_cases) {
        const size_t left = read->count - first;
        text_add_input(corpus_add(all), read->cases + first,
                       left < domain->max_cases ? left : domain->max_cases, read->ending);
    }
    return PG_OK;
}

/* A file of numbers that our reader refuses is a faulty file of cases, whatever its name. */
bool corpus_file_is_encoded(const char *path)
{
    const char *end = extension_of(path);
    CLEANUP(case_list_free) case_list read = {0};
    CLEANUP(text_free) text start = {0};
    if (strcasecmp(end, ".in") == 0 || strcasecmp(end, ".txt") == 0 ||
        read_cases(path, MOST_CASES, &read, &start, NULL) == PG_OK)
        return false;
    const char *bytes = text_string(&start);
    return !strpbrk(bytes, "0123456789") || strspn(bytes, "0123456789 \t\r\n") < start.size;
}

/* So that runs with and without --raw can share a corpus. */
static pg_status read_saved_raw_file(corpus *all, const games_domain *domain, const char *path,
                                     pg_error *error)
{
    CLEANUP(text_free) text bytes = {0};
    CLEANUP(case_list_free) case_list held = {0};
    PG_TRY(file_read(path, RAW_INPUT_LIMIT, &bytes, error));
    PG_TRY(parse_raw_input(&bytes, &held, error));
    all->passed_over += held.count == 0;
    return add_cases(all, domain, &held, path, error);
}

pg_status corpus_read_file(corpus *all, const games_domain *domain, const char *path,
                           pg_error *error)
{
    if (all->raw)
        return file_read(path, LARGEST_FILE, corpus_add(all), error);
    if (!corpus_file_is_encoded(path)) {
        CLEANUP(case_list_free) case_list read = {0};
        PG_TRY(read_cases(path, MOST_CASES, &read, NULL, error));
        return add_cases(all, domain, &read, path, error);
    }
    CLEANUP(text_free) text bytes = {0};
    PG_TRY(file_read(path, LARGEST_FILE, &bytes, error));
    games_domain encoded = *domain;
    encoded.max_cases = MOST_ENCODED_CASES;
    const games input = games_decode(&encoded, (span){(const uint8_t *)bytes.bytes, bytes.size});
    text_add_cases(corpus_add(all), input.cases, input.count);
    all->decoded++;
    return PG_OK;
}

pg_status corpus_read(corpus *all, const games_domain *domain, const char *folder,
                      const char *pattern, pg_error *error)
{
    CLEANUP(text_free) text paths = {0};
    PG_TRY(find_files(folder, (const char *const[]){pattern, NULL}, INT16_MAX, &paths, error));
    for (const char *path = NULL; (path = text_next_item(&paths, path));) {
        if (strstr(path + strlen(folder) - 1, "/."))
            continue;
        if (!all->raw && fnmatch(RAW_PREFIX "*.in", basename(path), 0) == 0)
            PG_TRY(read_saved_raw_file(all, domain, path, error));
        else
            PG_TRY(corpus_read_file(all, domain, path, error));
    }
    return PG_OK;
}

pg_status corpus_save(const corpus *all, const char *folder, pg_error *error)
{
    for (size_t i = 0; i < all->count; i++) {
        CLEANUP(text_free) text path = {0};
        const text *bytes = &all->files[i];
        text_format(&path, "%s/%s%016" PRIx64 ".in", folder, all->raw ? RAW_PREFIX : "",
                    pg_hash_bytes(0, text_string(bytes), bytes->size));
        if (access(path.bytes, F_OK) != 0)
            PG_TRY(file_replace(path.bytes, bytes, error));
    }
    return PG_OK;
}
