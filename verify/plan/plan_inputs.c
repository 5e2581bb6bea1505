#include "verify/plan/plan_inputs.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/embedded.h"
#include "support/files.h"
#include "support/messages.h"
#include "text/list.h"

/* The segment of the listed cases from `first` on. */
static segment listed_segment(const plan *p, size_t first, uint64_t chunk_size)
{
    segment s = {SEGMENT_LISTED,           {PG_MAX_N, 1},
                 .first = first,           .count = p->listed.count - first,
                 .chunk_size = chunk_size, .path_at = SIZE_MAX};
    for (size_t i = first; i < p->listed.count; i++) {
        const unsigned n = p->listed.cases[i].n;
        s.sizes.min = n < s.sizes.min ? n : s.sizes.min;
        s.sizes.max = n > s.sizes.max ? n : s.sizes.max;
    }
    return s;
}

extern const embedded_file collisions_file[];

void collisions_read(pg_perm cases[PG_JUDGE_MAX_CASES])
{
    const pg_reader_options file = {.bytes = collisions_file->bytes, .size = collisions_file->size};
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    pg_error error;
    size_t count;
    if (pg_reader_create(&file, &reader, &error) != PG_OK ||
        pg_reader_read(reader, cases, PG_JUDGE_MAX_CASES, &count, &error) != PG_OK)
        exit(say_error(&error));
}

void plan_add_collisions(plan *p, size_range sizes)
{
    const size_t first = p->listed.count;
    p->listed.count += PG_JUDGE_MAX_CASES;
    p->listed.cases = reallocate(p->listed.cases, p->listed.count, sizeof *p->listed.cases);
    collisions_read(p->listed.cases + first);
    const segment s = listed_segment(p, first, PG_JUDGE_MAX_CASES);
    if (s.sizes.min >= sizes.min && s.sizes.max <= sizes.max)
        plan_add(p, s);
    else
        p->listed.count = first;
}

static bool has_increasing_case(const plan *p, const segment *s)
{
    for (uint64_t i = 0; i < s->count; i++)
        if (pg_perm_is_increasing(&p->listed.cases[s->first + i]))
            return true;
    return false;
}

/* ---- One file ----------------------------------------------------------------------------- */

/* Lists the file's cases, and describes them as a segment without adding that. */
static pg_status read_file(plan *p, const char *path, uint64_t chunk_size, segment *s,
                           pg_error *error)
{
    const size_t first = p->listed.count;
    CLEANUP(text_free) text start = {0};
    const pg_status status = read_cases(path, SIZE_MAX, &p->listed, &start, error);

    *s = listed_segment(p, first, chunk_size);
    s->ending = p->listed.ending;
    s->path_at = p->paths.size;
    text_add_item(&p->paths, path);
    PG_TRY(status);
    const pg_perm *cases = p->listed.cases + first;
    s->rewritten =
        s->count > chunk_size || !is_in_judges_layout(&start, cases, (size_t)s->count, s->ending);
    s->exact = s->count <= PG_JUDGE_MAX_CASES && cases_are_legal(cases, (size_t)s->count) &&
               is_in_judges_layout(&start, cases, (size_t)s->count, s->ending);
    return PG_OK;
}

/* ---- Folders ------------------------------------------------------------------------------ */

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool matches_any(const char *const *patterns, const char *name)
{
    while (*patterns && fnmatch(*patterns, name, FNM_PERIOD) != 0)
        patterns++;
    return *patterns != NULL;
}

pg_status find_files(const char *folder, const char *const *patterns, int levels, text *paths,
                     pg_error *error)
{
    FTS *tree = fts_open((char *const[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot read %.300s", folder);
    pg_status status = PG_OK;
    for (FTSENT *entry; status == PG_OK && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && entry->fts_level >= levels)
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && matches_any(patterns, entry->fts_name))
            text_add_item(paths, entry->fts_path);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            status = file_fail(entry->fts_path, PG_BAD_INPUT, entry->fts_errno, "read", error);
    }
    fts_close(tree);
    return status;
}

static pg_status find_inputs(const char *path, text *paths, pg_error *error)
{
    static const char *const patterns[] = {"*.in", "input*.txt", NULL};
    if (!is_folder(path)) {
        text_add_item(paths, path);
        return PG_OK;
    }
    const size_t before = paths->size;
    PG_TRY(find_files(path, patterns, INT16_MAX, paths, error));
    if (paths->size == before)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.300s: found no input in this folder, expected files named *.in or "
                       "input*.txt",
                       path);
    return PG_OK;
}

pg_status list_input_files(const path_list *inputs, text *paths, pg_error *error)
{
    for (size_t i = 0; i < inputs->count; i++)
        PG_TRY(find_inputs(inputs->paths[i], paths, error));
    return PG_OK;
}

pg_status plan_add_inputs(plan *p, const path_list *inputs, uint64_t chunk_size, pg_error *error)
{
    CLEANUP(text_free) text paths = {0};
    PG_TRY(list_input_files(inputs, &paths, error));
    for (const char *path = NULL; (path = text_next_item(&paths, path));) {
        segment file;
        PG_TRY(read_file(p, path, chunk_size, &file, error));
        plan_add(p, file);
    }
    return PG_OK;
}

/* ---- Earlier findings --------------------------------------------------------------------- */

/* A finding of another plan may hold cases that this one must not send. */
static pg_status add_finding(plan *p, const char *path, unsigned max_n, pg_error *error)
{
    segment file = {0};
    pg_error fault = {PG_OK};
    if (read_file(p, path, PG_JUDGE_MAX_CASES, &file, &fault) == PG_BAD_INPUT) {
        say_progress("passing over %s", fault.message);
        return PG_OK;
    }
    PG_TRY(pg_error_copy(error, &fault));
    if (file.sizes.max > max_n || (p->legal_only && has_increasing_case(p, &file))) {
        say_progress("passing over %s: its cases lie outside this plan", path);
        return PG_OK;
    }
    file.saved = true;
    plan_add(p, file);
    return PG_OK;
}

static int shorter_first(const void *left, const void *right)
{
    const segment *a = left;
    const segment *b = right;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

pg_status plan_add_saved_findings(plan *p, const char *folder, unsigned max_n, pg_error *error)
{
    static const char *const patterns[] = {"check-*.in", "fuzz-*.in", NULL};
    CLEANUP(text_free) text paths = {0};
    if (is_folder(folder))
        PG_TRY(find_files(folder, patterns, 1, &paths, error));
    for (const char *path = NULL; (path = text_next_item(&paths, path));)
        PG_TRY(add_finding(p, path, max_n, error));
    if (p->segment_count > 1)
        qsort(p->segments, p->segment_count, sizeof *p->segments, shorter_first);
    return PG_OK;
}
