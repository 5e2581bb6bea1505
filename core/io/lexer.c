#include "io/lexer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "io/encoding.h"

#define BYTE_ORDER_MARK 0xfeff
#define QUOTED_CHARACTERS 24

void pg_lexer_start(pg_lexer *lexer, pg_source source)
{
    *lexer = (pg_lexer){.source = source, .line = 1, .column = 1};
}

static bool is_digit(uint32_t c)
{
    return c >= '0' && c <= '9';
}

static bool is_line_end(uint32_t c)
{
    return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
}

static bool is_separator(uint32_t c)
{
    if (c < 0x80)
        return c != 0 && strchr(" \t\v\f,;[](){}", (int)c);
    const bool space = c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200b) || c == 0x202f ||
                       c == 0x205f || c == 0x3000 || c == BYTE_ORDER_MARK;
    return space || c == 0x3001 || c == 0xff0c || c == 0xff1b; /* East Asian commas, semicolon */
}

static bool ends_word(uint32_t c)
{
    return c == PG_CHAR_END || is_line_end(c) || is_separator(c);
}

static uint32_t peek_character(pg_lexer *lexer)
{
    if (!lexer->holding)
        lexer->held = pg_source_next(&lexer->source);
    lexer->holding = true;
    return lexer->held;
}

static void skip_character(pg_lexer *lexer)
{
    const uint32_t c = lexer->held;
    if (is_line_end(c)) {
        lexer->line += !(c == '\n' && lexer->after_return);
        lexer->column = 1;
    } else if (c != BYTE_ORDER_MARK) {
        lexer->column++;
    }
    lexer->after_return = c == '\r';
    lexer->holding = false;
}

/* Finishes the word that starts with the `count` characters of `start`, and says what it is. */
static void describe_junk(pg_lexer *lexer, uint32_t start[QUOTED_CHARACTERS], size_t count)
{
    uint32_t c = peek_character(lexer);
    for (; count < QUOTED_CHARACTERS && !ends_word(c) && pg_is_printable(c);
         c = peek_character(lexer)) {
        start[count++] = c;
        skip_character(lexer);
    }
    char word[4 * QUOTED_CHARACTERS + 1] = {0};
    pg_conversion quoted = {PG_ENCODING_CODE_POINTS, start, count * sizeof *start,
                            PG_ENCODING_UTF8,        word,  sizeof word - 1};
    pg_source_convert(&lexer->source, &quoted);

    const bool too_large = ends_word(c) && strspn(word, "0123456789") == count;
    const bool negative = word[0] == '-' && is_digit((uint8_t)word[1]);
    char *junk = lexer->junk;
    if (c == 0)
        snprintf(junk, sizeof lexer->junk, PG_ZERO_BYTE);
    else if (c >= PG_CHAR_BAD_BYTE)
        snprintf(junk, sizeof lexer->junk, "the byte 0x%02" PRIX32 " (not %s text)",
                 c - PG_CHAR_BAD_BYTE, pg_encoding_name(lexer->source.encoding));
    else if (!ends_word(c) && !pg_is_printable(c))
        snprintf(junk, sizeof lexer->junk, "the character U+%04" PRIX32, c);
    else
        snprintf(junk, sizeof lexer->junk, "%s '%s%s'%s",
                 negative    ? "the negative number"
                 : too_large ? "the number"
                             : "the text",
                 word, ends_word(c) ? "" : "...",
                 too_large ? " (too large: it overflows 64 bits)" : "");
}

static pg_token scan_word(pg_lexer *lexer)
{
    pg_token token = {PG_TOKEN_NUMBER, 0, lexer->line, lexer->column};
    uint32_t digits[QUOTED_CHARACTERS];
    size_t length = 0;
    uint32_t c = peek_character(lexer);
    for (; is_digit(c); c = peek_character(lexer)) {
        if (token.value > (UINT64_MAX - (c - '0')) / 10)
            break;
        token.value = token.value * 10 + (c - '0');
        if (length < QUOTED_CHARACTERS)
            digits[length++] = c;
        skip_character(lexer);
    }
    if (!ends_word(c)) {
        token.kind = PG_TOKEN_JUNK;
        describe_junk(lexer, digits, length);
    }
    lexer->line_has_number = true;
    return token;
}

