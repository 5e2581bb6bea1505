#include "subject/answers.h"

#include <string.h>

#define EXCERPT_SIZE 60
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct span {
    const char *bytes;
    size_t size;
} span;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Takes the first line off `rest`, which is not empty, and returns it without its blanks. */
static span take_line(span *rest)
{
    const char *end = memchr(rest->bytes, '\n', rest->size);
    span line = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
    const size_t taken = line.size + (end != NULL);
    *rest = (span){rest->bytes + taken, rest->size - taken};
    while (line.size > 0 && is_blank(line.bytes[0]))
        line = (span){line.bytes + 1, line.size - 1};
    while (line.size > 0 && is_blank(line.bytes[line.size - 1]))
        line.size--;
    return line;
}

static bool names(span line, pg_winner winner)
{
    const char *name = pg_winner_name(winner);
    return line.size == strlen(name) && memcmp(line.bytes, name, line.size) == 0;
}

static void add_excerpt(text *detail, size_t number, span line)
{
    text_format(detail, "line %zu of the output: found '", number);
    text_add_printable(detail, line.bytes, line.size < EXCERPT_SIZE ? line.size : EXCERPT_SIZE);
    text_add(detail, line.size > EXCERPT_SIZE ? "...'" : "'");
}

bool answers_parse(const void *bytes, size_t size, pg_winner *winners, size_t count, text *detail)
{
    span rest = {bytes, size};
    const size_t mark = strlen(BYTE_ORDER_MARK);
    if (size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0)
        rest = (span){rest.bytes + mark, size - mark};

    size_t found = 0;
    for (size_t number = 1; rest.size > 0; number++) {
        const span line = take_line(&rest);
        if (line.size == 0)
            continue;
        if (found == count) {
            add_excerpt(detail, number, line);
            text_format(detail, ", expected the end after %zu answer%s", count, plural(count));
            return false;
        }
        if (!names(line, PG_ALICE) && !names(line, PG_BOB)) {
            add_excerpt(detail, number, line);
            text_add(detail, ", expected Alice or Bob");
            return false;
        }
        winners[found++] = names(line, PG_ALICE) ? PG_ALICE : PG_BOB;
    }
    if (found < count)
        text_format(detail, "found %zu answer%s in the output, expected %zu", found, plural(found),
                    count);
    return found == count;
}
