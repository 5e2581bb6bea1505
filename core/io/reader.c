/*
 * The grammar of the judge format.
 *
 * In rows, a line end bounds each case, so a miscounted row cannot pass for another case. The two
 * layouts without such bounds are believed only if the look ahead finds nothing against them.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "io/plain.h"
#include "io/row.h"

#define BUFFER_SIZE PG_CAPACITY(1U << 16, 2 * PG_PLAIN_REACH)

typedef enum layout {
    UNDECIDED, /* every line so far has one number, as in rows while n = 1 */
    ROWS,
    ONE_LINE,
    ONE_COLUMN,
} layout;

struct pg_reader {
    pg_lexer lexer;
    bool strict;
    unsigned min_n;
    unsigned max_n;
    const char *max_n_owner;
    layout layout;
    bool started;
    uint64_t promised; /* T */
    uint64_t done;
    pg_error fault;
    uint8_t buffer[];
};

pg_status pg_reader_create(const pg_reader_options *options, pg_reader **reader, pg_error *error)
{
    const size_t capacity = options->read ? BUFFER_SIZE : 0;
    pg_reader *r = *reader = calloc(1, sizeof *r + capacity);
    if (!r)
        return PG_FAIL_MEMORY(error);
    pg_lexer_start(&r->lexer, pg_source_open(options, r->buffer, capacity));
    r->strict = options->strict;
    r->layout = r->strict ? ROWS : UNDECIDED;
    r->min_n = r->strict ? PG_JUDGE_MIN_N : 1;
    r->max_n = r->strict ? PG_JUDGE_MAX_N : PG_MAX_N;
    r->max_n_owner = r->strict ? "the judge" : "permgame";
    if (options->max_n != 0 && options->max_n < r->max_n) {
        r->max_n = options->max_n;
        r->max_n_owner = options->max_n_owner ? options->max_n_owner : "this program";
    }
    return PG_OK;
}

void pg_reader_destroy(pg_reader *reader)
{
    free(reader);
}

#define FAIL_AT(r, token, ...) pg_lexer_fail(&(r)->lexer, token, &(r)->fault, __VA_ARGS__)

static bool next_is(pg_reader *r, pg_token_kind kind)
{
    return pg_lexer_peek(&r->lexer, 0).kind == kind;
}

/* Whether the look ahead has a line of two words or more. */
static bool sees_crowded_line(pg_reader *r)
{
    for (unsigned ahead = 0; ahead + 1 < PG_LOOK_AHEAD; ahead++)
        if (pg_lexer_peek(&r->lexer, ahead).kind == PG_TOKEN_NUMBER &&
            pg_lexer_peek(&r->lexer, ahead + 1).kind != PG_TOKEN_LINE_END)
            return true;
    return false;
}

/* Whether it has a number on a later line. */
static bool sees_second_line(pg_reader *r)
{
    for (unsigned ahead = 0; ahead + 1 < PG_LOOK_AHEAD; ahead++)
        if (pg_lexer_peek(&r->lexer, ahead).kind == PG_TOKEN_LINE_END)
            return pg_lexer_peek(&r->lexer, ahead + 1).kind == PG_TOKEN_NUMBER;
    return false;
}

/* A look ahead that a failed read cut short shows nothing about the layout. */
static pg_status settle_layout(pg_reader *r, layout seen)
{
    r->layout = seen;
    return pg_lexer_check_reads(&r->lexer, &r->fault);
}

static pg_status read_count(pg_reader *r)
{
    const pg_token count = pg_lexer_take(&r->lexer);
    if (count.kind != PG_TOKEN_NUMBER)
        return FAIL_AT(r, count, "%s, expected the number of cases",
                       count.kind == PG_TOKEN_END ? " (it is empty)" : "");
    if (r->strict && (count.value < 1 || count.value > PG_JUDGE_MAX_CASES))
        return FAIL_AT(r, count, ", expected a number of cases from 1 to the judge's limit of %d",
                       PG_JUDGE_MAX_CASES);
    r->promised = count.value;
    r->started = true;
    if (next_is(r, PG_TOKEN_LINE_END))
        pg_lexer_take(&r->lexer);
    else if (r->strict)
        return FAIL_AT(r, pg_lexer_take(&r->lexer),
                       ", expected the number of cases alone on its line");
    else
        return settle_layout(r, sees_second_line(r) ? ROWS : ONE_LINE);
    return PG_OK;
}

/* What follows a number in the two layouts that are streams. */
static pg_status pass_stream_gap(pg_reader *r)
{
    if (next_is(r, PG_TOKEN_LINE_END)) {
        pg_lexer_take(&r->lexer);
        if (r->layout == ONE_LINE && next_is(r, PG_TOKEN_NUMBER))
            return FAIL_AT(r, pg_lexer_take(&r->lexer),
                           " on a second line, expected all on one line or each row on its own");
    } else if (r->layout == ONE_COLUMN) {
        return FAIL_AT(r, pg_lexer_take(&r->lexer), ", expected one number a line, as above");
    }
    return PG_OK;
}

