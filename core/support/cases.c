#include "support/cases.h"

#include <ctype.h>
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

pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error)
{
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &context, error));
    for (size_t i = 0; i < count; i++, first.index++)
        PG_TRY(pg_generate(context, &first, &cases[i], error));
    return PG_OK;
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
        *file->ending =
            isdigit(((const uint8_t *)buffer)[*size - 1]) ? ENDING_NO_NEWLINE : ENDING_NEWLINE;
    if (file->start && file->start->size <= JUDGE_FILE_SIZE)
        text_add_bytes(file->start, buffer, *size);
    return code;
}

pg_status read_cases(const char *path, size_t most, case_list *list, text *start, pg_error *error)
{
    input_file file = {.start = start, .ending = &list->ending};
    PG_TRY(file_open(path, &file.fd, error));
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    pg_status status =
        pg_reader_create(&(pg_reader_options){read_and_keep_start, &file}, &reader, error);
    for (size_t got = 1, capacity = list->count; status == PG_OK && got > 0; list->count += got) {
        if (capacity == list->count) {
            capacity += capacity / 2 + PG_JUDGE_MAX_CASES;
            list->cases = reallocate(list->cases, capacity, sizeof *list->cases);
        }
        status =
            pg_reader_read(reader, list->cases + list->count, capacity - list->count, &got, error);
        if (status == PG_OK && got > most - list->count)
            status =
                PG_FAIL(error, PG_TOO_LARGE, "expected at most %s cases", format_count(most).chars);
    }
    close(file.fd);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}
