#include "fuzz/command/corpus.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "subject/folder.h"
#include "subject/language.h"
#include "support/cases.h"
#include "support/files.h"

#define LARGEST_FILE PG_MIB
#define MOST_CASES 10000 /* in one file */

corpus_format corpus_format_of(const char *path)
{
    const char *end = extension_of(path);
    return strcasecmp(end, ".in") == 0 || strcasecmp(end, ".txt") == 0 ? CORPUS_JUDGE
                                                                       : CORPUS_BYTES;
}

void corpus_add(corpus *all, const games *input)
{
    all->inputs = room_for_another(all->inputs, all->count, sizeof *all->inputs);
    all->inputs[all->count++] = *input;
}

void corpus_add_starts(corpus *all, const games_domain *domain, uint64_t seed)
{
    games one = {.count = 1};
    for (unsigned n = domain->min_n; n <= domain->max_n; n++) {
        draw_cases((pg_draw){NULL, n, seed}, one.cases, 1, NULL);
        corpus_add(all, &one);
    }
    corpus_add(all, &(games){.count = 2, .cases = {one.cases[0], {2, {2, 1}}}});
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
        if (i % domain->max_cases == 0)
            corpus_add(all, &(games){{0}});
        games *last = &all->inputs[all->count - 1];
        last->cases[last->count++] = *one;
    }
    return PG_OK;
}

pg_status corpus_read_file(corpus *all, const games_domain *domain, const char *path,
                           pg_error *error)
{
    if (corpus_format_of(path) == CORPUS_JUDGE) {
        CLEANUP(case_list_free) case_list read = {0};
        PG_TRY(read_cases(path, MOST_CASES, &read, NULL, error));
        return add_cases(all, domain, &read, path, error);
    }
    CLEANUP(text_free) text bytes = {0};
    PG_TRY(file_read(path, LARGEST_FILE, &bytes, error));
    const games input = games_decode(domain, (span){(const uint8_t *)bytes.bytes, bytes.size});
    corpus_add(all, &input);
    return PG_OK;
}

pg_status corpus_read(corpus *all, const games_domain *domain, const char *folder, pg_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return file_fail(folder, PG_BAD_INPUT, errno, "read", error);
    pg_status status = PG_OK;
    for (int i = 0; i < count; i++) {
        CLEANUP(text_free) text path = {0};
        text_format(&path, "%s/%s", folder, entries[i]->d_name);
        if (status == PG_OK && entries[i]->d_name[0] != '.' && !is_folder(path.bytes))
            status = corpus_read_file(all, domain, path.bytes, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

pg_status corpus_write(const corpus *all, corpus_format format, const char *folder, pg_error *error)
{
    for (size_t i = 0; i < all->count; i++) {
        const games *input = &all->inputs[i];
        CLEANUP(text_free) text lines = {0}, path = {0};
        uint8_t bytes[sizeof *input];
        const text encoded = {(char *)bytes, games_encode(input, bytes, sizeof bytes)};
        text_add_cases(&lines, input->cases, input->count);
        text_format(&path, "%s/%016" PRIx64 "%s", folder, pg_hash_bytes(0, lines.bytes, lines.size),
                    format == CORPUS_JUDGE ? ".in" : "");
        if (access(path.bytes, F_OK) != 0)
            PG_TRY(file_replace(path.bytes, format == CORPUS_JUDGE ? &lines : &encoded, error));
    }
    return PG_OK;
}
