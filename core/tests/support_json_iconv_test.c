/*
 * A C library that cannot load its UTF-16 module is the machine's fault, and UTF-8 still works.
 * This is a program of its own, because glibc loads its list of modules only once.
 */
#include <sys/resource.h>

#include "tests/unit.h"
#include "text/json.h"

static pg_status read_cases(const char *bytes, size_t size, pg_error *error)
{
    pg_reader *reader;
    assert_ok(pg_reader_create(&(pg_reader_options){.bytes = bytes, .size = size}, &reader, NULL));
    pg_perm perm;
    size_t count;
    const pg_status status = pg_reader_read(reader, &perm, 1, &count, error);
    pg_reader_destroy(reader);
    return status;
}

TEST(a_missing_module_is_not_bad_input)
{
#ifndef __GLIBC__
    skip();
#endif
    struct rlimit files;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &files), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max}), 0);
    json_t *document;
    pg_error errors[2];
    read_cases("\377\3761\0 \0001\0 \0001\0", 12, &errors[0]);
    parse_json("\377\376{\0}\0", 6, &document, &errors[1]);
    const pg_status utf8 = read_cases("1\302\2401 1", 6, NULL);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &files), 0);

    for (size_t i = 0; i < PG_COUNT(errors); i++) {
        assert_int_equal(errors[i].status, PG_SYSTEM);
        assert_contains(errors[i].message, "iconv");
    }
    assert_ok(utf8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_module_is_not_bad_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
