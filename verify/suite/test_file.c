#include "verify/suite/test_file.h"

#include <stdlib.h>
#include <string.h>

pg_status test_list_add(test_list *tests, const test_file *added, pg_error *error)
{
    test_file *files = realloc(tests->files, (tests->count + 1) * sizeof *files);
    if (!files)
        return PG_FAIL_MEMORY(error);
    tests->files = files;
    verdict *verdicts = calloc(tests->solution_count + 1, sizeof *verdicts);
    if (!verdicts)
        return PG_FAIL_MEMORY(error);
    for (size_t i = 0; i < tests->solution_count; i++)
        verdicts[i] = VERDICT_INCOMPLETE;
    files[tests->count] = *added;
    files[tests->count++].verdicts = verdicts;
    return PG_OK;
}

void test_list_remove(test_list *tests, size_t index)
{
    test_file *removed = &tests->files[index];
    free(removed->verdicts);
    memmove(removed, removed + 1, (--tests->count - index) * sizeof *removed);
}

void test_list_free(test_list *tests)
{
    for (size_t i = 0; i < tests->count; i++)
        free(tests->files[i].verdicts);
    free(tests->files);
}

bool test_catches(const test_file *test, size_t solution)
{
    const verdict v = test->verdicts[solution];
    return verdict_is_finding(v) && v != VERDICT_FLAKY;
}

size_t tests_catching(const test_list *tests, size_t solution)
{
    size_t count = 0;
    for (size_t i = 0; i < tests->count; i++)
        count += test_catches(&tests->files[i], solution);
    return count;
}

/* How many solutions the file catches; SIZE_MAX if no other file catches one of them. */
static size_t worth_of(const test_list *tests, const test_file *test)
{
    size_t caught = 0;
    for (size_t solution = 0; solution < tests->solution_count; solution++) {
        if (!test_catches(test, solution))
            continue;
        if (tests_catching(tests, solution) == 1)
            return SIZE_MAX;
        caught++;
    }
    return caught;
}

/* Among equals the last goes. Returns whether there was one. */
static bool drop_weakest_needless(test_list *tests, test_role role)
{
    size_t weakest = tests->count;
    size_t least = SIZE_MAX;
    for (size_t i = tests->count; i-- > 0;) {
        const test_file *test = &tests->files[i];
        const size_t worth = test->role == role ? worth_of(tests, test) : SIZE_MAX;
        if (worth < least) {
            least = worth;
            weakest = i;
        }
    }
    if (weakest < tests->count)
        test_list_remove(tests, weakest);
    return least != SIZE_MAX;
}

void tests_drop_needless(test_list *tests)
{
    while (drop_weakest_needless(tests, TEST_ADDED))
        continue;
}

void tests_make_room(test_list *tests)
{
    while (tests->count > SUITE_MAX_FILES)
        if (!drop_weakest_needless(tests, TEST_OPTIONAL))
            test_list_remove(tests, tests->count - 1);
}
