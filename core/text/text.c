#include "text/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/encoding.h"

void text_free(text *out)
{
    free(out->bytes);
    *out = (text){0};
}

void text_clear(text *out)
{
    out->size = 0;
    if (out->bytes)
        out->bytes[0] = '\0';
}

const char *text_string(const text *built)
{
    return built->bytes ? built->bytes : "";
}

/* Makes room for `size` more bytes and a NUL. */
static void reserve(text *out, size_t size)
{
    if (out->bytes && out->size + size < out->capacity)
        return;
    out->capacity = (out->size + size) * 3 / 2 + 256;
    out->bytes = reallocate(out->bytes, out->capacity, 1);
}

void text_add_bytes(text *out, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    reserve(out, size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
    out->bytes[out->size] = '\0';
}

bool text_equal(const text *a, const text *b)
{
    return a->size == b->size && memcmp(text_string(a), text_string(b), a->size) == 0;
}

void text_add(text *out, const char *string)
{
    text_add_bytes(out, string, strlen(string));
}

void text_vformat(text *out, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char line[256]; /* most fit, and are formatted only once */
    const int size = vsnprintf(line, sizeof line, format, arguments);
    if (size >= (int)sizeof line) {
        reserve(out, (size_t)size);
        out->size += (size_t)vsnprintf(out->bytes + out->size, (size_t)size + 1, format, again);
    } else if (size > 0) {
        text_add_bytes(out, line, (size_t)size);
    }
    va_end(again);
}

void text_format(text *out, const char *format, ...)
{
    FORMAT_INTO(out, format);
}

void text_add_perm(text *out, const pg_perm *perm)
{
    for (unsigned i = 0; i < perm->n; i++)
        text_format(out, i ? " %u" : "%u", perm->entries[i]);
}

void text_add_cases(text *out, const pg_perm *cases, size_t count)
{
    text_format(out, "%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        char lines[PG_CASE_TEXT_SIZE];
        text_add_bytes(out, lines, pg_format_case(&cases[i], lines));
    }
}

/* The length of some printable characters that start `bytes`; 0 only if the first is none. */
static size_t printable_length(const uint8_t *bytes, size_t size)
{
    size_t length = 0;
    while (length < size && bytes[length] < 0x80 && pg_is_printable(bytes[length]))
        length++;
    if (length == size || bytes[length] < 0x80)
        return length;
    uint32_t characters[256];
    pg_conversion job = {PG_ENCODING_UTF8,        bytes + length, size - length,
                         PG_ENCODING_CODE_POINTS, characters,     sizeof characters};
    pg_convert(&job);
    const uint32_t *end = characters + job.written / sizeof *characters;
    for (const uint32_t *c = characters; c < end && pg_is_printable(*c); c++)
        length += *c < 0x80 ? 1 : *c < 0x800 ? 2 : *c < 0x10000 ? 3 : 4;
    return length;
}

void text_add_printable(text *out, const void *bytes, size_t size)
{
    const uint8_t *source = bytes;
    for (size_t i = 0; i < size;) {
        const size_t length = printable_length(source + i, size - i);
        if (length)
            text_add_bytes(out, source + i, length);
        else if (source[i] == '\n' || source[i] == '\t' || source[i] == '\r')
            text_add(out, source[i] == '\n' ? "\\n" : source[i] == '\t' ? "\\t" : "\\r");
        else
            text_format(out, "\\x%02x", source[i]);
        i += length ? length : 1;
    }
}

void text_add_plain(text *out, const char *string)
{
    text_add_printable(out, string, strlen(string));
}

void text_add_markup(text *out, const char *string)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "\n"};
    static const char special[] = "&<>\"'\n";
    for (;;) {
        const size_t plain = strcspn(string, special);
        text_add_printable(out, string, plain);
        if (string[plain] == '\0')
            return;
        text_add(out, entities[strchr(special, string[plain]) - special]);
        string += plain + 1;
    }
}

static bool is_printable(const char *string)
{
    size_t length = 1;
    for (size_t left = strlen(string); left > 0 && length > 0; left -= length, string += length)
        length = printable_length((const uint8_t *)string, left);
    return length > 0;
}

/*
 * The one way that POSIX has to spell any bytes in printable text is "$(printf '...')". That drops
 * line feeds at the end, so each of those is taken from IFS: a space, a tab and a line feed.
 */
static void add_unprintable_word(text *out, const char *word)
{
    size_t size = strlen(word);
    while (size > 0 && word[size - 1] == '\n')
        size--;
    text_add(out, "\"$(printf '");
    for (size_t i = 0; i < size;) {
        const size_t plain = i == 0 && word[i] == '-' ? 0 : strcspn(word + i, "%\\'!");
        const size_t length = printable_length((const uint8_t *)word + i, plain);
        if (length)
            text_add_bytes(out, word + i, length);
        else if (word[i] == '\n' || word[i] == '%')
            text_add(out, word[i] == '\n' ? "\\n" : "%%");
        else
            text_format(out, "\\%03o", (unsigned char)word[i]);
        i += length ? length : 1;
    }
    text_add(out, "')");
    for (; word[size]; size++)
        text_add(out, "${IFS#??}");
    text_add(out, "\"");
}

void text_add_shell_word(text *out, const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+./,:@";
    if (word[0] != '\0' && word[strspn(word, safe)] == '\0') {
        text_add(out, word);
    } else if (is_printable(word)) {
        text_add(out, "'");
        for (const char *c = word; *c; c++)
            text_add_bytes(out, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
        text_add(out, "'");
    } else {
        add_unprintable_word(out, word);
    }
}

void text_add_command(text *out, const char *const *argv)
{
    for (size_t i = 0; argv[i]; i++) {
        text_add(out, i ? " " : "");
        text_add_shell_word(out, argv[i]);
    }
}

pg_label format_count(uint64_t count)
{
    char digits[21];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    pg_label label = {{0}};
    char *next = label.chars;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return label;
}

pg_label format_seconds(double seconds)
{
    static const struct {
        const char *name;
        double size;
        double from;
    } units[] = {
        {"ns", 1e-9, 0},  {"us", 1e-6, 999.5e-9}, {"ms", 1e-3, 999.5e-6}, {"s", 1, 999.5e-3},
        {"min", 60, 120}, {"h", 3600, 7200},      {"d", 86400, 172800},
    };
    size_t unit = 0;
    while (unit + 1 < PG_COUNT(units) && seconds >= units[unit + 1].from)
        unit++;
    const double amount = seconds / units[unit].size;
    const int decimals = amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0;
    pg_label label;
    snprintf(label.chars, sizeof label.chars, "%.*f %s", decimals, amount, units[unit].name);
    return label;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
