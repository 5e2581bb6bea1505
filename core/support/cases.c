#include "support/cases.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"

/* More than any file within the judge's limits has. */
#define JUDGE_FILE_SIZE (PG_JUDGE_MAX_CASES * PG_CASE_TEXT_SIZE)

void case_list_free(case_list *list)
{
    free(list->cases);
}

void text_add_input(text *out, const pg_perm *cases, size_t count, input_ending ending)
{
    text_add_cases(out, cases, count);
    if (ending == ENDING_NO_NEWLINE)
        out->bytes[--out->size] = '\0';
}

bool cases_are_legal(const pg_perm *cases, size_t count)
{
    bool legal = count <= PG_JUDGE_MAX_CASES;
    for (size_t i = 0; legal && i < count; i++)
        legal = cases[i].n <= PG_JUDGE_MAX_N && !pg_perm_is_increasing(&cases[i]);
    return legal;
}

bool is_in_judges_layout(const text *bytes, const pg_perm *cases, size_t count, input_ending ending)
{
    CLEANUP(text_free) text exact = {0};
    text_add_input(&exact, cases, count, ending);
    return exact.size == bytes->size && strcmp(text_string(&exact), text_string(bytes)) == 0;
}

pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error)
{
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &context, error));
    for (size_t i = 0; i < count; i++, first.index++)
        PG_TRY(pg_generate(context, &first, &cases[i], error));
    return PG_OK;
}

static input_ending ending_after(char last)
{
    return isdigit((unsigned char)last) ? ENDING_NO_NEWLINE : ENDING_NEWLINE;
}

typedef struct input_file {
    int fd;
    text *start;
    input_ending *ending;
} input_file;

static int read_and_keep_start(void *user, void *buffer, size_t capacity, size_t *size)
{
    input_file *file = user;
    const int code = file_read_some(&file->fd, buffer, capacity, size);
    if (code == 0 && *size > 0)
        *file->ending = ending_after(((const char *)buffer)[*size - 1]);
    if (file->start && file->start->size <= JUDGE_FILE_SIZE)
        text_add_bytes(file->start, buffer, *size);
    return code;
}

static pg_status read_all(const pg_reader_options *source, size_t most, case_list *list,
                          pg_error *error)
{
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    PG_TRY(pg_reader_create(source, &reader, error));
    for (size_t got = 1, capacity = list->count; got > 0; list->count += got) {
        if (capacity == list->count) {
            capacity += capacity / 2 + PG_JUDGE_MAX_CASES;
            list->cases = reallocate(list->cases, capacity, sizeof *list->cases);
        }
        PG_TRY(
            pg_reader_read(reader, list->cases + list->count, capacity - list->count, &got, error));
        if (got > most - list->count) {
            list->count += got;
            return PG_FAIL(error, PG_TOO_LARGE, "expected at most %s cases",
                           format_count(most).chars);
        }
    }
    return PG_OK;
}

pg_status read_cases(const char *path, size_t most, case_list *list, text *start, pg_error *error)
{
    input_file file = {.start = start, .ending = &list->ending};
    PG_TRY(file_open(path, &file.fd, error));
    const pg_status status =
        read_all(&(pg_reader_options){read_and_keep_start, &file}, most, list, error);
    close(file.fd);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}

pg_status parse_input_bytes(const text *bytes, size_t most, case_list *list, pg_error *error)
{
    if (bytes->size > 0)
        list->ending = ending_after(bytes->bytes[bytes->size - 1]);
    return read_all(&(pg_reader_options){.bytes = text_string(bytes), .size = bytes->size}, most,
                    list, error);
}

/* The reader also takes commas, brackets, leading zeros and UTF-16, which a solution need not. */
static bool has_only_plain_numbers(const text *bytes)
{
    const char *start = text_string(bytes), *at = start;
    while (*(at += strspn(at, LAYOUT_CHARACTERS)) >= '1' && *at <= '9')
        at += strspn(at, "0123456789");
    return at == start + bytes->size;
}

pg_status parse_legal_input(const text *bytes, case_list *list, pg_error *error)
{
    PG_TRY(parse_input_bytes(bytes, PG_JUDGE_MAX_CASES, list, error));
    if (!has_only_plain_numbers(bytes))
        return PG_FAIL(error, PG_BAD_INPUT, "it has more than plain numbers and white space");
    if (!cases_are_legal(list->cases, list->count))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected at least one case, each with n from %d to %d and not increasing",
                       PG_JUDGE_MIN_N, PG_JUDGE_MAX_N);
    return PG_OK;
}

pg_status parse_raw_input(const text *bytes, case_list *list, pg_error *error)
{
    pg_error fault = {PG_OK};
    const pg_status status = parse_legal_input(bytes, list, &fault);
    if (status != PG_OK)
        list->count = 0;
    return status == PG_BAD_INPUT || status == PG_TOO_LARGE ? PG_OK : pg_error_copy(error, &fault);
}
