#include "fuzz/input_mutate.h"

#include <string.h>

#include "game/random.h"
#include "text/text.h"

#define MOST_CASES 24

/* Longer than the reader's buffer in a fuzz build. */
#define LONGEST_REPEAT 200

static size_t write_file(unsigned max_n, pg_random *random, uint8_t *data, size_t max_size)
{
    static const char *const line_ends[] = {"\n", "\n", "\r\n", " \n", " \r\n"};
    const char *line_end = line_ends[pg_random_below(random, PG_COUNT(line_ends))];
    const unsigned count = 1 + pg_random_below(random, MOST_CASES);
    const unsigned largest = 1 + pg_random_below(random, max_n);
    text file = {0};
    text_format(&file, "%u%s", count, line_end);
    for (unsigned i = 0; i < count; i++) {
        const pg_draw draw = {NULL, 1 + pg_random_below(random, largest), pg_random_next(random)};
        pg_perm position;
        pg_generate(NULL, &draw, &position, NULL);
        text_format(&file, "%u%s", draw.n, line_end);
        text_add_perm(&file, &position);
        text_add(&file, line_end);
    }
    const size_t size = file.size < max_size ? file.size : max_size;
    memcpy(data, file.bytes, size);
    text_free(&file);
    return size;
}

static size_t repeat_byte(pg_random *random, uint8_t *data, size_t size, size_t max_size)
{
    const size_t at = pg_random_below(random, (unsigned)size);
    const size_t wanted = 1 + pg_random_below(random, LONGEST_REPEAT);
    const size_t added = wanted < max_size - size ? wanted : max_size - size;
    memmove(data + at + added, data + at, size - at);
    memset(data + at, data[at], added);
    return size + added;
}

size_t input_mutate(unsigned max_n, uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    pg_random random = {seed};
    const unsigned choice = pg_random_below(&random, 16);
    const bool may_grow = size > 0 && size < max_size;
    if (may_grow && choice == 0)
        return write_file(max_n, &random, data, max_size);
    if (may_grow && choice == 1)
        return repeat_byte(&random, data, size, max_size);
    return LLVMFuzzerMutate(data, size, max_size);
}
