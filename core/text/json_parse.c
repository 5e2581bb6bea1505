/* Bytes into jansson's values, with errors that name the line and the column. */
#include <errno.h>
#include <string.h>

#include "io/encoding.h"
#include "support/files.h"
#include "support/messages.h"
#include "text/json.h"

#define FILE_LIMIT (256 * PG_MIB)
#define EXCERPT_SIZE 30

typedef struct source {
    const uint8_t *bytes;
    size_t size;
    size_t at;
    bool lenient;
    bool in_string;
} source;

static bool take(source *from, const char *word)
{
    const size_t length = strlen(word);
    const bool found =
        from->size - from->at >= length && memcmp(from->bytes + from->at, word, length) == 0;
    from->at += found ? length : 0;
    return found;
}

static bool take_non_finite(source *from)
{
    static const char *const words[] = {"NaN", "-NaN", "Infinity", "-Infinity",
                                        "nan", "-nan", "inf",      "-inf"};
    for (size_t i = 0; i < PG_COUNT(words); i++)
        if (from->bytes[from->at] == (uint8_t)words[i][0] && take(from, words[i]))
            return true;
    return false;
}

/* Moves one byte, escape or non-finite number from `from` to `strict`. */
static void translate_one(source *from, text *strict)
{
    if (from->lenient && !from->in_string && take_non_finite(from)) {
        text_add(strict, "null");
        return;
    }
    const uint8_t *next = from->bytes + from->at;
    const size_t left = from->size - from->at;
    if (from->lenient && from->in_string && *next < ' ') {
        text_format(strict, "\\u%04x", *next ? *next : 0xfffd);
        from->at++;
        return;
    }
    const size_t length = *next == '\\' && from->in_string && left > 1 ? 2 : 1;
    from->in_string ^= *next == '"';
    text_add_bytes(strict, next, length);
    from->at += length;
}

/* Whether translate_one() would do more with the byte than copy it. */
static bool is_special(const source *from, uint8_t byte)
{
    if (from->in_string)
        return byte == '"' || byte == '\\' || byte < ' ';
    return byte == '"' || byte == '-' || byte == 'N' || byte == 'n' || byte == 'I' || byte == 'i';
}

/* Stops once `strict` has `limit` bytes, which maps a place in it back to one in the source. */
static void translate(source *from, size_t limit, text *strict)
{
    text_clear(strict);
    while (from->at < from->size && strict->size < limit) {
        const uint8_t *next = from->bytes + from->at;
        size_t plain = 0;
        while (from->at + plain < from->size && strict->size + plain < limit &&
               !is_special(from, next[plain]))
            plain++;
        text_add_bytes(strict, next, plain);
        from->at += plain;
        if (plain == 0)
            translate_one(from, strict);
    }
}

/* Gives an error of bad input the line and column that `from` has reached. */
static pg_status place_error(const source *from, pg_error *error)
{
    if (!error)
        return PG_BAD_INPUT;
    error->line = error->column = 1;
    for (size_t i = 0; i < from->at; i++) {
        error->line += from->bytes[i] == '\n';
        error->column += (from->bytes[i] & 0xc0) != 0x80;
        if (from->bytes[i] == '\n')
            error->column = 1;
    }
    return PG_BAD_INPUT;
}

static pg_status fail_at(const source *from, const char *expected, pg_error *error)
{
    size_t length = 0;
    while (from->at + length < from->size && length < EXCERPT_SIZE &&
           (length == 0 || from->bytes[from->at + length] != '\n'))
        length++;
    CLEANUP(text_free) text found = {0};
    text_add(&found, length ? "'" : "the end of the file");
    if (length) {
        text_add_printable(&found, from->bytes + from->at, length);
        text_add(&found, "'");
    }
    pg_error_set(error, PG_BAD_INPUT, 0, "found %s, expected %s", text_string(&found), expected);
    return place_error(from, error);
}

