/* One file of a suite, and a list of them. */
#ifndef PERMGAME_VERIFY_TEST_FILE_H
#define PERMGAME_VERIFY_TEST_FILE_H

#include "subject/verdict.h"
#include "support/cases.h"

#define SUITE_MAX_FILES 25

typedef enum test_role {
    TEST_ESSENTIAL, /* in every suite; the first of them is the sample */
    TEST_OPTIONAL,  /* in every suite that has room for it */
    TEST_ADDED,     /* for a solution that the others let pass */
} test_role;

typedef struct test_file {
    test_role role;
    const char *name; /* a part of its file name */
    const char *holds;
    size_t count;
    pg_perm cases[PG_JUDGE_MAX_CASES];
    pg_winner answers[PG_JUDGE_MAX_CASES];
    verdict *verdicts; /* one for each solution; VERDICT_INCOMPLETE where it has not run */
    input_ending ending;
} test_file;

/* Starts with only `solution_count` set. */
typedef struct test_list {
    size_t solution_count;
    size_t count;
    test_file *files;
} test_list;

/* Appends a copy, on which no solution has run. The earlier files may move. */
void test_list_add(test_list *tests, const test_file *added);

void test_list_free(test_list *tests);

/* Whether the solution fails the file every time. */
bool test_catches(const test_file *test, size_t solution);

/* How many files catch the solution. */
size_t tests_catching(const test_list *tests, size_t solution);

/* Removes the added files that catch no solution by themselves, the weakest first. */
void tests_drop_needless(test_list *tests);

/* Gets down to SUITE_MAX_FILES: without needless optional files, then the weakest added. */
void tests_make_room(test_list *tests);

#endif
