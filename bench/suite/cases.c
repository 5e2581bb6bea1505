#include "suite/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "subject/error_line.h"
#include "subject/references.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"

#define SLOWEST_CHECK_SECONDS 10 /* for a single case */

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
        pg_perm *grown = reallocate(*cases, *count + room, sizeof *grown);
        *cases = grown;
        PG_TRY(pg_reader_read(reader, grown + *count, room, &got, error));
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

size_t first_difference(const pg_winner *a, const pg_winner *b, size_t count)
{
    if (memcmp(a, b, count * sizeof *a) == 0)
        return count;
    size_t index = 0;
    while (a[index] == b[index])
        index++;
    return index;
}

pg_status fail_as_disagreement(const char *a, pg_winner says, const pg_perm *position,
                               const char *b, pg_error *error)
{
    text entries = {0};
    text_add_perm(&entries, position);
    pg_error_set(error, PG_SYSTEM, 0, "%s says %s for %s, %s says %s", a, pg_winner_name(says),
                 text_string(&entries), b, pg_winner_name(says == PG_BOB ? PG_ALICE : PG_BOB));
    text_free(&entries);
    return PG_SYSTEM;
}

void describe_failure(const run_result *result, text *out)
{
    const char *detail = text_string(&result->detail);
    text last = {0};
    error_line_add_last(&result->process.stderr_text, &last);
    text_add(out, detail);
    if (!strstr(detail, text_string(&last)))
        text_format(out, "; its stderr ends: %s", last.bytes);
    text_free(&last);
}

pg_status fail_as_unanswered(const run_result *result, pg_error *error)
{
    text why = {0};
    describe_failure(result, &why);
    pg_error_set(error, PG_SYSTEM, 0, "%s: %s", verdict_name(result->verdict), text_string(&why));
    text_free(&why);
    return PG_SYSTEM;
}

/* Stores the index of the first answer that is not the reference's, or the count. */
static pg_status find_wrong(const subject *reference, const answer_sheet *sheet, size_t *at,
                            pg_error *error)
{
    session *solving = session_open(reference, NULL);
    run_result result = {0};
    pg_winner *expected = allocate(sheet->count, sizeof *expected);
    pg_status status =
        expected ? session_run(solving, sheet->cases, sheet->count, expected, &result, error)
                 : PG_FAIL_MEMORY(error);
    if (status == PG_OK && result.verdict != VERDICT_PASS)
        status = fail_as_unanswered(&result, error);
    *at = status == PG_OK ? first_difference(sheet->winners, expected, sheet->count) : 0;
    free(expected);
    run_result_free(&result);
    session_close(solving);
    return status;
}

pg_status answers_are_right(const answer_sheet *sheet, bool *right, pg_error *error)
{
    subject *fastest;
    PG_TRY(subject_open_solver(SUBJECT_AUTOMATIC, NULL, &fastest, error));
    size_t at;
    const pg_status status = find_wrong(fastest, sheet, &at, error);
    subject_close(fastest);
    *right = status == PG_OK && at == sheet->count;
    return status;
}

static pg_status check_against(const subject *reference, const answer_sheet *sheet, double seconds,
                               answer_check *outcome, pg_error *error)
{
    const unsigned n = sheet->cases[0].n;
    size_t count = sheet->count;
    while (count > 1 && subject_cost(reference, n, count) > seconds * 1e9)
        count /= 2;
    if (subject_cost(reference, n, count) > fmax(seconds, SLOWEST_CHECK_SECONDS) * 1e9)
        return PG_OK;

    size_t at;
    PG_TRY(find_wrong(reference, &(answer_sheet){sheet->who, sheet->cases, sheet->winners, count},
                      &at, error));
    *outcome = (answer_check){count, at < count, at};
    if (at == count)
        return PG_OK;
    const bool program = subject_about(sheet->who)->own_process;
    return fail_as_disagreement(program ? "the program" : "the solver", sheet->winners[at],
                                &sheet->cases[at],
                                program ? "permgame" : subject_about(reference)->name, error);
}

pg_status check_answers(const answer_sheet *sheet, double seconds, answer_check *outcome,
                        pg_error *error)
{
    *outcome = (answer_check){0};
    subject_list references = {0};
    pg_status status = references_open(&references, error);
    const size_t chosen = cheapest_subject(
        &references, &(wanted_subject){sheet->cases[0].n, sheet->count, sheet->who});
    if (status == PG_OK && chosen < references.count)
        status = check_against(references.items[chosen], sheet, seconds, outcome, error);
    subject_list_close(&references);
    return status;
}
