#include "verify/suite/test_file.h"

#include <stdlib.h>
#include <string.h>

#include "text/allocate.h"

void test_list_add(test_list *tests, const test_file *added)
{
    tests->files = reallocate(tests->files, tests->count + 1, sizeof *added);
    verdict *verdicts = allocate(tests->solution_count + 1, sizeof *verdicts);
    for (size_t i = 0; i < tests->solution_count; i++)
        verdicts[i] = VERDICT_INCOMPLETE;
    tests->files[tests->count] = *added;
    tests->files[tests->count++].verdicts = verdicts;
}

static void test_list_remove(test_list *tests, size_t index)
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

/* What would be lost with a file. */
typedef struct worth {
    size_t only; /* solutions that no other file catches */
    size_t caught;
} worth;

static worth worth_of(const test_list *tests, const test_file *test)
{
    worth found = {0};
    for (size_t solution = 0; solution < tests->solution_count; solution++) {
        if (test_catches(test, solution)) {
            found.caught++;
            found.only += tests_catching(tests, solution) == 1;
        }
    }
    return found;
}

/*
 * Removes the file of that role that is worth least, the last among equals, if at most `most_lost`
 * solutions then go uncaught. Returns whether it did.
 */
static bool drop_weakest(test_list *tests, test_role role, size_t most_lost)
{
    size_t weakest = tests->count;
    worth least = {most_lost, SIZE_MAX};
    for (size_t i = tests->count; i-- > 0;) {
        if (tests->files[i].role != role)
            continue;
        const worth found = worth_of(tests, &tests->files[i]);
        if (found.only < least.only || (found.only == least.only && found.caught < least.caught)) {
            least = found;
            weakest = i;
        }
    }
    if (weakest == tests->count)
        return false;
    test_list_remove(tests, weakest);
    return true;
}

void tests_drop_needless(test_list *tests)
{
    while (drop_weakest(tests, TEST_ADDED, 0))
        continue;
}

void tests_make_room(test_list *tests)
{
    while (tests->count > SUITE_MAX_FILES &&
           (drop_weakest(tests, TEST_OPTIONAL, 0) || drop_weakest(tests, TEST_ADDED, SIZE_MAX)))
        continue;
}