static pg_status fail_as_jansson(source from, const json_error_t *fault, text *strict,
                                 pg_error *error)
{
    if (json_error_code(fault) == json_error_premature_end_of_input) {
        from.at = from.size;
        return fail_at(&from, "the rest of the JSON; was the run cut short?", error);
    }
    translate(&from, fault->position > 0 ? (size_t)fault->position - 1 : 0, strict);
    while (from.at > 0 && from.at < from.size && (from.bytes[from.at] & 0xc0) == 0x80)
        from.at--; /* to the start of the character */
    CLEANUP(text_free) text expected = {0};
    text_add(&expected, "valid JSON (");
    text_add_plain(&expected, fault->text);
    text_add(&expected, ")");
    return fail_at(&from, text_string(&expected), error);
}

static pg_status parse_utf8(const void *bytes, size_t size, bool lenient, json_t **document,
                            pg_error *error)
{
    source start = {bytes, size};
    if (take(&start, "\xef\xbb\xbf"))
        start = (source){start.bytes + start.at, size - start.at};
    start.lenient = lenient;
    if (memchr(bytes, 0, size < 2 ? size : 2)) {
        pg_error_set(error, PG_BAD_INPUT, 0, "found " PG_ZERO_BYTE ", expected JSON");
        return place_error(&start, error);
    }
    while (take(&start, " ") || take(&start, "\t") || take(&start, "\r") || take(&start, "\n"))
        continue;
    if (start.at == start.size || start.bytes[start.at] != '{')
        return fail_at(
            &start,
            lenient ? "the '{' that starts JSON results, as --json or --benchmark_out writes them"
                    : "the '{' that starts a JSON report",
            error);

    CLEANUP(text_free) text strict = {0};
    source rest = start;
    translate(&rest, SIZE_MAX, &strict);
    json_error_t fault;
    *document = json_loadb(strict.bytes, strict.size,
                           lenient ? JSON_ALLOW_NUL : JSON_REJECT_DUPLICATES, &fault);
    return *document ? PG_OK : fail_as_jansson(start, &fault, &strict, error);
}

/* Google Benchmark copies any bytes into its strings, so a lenient reading replaces stray ones. */
static pg_status decode(const uint8_t *bytes, size_t size, bool lenient, text *utf8,
                        pg_error *error)
{
    char buffer[1 << 14];
    pg_conversion job = {pg_encoding_of(bytes, size), .to = PG_ENCODING_UTF8, buffer,
                         sizeof buffer};
    for (size_t done = 0; done < size; done += job.read) {
        job.input = bytes + done;
        job.size = size - done;
        const int failure = pg_convert(&job);
        if (failure != 0)
            return PG_FAIL_ERRNO(error, PG_SYSTEM, failure, "cannot " PG_CONVERT_ACTION);
        text_add_bytes(utf8, buffer, job.written);
        if (job.stop == 0 || job.stop == E2BIG)
            continue;
        if (!lenient || job.from != PG_ENCODING_UTF8) {
            pg_error_set(error, PG_BAD_INPUT, 0, "found the byte 0x%02X, expected %s text",
                         bytes[done + job.read], pg_encoding_name(job.from));
            return place_error(&(source){(const uint8_t *)utf8->bytes, .at = utf8->size}, error);
        }
        text_add(utf8, "\xef\xbf\xbd"); /* U+FFFD */
        job.read++;
    }
    return PG_OK;
}

static pg_status parse(const void *bytes, size_t size, bool lenient, json_t **document,
                       pg_error *error)
{
    *document = NULL;
    CLEANUP(text_free) text utf8 = {0};
    PG_TRY(decode(bytes, size, lenient, &utf8, error));
    return parse_utf8(text_string(&utf8), utf8.size, lenient, document, error);
}

pg_status parse_json(const void *bytes, size_t size, json_t **document, pg_error *error)
{
    return parse(bytes, size, true, document, error);
}

pg_status parse_strict_json(const void *bytes, size_t size, json_t **document, pg_error *error)
{
    return parse(bytes, size, false, document, error);
}

pg_status load_json(const char *path, json_t **document, pg_error *error)
{
    *document = NULL;
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, FILE_LIMIT, &content, error));
    const pg_status status = parse_json(content.bytes, content.size, document, error);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}
