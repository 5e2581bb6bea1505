#include "verify/suite/directory.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "game/random.h"
#include "support/files.h"
#include "support/messages.h"
#include "text/json.h"

#define RECORD_FORMAT 1
#define LARGEST_FILE PG_MIB /* far more than we write */

/* A test is two files. They follow each other in the record: the input, then its answers. */
#define PAIR 2

typedef struct writer {
    const suite_directory *where;
    const test_list *tests;
    json_t *earlier; /* the record's entries: {"path": ..., "hash": ...} */
    json_t *ours;    /* likewise, of this run */
    text name;       /* within the folder */
    text path;
    text content;
} writer;

void suite_add_path(suite_layout layout, const test_list *tests, size_t index, bool answers,
                    text *out)
{
    const char *kind = answers ? "output" : "input";
    if (layout == LAYOUT_HACKERRANK)
        text_format(out, "%s/%s%02zu.txt", kind, kind, index);
    else
        text_format(out, "%s/%02zu-%s.%s", index == 0 ? "sample" : "secret", index,
                    tests->files[index].name, answers ? "ans" : "in");
}

/* ---- What is there ------------------------------------------------------------------------ */

static const char *path_of(writer *w, const char *name)
{
    text_clear(&w->path);
    text_format(&w->path, "%s/%s", w->where->path, name);
    return text_string(&w->path);
}

static json_t *entry_for(const char *name, const text *content)
{
    return json_pack("{s:s, s:o}", "path", name, "hash",
                     string_of_number(pg_hash_bytes(0, content->bytes, content->size)));
}

static bool lists(const json_t *entries, const json_t *entry)
{
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (json_equal(json_array_get(entries, i), entry))
            return true;
    return false;
}

typedef enum ownership {
    FILE_ABSENT,
    FILE_OURS, /* as an earlier run left it */
    FILE_THEIRS,
} ownership;

static ownership ownership_of(writer *w, const char *name)
{
    const char *path = path_of(w, name);
    struct stat about;
    if (lstat(path, &about) != 0)
        return FILE_ABSENT; /* for any other reason, writing it fails too */
    CLEANUP(text_free) text content = {0};
    const bool read =
        S_ISREG(about.st_mode) && file_read(path, LARGEST_FILE, &content, NULL) == PG_OK;
    json_auto_t *entry = read ? entry_for(name, &content) : NULL;
    return lists(w->earlier, entry) ? FILE_OURS : FILE_THEIRS;
}

/* The record decides what is removed, so it may name nothing that we would not write. */
static bool is_test_path(const char *name)
{
    static const char *const patterns[] = {"sample/[0-9]*", "secret/[0-9]*", "input/input*.txt",
                                           "output/output*.txt"};
    for (size_t i = 0; i < PG_COUNT(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_PATHNAME) == 0)
            return true;
    return false;
}

static const char *name_at(const json_t *entries, size_t index)
{
    return member_string(json_array_get(entries, index), "path");
}

static pg_status load_record(writer *w, pg_error *error)
{
    const char *path = path_of(w, SUITE_RECORD);
    struct stat about;
    if (lstat(path, &about) != 0)
        path = path_of(w, EARLIER_SUITE_RECORD);
    if (lstat(path, &about) != 0)
        return PG_OK;
    json_auto_t *record = NULL;
    if (S_ISREG(about.st_mode))
        PG_TRY(load_json(path, &record, error));
    w->earlier = json_incref(json_object_get(record, "files"));
    bool sound = member_number(record, "format") == RECORD_FORMAT && json_is_array(w->earlier);
    for (size_t i = 0; i < json_array_size(w->earlier); i++)
        sound &= is_test_path(name_at(w->earlier, i));
    return sound ? PG_OK
                 : PG_FAIL(error, PG_BAD_INPUT,
                           "%.300s: expected the record of an earlier suite, in format %d", path,
                           RECORD_FORMAT);
}

/* ---- Writing ------------------------------------------------------------------------------ */

/* Sets the name and the content of file `number`, where each test has two. */
static void render(writer *w, size_t number)
{
    const test_file *test = &w->tests->files[number / PAIR];
    const bool answers = number % PAIR;
    text_clear(&w->name);
    text_clear(&w->content);
    suite_add_path(w->where->layout, w->tests, number / PAIR, answers, &w->name);
    if (!answers)
        text_add_input(&w->content, test->cases, test->count, test->ending);
    for (size_t i = 0; answers && i < test->count; i++)
        text_format(&w->content, "%s\n", pg_winner_name(test->answers[i]));
    path_of(w, text_string(&w->name));
}