static pg_token scan(pg_lexer *lexer)
{
    pg_token token;
    for (;;) {
        const uint32_t c = peek_character(lexer);
        token = (pg_token){PG_TOKEN_LINE_END, 0, lexer->line, lexer->column};
        if (!ends_word(c)) {
            token = scan_word(lexer);
            break;
        }
        if (c != PG_CHAR_END)
            skip_character(lexer);
        if (lexer->line_has_number && !is_separator(c)) {
            lexer->line_has_number = false;
            break;
        }
        if (c == PG_CHAR_END) {
            token.kind = PG_TOKEN_END;
            break;
        }
    }
    /* A read that failed may have cut a number or a line short. */
    if (lexer->source.failure != 0 && lexer->source.next == lexer->source.end && lexer->holding &&
        lexer->held >= PG_CHAR_END)
        token.kind = PG_TOKEN_JUNK;
    return token;
}

static bool is_final(pg_token token)
{
    return token.kind == PG_TOKEN_END || token.kind == PG_TOKEN_JUNK;
}

static pg_token *queued_at(pg_lexer *lexer, unsigned ahead)
{
    return &lexer->queue[(lexer->first + ahead) % PG_LOOK_AHEAD];
}

pg_token pg_lexer_peek(pg_lexer *lexer, unsigned ahead)
{
    for (; lexer->queued <= ahead; lexer->queued++) {
        if (lexer->queued > 0 && is_final(*queued_at(lexer, lexer->queued - 1)))
            return *queued_at(lexer, lexer->queued - 1);
        *queued_at(lexer, lexer->queued) = scan(lexer);
    }
    return *queued_at(lexer, ahead);
}

pg_token pg_lexer_take(pg_lexer *lexer)
{
    const pg_token token = pg_lexer_peek(lexer, 0);
    if (!is_final(token)) {
        lexer->first = (lexer->first + 1) % PG_LOOK_AHEAD;
        lexer->queued--;
    }
    return token;
}

bool pg_lexer_at_line_start(pg_lexer *lexer)
{
    pg_source *source = &lexer->source;
    if (lexer->queued > 0 || lexer->holding || lexer->column != 1 ||
        source->encoding != PG_ENCODING_UTF8 || source->decoded_next < source->decoded_end)
        return false;
    if (lexer->after_return && source->next < source->end) {
        source->next += *source->next == '\n';
        lexer->after_return = false;
    }
    return true;
}

pg_status pg_lexer_check_reads(const pg_lexer *lexer, pg_error *error)
{
    const int failure = lexer->source.failure;
    const char *action = lexer->source.iconv_failed ? PG_CONVERT_ACTION : "read";
    return failure != 0 ? PG_FAIL_ERRNO(error, PG_SYSTEM, failure, "cannot %s", action) : PG_OK;
}

pg_status pg_lexer_fail(const pg_lexer *lexer, pg_token token, pg_error *error, const char *format,
                        ...)
{
    if (token.kind == PG_TOKEN_JUNK)
        PG_TRY(pg_lexer_check_reads(lexer, error));
    if (!error)
        return PG_BAD_INPUT;
    *error = (pg_error){PG_BAD_INPUT, token.line, token.column};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);

    if (token.kind == PG_TOKEN_NUMBER)
        pg_error_prefix(error, "found %" PRIu64, token.value);
    else if (token.kind == PG_TOKEN_JUNK)
        pg_error_prefix(error, "found %s", lexer->junk);
    else
        pg_error_prefix(error, "found the end of the %s",
                        token.kind == PG_TOKEN_END ? "input" : "line");
    return PG_BAD_INPUT;
}
