#include "timing/cases.h"

#include <unistd.h>

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"

pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error)
{
    pg_context *context;
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &context, error));
    pg_status status = PG_OK;
    for (size_t i = 0; i < count && status == PG_OK; i++, first.index++)
        status = pg_generate(context, &first, &cases[i], error);
    pg_context_destroy(context);
    return status;
}

static pg_status read_all(pg_reader *reader, size_t most, pg_perm **cases, size_t *count,
                          pg_error *error)
{
    for (size_t got = 1; got > 0; *count += got) {
        if (*count > most)
            return PG_FAIL(error, PG_TOO_LARGE, "expected at most %s cases",
                           format_count(most).chars);
        const size_t room = *count + PG_JUDGE_MAX_CASES;
        *cases = reallocate(*cases, *count + room, sizeof **cases);
        PG_TRY(pg_reader_read(reader, *cases + *count, room, &got, error));
    }
    return *count > 0 ? PG_OK : PG_FAIL(error, PG_BAD_INPUT, "expected at least one case");
}

pg_status read_cases(const char *path, size_t most, pg_perm **cases, size_t *count, pg_error *error)
{
    *cases = NULL;
    *count = 0;
    int fd;
    PG_TRY(file_open(path, &fd, error));
    pg_reader *reader;
    pg_status status = pg_reader_create(&(pg_reader_options){file_read_some, &fd}, &reader, error);
    if (status == PG_OK)
        status = read_all(reader, most, cases, count, error);
    pg_reader_destroy(reader);
    if (fd != STDIN_FILENO)
        close(fd);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}
