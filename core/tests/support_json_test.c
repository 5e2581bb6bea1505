/* The JSON layer: what it accepts, what its errors name, and how a failure travels. */
#include "tests/unit.h"
#include "text/json.h"

static json_t *parsed(const char *string)
{
    json_t *document;
    assert_ok(parse_json(string, strlen(string), &document, NULL));
    return document;
}

TEST(strict_parsing_refuses_what_we_never_write)
{
    static const char *const odd[] = {"{\"a\": 1, \"a\": 2}", "{\"a\": NaN}", "{\"a\": \"\377\"}",
                                      "{\"a\": \"\\u0000\"}"};
    for (size_t i = 0; i < PG_COUNT(odd); i++) {
        json_decref(parsed(odd[i]));
        json_t *document;
        pg_error error;
        assert_int_equal(parse_strict_json(odd[i], strlen(odd[i]), &document, &error),
                         PG_BAD_INPUT);
        assert_int_equal(error.line, 1);
    }
}

TEST(utf16_opens)
{
    static const char little[] = "\377\376{\0\"\0a\0\"\0:\0\"\0\074\330\262\337\"\0}\0";
    static const char big[] = "\376\377\0{\0\"\0a\0\"\0:\0\"\330\074\337\262\0\"\0}";
    json_t *documents[2];
    assert_ok(parse_json(little, sizeof little - 1, &documents[0], NULL));
    assert_ok(parse_strict_json(big, sizeof big - 1, &documents[1], NULL));
    for (size_t i = 0; i < PG_COUNT(documents); i++) {
        assert_string_equal(member_string(documents[i], "a"), "\360\237\216\262");
        json_decref(documents[i]);
    }
    pg_error error;
    assert_int_equal(parse_json(big, 16, &documents[0], &error), PG_BAD_INPUT);
    assert_contains(error.message, "found the byte 0xD8, expected UTF-16BE text");
    assert_int_equal(error.column, 8);
    const char *const unmarked[] = {little + 2, big + 2};
    for (size_t i = 0; i < PG_COUNT(unmarked); i++) {
        assert_int_equal(parse_json(unmarked[i], 10, &documents[0], &error), PG_BAD_INPUT);
        assert_contains(error.message, "UTF-16 needs a byte-order mark");
    }
}

TEST(unpacking_names_the_field)
{
    json_t *document = parsed("{\"name\": \"x\", \"shard\": {\"index\": \"1\"}, \"count\": -1}");
    const char *name;
    json_int_t number;
    pg_error error;
    assert_ok(unpack_json(document, &error, "{s:s, s?I}", "name", &name, "absent", &number));
    assert_string_equal(name, "x");
    unpack_json(document, &error, "{s:s, s:{s:I}}", "name", &name, "shard", "index", &number);
    assert_string_equal(error.message, "in the field \"index\", expected integer, got string");
    unpack_json(document, &error, "{s:s, s:I, s:s}", "name", &name, "n", &number, "z", &name);
    assert_string_equal(error.message, "the field \"n\" is missing");
    unpack_json(NULL, &error, "{s:s}", "name", &name);
    assert_string_equal(error.message, "expected a JSON object");
    uint64_t count;
    assert_int_equal(member_count(document, "count", UINT64_MAX, &count, &error), PG_BAD_INPUT);
    json_decref(document);
}

TEST(any_number_and_any_bytes_become_a_string)
{
    json_t *list = json_pack("[o, o]", string_of_number(UINT64_MAX), string_of_bytes("\0\377", 2));
    assert_string_equal(json_string_value(json_array_get(list, 0)), "18446744073709551615");
    assert_string_equal(json_string_value(json_array_get(list, 1)), "\\x00\\xff");
    json_decref(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strict_parsing_refuses_what_we_never_write),
        cmocka_unit_test(utf16_opens),
        cmocka_unit_test(unpacking_names_the_field),
        cmocka_unit_test(any_number_and_any_bytes_become_a_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