static pg_status read_size(pg_reader *r, unsigned *n)
{
    const pg_token size = pg_lexer_take(&r->lexer);
    if (size.kind == PG_TOKEN_END)
        return FAIL_AT(r, size, " after %" PRIu64 " case%s, fewer than promised, expected %" PRIu64,
                       r->done, r->done == 1 ? "" : "s", r->promised);
    if (size.kind != PG_TOKEN_NUMBER || size.value < r->min_n || size.value > r->max_n)
        return FAIL_AT(r, size,
                       ", expected the size n of case %" PRIu64 ", from %u to %s's limit of %u",
                       r->done + 1, r->min_n, r->max_n_owner, r->max_n);
    *n = (unsigned)size.value;

    if (r->layout == ONE_LINE || r->layout == ONE_COLUMN)
        return pass_stream_gap(r);
    if (!next_is(r, PG_TOKEN_LINE_END)) {
        r->layout = ROWS;
        return r->strict ? FAIL_AT(r, pg_lexer_take(&r->lexer), ", expected n alone on its line")
                         : PG_OK;
    }
    pg_lexer_take(&r->lexer);
    if (r->layout == UNDECIDED && *n > 1)
        return settle_layout(r, sees_crowded_line(r) ? ROWS : ONE_COLUMN);
    return PG_OK;
}

static pg_status read_values(pg_reader *r, unsigned n, pg_token *values)
{
    const bool stream = r->layout == ONE_LINE || r->layout == ONE_COLUMN;
    for (unsigned i = 0; i < n; i++) {
        values[i] = pg_lexer_take(&r->lexer);
        if (values[i].kind == PG_TOKEN_JUNK)
            return FAIL_AT(r, values[i], ", expected a value from 1 to %u", n);
        if (values[i].kind != PG_TOKEN_NUMBER)
            return FAIL_AT(r, values[i],
                           " after %u value%s, expected %u: the row is shorter than n", i,
                           i == 1 ? "" : "s", n);
        if (stream)
            PG_TRY(pass_stream_gap(r));
    }
    if (stream)
        return PG_OK;
    const pg_token after = pg_lexer_take(&r->lexer);
    if (after.kind != PG_TOKEN_LINE_END)
        return FAIL_AT(r, after, " after %u value%s, expected the end of the line%s", n,
                       n == 1 ? "" : "s",
                       after.kind == PG_TOKEN_NUMBER ? ": the row is longer than n" : "");
    return PG_OK;
}

static pg_status read_case(pg_reader *r, pg_perm *perm)
{
    unsigned n = 0;
    pg_token values[PG_MAX_N] = {{0}};
    PG_TRY(read_size(r, &n));
    PG_TRY(read_values(r, n, values));
    PG_TRY(pg_row_to_perm(&r->lexer, values, n, perm, &r->fault));
    if (r->strict && pg_perm_is_increasing(perm))
        return FAIL_AT(r, values[0],
                       " starting an increasing row, expected a row that is not "
                       "increasing, as the judge promises");
    return PG_OK;
}

/* Without T, the first size is taken for it, and a row of just that many values comes next. */
static bool count_looks_missing(pg_reader *r)
{
    if (r->promised > PG_MAX_N || r->promised < 2)
        return false;
    uint64_t seen = 0;
    for (unsigned ahead = 0; ahead < r->promised; ahead++) {
        const pg_token token = pg_lexer_peek(&r->lexer, ahead);
        if (token.kind != PG_TOKEN_NUMBER || token.value > r->promised)
            return false;
        seen |= UINT64_C(1) << token.value;
    }
    return seen == (UINT64_C(2) << r->promised) - 2;
}

static pg_status read_first_case(pg_reader *r, pg_perm *perm)
{
    const bool suspicious = count_looks_missing(r);
    const pg_status status = read_case(r, perm);
    if (status == PG_BAD_INPUT && suspicious)
        pg_error_append(&r->fault, " (is the count of cases missing from the first line?)");
    return status;
}

static pg_status read_end(pg_reader *r)
{
    const pg_token token = pg_lexer_take(&r->lexer);
    if (token.kind == PG_TOKEN_END)
        return PG_OK;
    return FAIL_AT(r, token, "%s, expected the end of the input after %" PRIu64 " case%s",
                   token.kind == PG_TOKEN_NUMBER ? " starting more cases than promised" : "",
                   r->promised, r->promised == 1 ? "" : "s");
}

/* Takes cases straight from the buffer for as long as they are plain. Returns how many. */
static size_t read_plain_cases(pg_reader *r, pg_perm *cases, size_t capacity)
{
    if (r->layout != ROWS || r->strict || !pg_lexer_at_line_start(&r->lexer))
        return 0;
    pg_source *source = &r->lexer.source;
    pg_plain_text text = {source->next, source->end, r->max_n, PG_ISA_BEST};
    const size_t count = pg_plain_read(&text, cases, capacity);
    source->next = text.next;
    r->lexer.line += 2 * count;
    return count;
}

/* True when all that was sent has been read: its sender may be waiting for the answers. */
static bool caught_up(pg_reader *r)
{
    const pg_source *source = &r->lexer.source;
    return pg_lexer_at_line_start(&r->lexer) && source->next == source->end &&
           source->end != source->buffer + source->capacity;
}

static pg_status read_cases(pg_reader *r, pg_perm *cases, size_t capacity, size_t *count)
{
    if (!r->started)
        PG_TRY(read_count(r));
    if (r->done == r->promised)
        return read_end(r);
    if (capacity > r->promised - r->done)
        capacity = (size_t)(r->promised - r->done);
    do {
        size_t read = read_plain_cases(r, cases + *count, capacity - *count);
        if (read == 0) {
            PG_TRY((r->done == 0 ? read_first_case : read_case)(r, cases + *count));
            read = 1;
        }
        *count += read;
        r->done += read;
    } while (*count < capacity && !caught_up(r));
    return PG_OK;
}

pg_status pg_reader_read(pg_reader *reader, pg_perm *cases, size_t capacity, size_t *count,
                         pg_error *error)
{
    *count = 0;
    if (capacity == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found room for 0 cases, expected at least 1");
    if (reader->fault.status == PG_OK)
        read_cases(reader, cases, capacity, count);
    return *count > 0 ? PG_OK : pg_error_copy(error, &reader->fault);
}
