#include "fuzz/mutators.h"

#include <jansson.h>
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
    CLEANUP(text_free) text file = {0};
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

/* ---- JSON ------------------------------------------------------------------------------------ */

static const char *const odd_values[] = {
    /* clang-format off */
    "null", "true", "false", "[]", "{}", "[[]]", "[{}]", "\"\"", "\"<fuzz>&\\\"\\n\\u001b|\"",
    "0", "1", "2", "-1", "20", "21", "36", "37", "64", "65", "4294967296", "9223372036854775807",
    "0.0", "0.5", "-0.5", "1e-9", "1e12", "5e-324", "1.7e308", "-1.7e308",
    /* clang-format on */
};

/* A member of an object, or an element of an array. */
typedef struct place {
    json_t *container;
    const char *key; /* NULL in an array */
    size_t index;
    json_t *value;
} place;

/* Goes down from a container that is not empty, to any depth. */
static place pick(json_t *container, pg_random *random)
{
    const size_t size = json_array_size(container) + json_object_size(container);
    place at = {container, NULL, pg_random_below(random, (unsigned)size)};
    at.value = json_array_get(container, at.index);
    if (json_is_object(container)) {
        void *member = json_object_iter(container);
        for (size_t i = 0; i < at.index; i++)
            member = json_object_iter_next(container, member);
        at.key = json_object_iter_key(member);
        at.value = json_object_iter_value(member);
    }
    const bool has_parts = json_array_size(at.value) + json_object_size(at.value) > 0;
    return has_parts && pg_random_below(random, 5) > 0 ? pick(at.value, random) : at;
}

/* The engine's mutations draw on the strings that it has seen the target compare. */
static json_t *varied_string(const char *string)
{
    char varied[128];
    const size_t length = strnlen(string, sizeof varied);
    memcpy(varied, string, length);
    return json_stringn(varied, LLVMFuzzerMutate((uint8_t *)varied, length, sizeof varied));
}

/* NULL to delete it. */
static json_t *successor(const json_t *value, json_t *root, pg_random *random)
{
    switch (pg_random_below(random, 6)) {
    case 0:
        return NULL;
    case 1:
        return json_deep_copy(pick(root, random).value);
    case 2:
    case 3:
        if (json_is_string(value))
            return varied_string(json_string_value(value));
        if (json_is_integer(value))
            return json_integer(json_integer_value(value) ^ 1LL << pg_random_below(random, 8));
        if (json_is_real(value))
            return json_real(json_real_value(value) * (1 + pg_random_below(random, 32)) / 16);
        break;
    }
    return json_loads(odd_values[pg_random_below(random, PG_COUNT(odd_values))], JSON_DECODE_ANY,
                      NULL);
}

static void change(json_t *root, pg_random *random)
{
    const place at = pick(root, random);
    if (!at.key && pg_random_below(random, 2)) {
        json_array_insert_new(at.container, at.index, json_deep_copy(at.value));
        return;
    }
    json_t *next = successor(at.value, root, random);
    if (at.key && next)
        json_object_set_new(at.container, at.key, next);
    else if (at.key)
        json_object_del(at.container, at.key);
    else if (next)
        json_array_set_new(at.container, at.index, next);
    else
        json_array_remove(at.container, at.index);
}

size_t json_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    pg_random random = {seed};
    json_auto_t *root =
        pg_random_below(&random, 8) ? json_loadb((char *)data, size, 0, NULL) : NULL;
    size_t written = 0;
    if (json_object_size(root) > 0) {
        change(root, &random);
        written = json_dumpb(root, NULL, 0, JSON_COMPACT);
    }
    const bool fits = written > 0 && written <= max_size;
    if (fits)
        json_dumpb(root, (char *)data, max_size, JSON_COMPACT);
    return fits ? written : LLVMFuzzerMutate(data, size, max_size);
}