static pg_status check_files(writer *w, pg_error *error)
{
    PG_TRY(directory_create(w->where->path, error));
    PG_TRY(load_record(w, error));
    PG_TRY(destinations_check((const char *const[]){path_of(w, SUITE_RECORD)}, 1, NULL, error));
    w->ours = json_array();
    for (size_t number = 0; number < PAIR * w->tests->count; number++) {
        render(w, number);
        if (ownership_of(w, w->name.bytes) == FILE_THEIRS)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%.300s: permgame did not write this file, or it has been changed "
                           "since; move it, or name another folder",
                           text_string(&w->path));
        json_array_append_new(w->ours, entry_for(w->name.bytes, &w->content));
    }
    return PG_OK;
}

static pg_status save_record(writer *w, bool with_earlier, pg_error *error)
{
    json_t *entries = json_copy(w->ours);
    for (size_t i = 0; with_earlier && i < json_array_size(w->earlier); i++)
        json_array_append_new(entries, json_incref(json_array_get(w->earlier, i)));
    json_auto_t *record = json_pack("{s:i, s:o}", "format", RECORD_FORMAT, "files", entries);
    text_clear(&w->content);
    write_json(record, &w->content);
    return file_replace(path_of(w, SUITE_RECORD), &w->content, error);
}

static const char *folder_of(writer *w, const char *name)
{
    text_clear(&w->path);
    text_format(&w->path, "%s/%.*s", w->where->path, (int)strcspn(name, "/"), name);
    return text_string(&w->path);
}

static bool is_written_now(const writer *w, const char *name)
{
    for (size_t i = 0; i < json_array_size(w->ours); i++)
        if (strcmp(name_at(w->ours, i), name) == 0)
            return true;
    return false;
}

/* Half a test is of no use, so if one of its files has been changed, both stay. */
static pg_status remove_stale_test(writer *w, const char *const names[PAIR], pg_error *error)
{
    if (is_written_now(w, names[0]))
        return PG_OK;
    for (size_t i = 0; i < PAIR; i++) {
        if (ownership_of(w, names[i]) == FILE_THEIRS) {
            say_progress(
                "%s has been changed, so that test stays, though it is no part of this suite",
                text_string(&w->path));
            return PG_OK;
        }
    }
    for (size_t i = 0; i < PAIR; i++) {
        if (unlink(path_of(w, names[i])) != 0 && errno != ENOENT)
            return file_fail(text_string(&w->path), PG_SYSTEM, errno, "remove", error);
        rmdir(folder_of(w, names[i])); /* only if it is empty */
    }
    return PG_OK;
}

/* While files change, the record lists old and new, so a run that is killed can be repeated. */
static pg_status write_files(writer *w, pg_error *error)
{
    PG_TRY(save_record(w, true, error));
    unlink(path_of(w, EARLIER_SUITE_RECORD));
    for (size_t number = 0; number < PAIR * w->tests->count; number++) {
        render(w, number);
        PG_TRY(directory_create(folder_of(w, w->name.bytes), error));
        PG_TRY(file_replace(path_of(w, w->name.bytes), &w->content, error));
    }
    for (size_t i = 0; i + 1 < json_array_size(w->earlier); i += PAIR) {
        const char *const names[PAIR] = {name_at(w->earlier, i), name_at(w->earlier, i + 1)};
        PG_TRY(remove_stale_test(w, names, error));
    }
    return save_record(w, false, error);
}

static void writer_free(writer *w)
{
    json_decref(w->earlier);
    json_decref(w->ours);
    text_free(&w->name);
    text_free(&w->path);
    text_free(&w->content);
}

pg_status suite_prepare_directory(const suite_directory *where, const test_list *tests,
                                  pg_error *error)
{
    CLEANUP(writer_free) writer w = {where, tests};
    return check_files(&w, error);
}

pg_status suite_write(const suite_directory *where, const test_list *tests, pg_error *error)
{
    CLEANUP(writer_free) writer w = {where, tests};
    PG_TRY(check_files(&w, error));
    return write_files(&w, error);
}
