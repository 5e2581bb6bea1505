/*
 * `permgame solve`, from any bytes to the answers that it prints. On any number of threads, and
 * however the reads are split, it prints what a plain reading gives, and stops at the same fault.
 *
 * The plain reading gets one byte at a time, which keeps the reader off its fast path, and puts one
 * case at a time to `bottomup`.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "fuzz/mutators.h"
#include "game/random.h"
#include "support/messages.h"
#include "text/text.h"

#define MAX_N 12
#define MOST_THREADS 4
#define FILE_NAME "input"

/* The options of `solve`. A hash of the input picks a row, so the input is an ordinary file. */
static const struct setup {
    const char *solver;
    uint64_t memory_limit;
} setups[] = {{"auto"}, {"auto"}, {"memo"}, {"sliced"}, {"gambit"}, {"bottomup", 1U << 8}};

typedef struct delivery {
    span rest;
    unsigned largest_piece;
    pg_random random;
} delivery;

typedef struct outcome {
    text answers;
    pg_error fault;
} outcome;

static int read_piece(void *user, void *buffer, size_t capacity, size_t *size)
{
    delivery *how = user;
    const size_t piece = 1 + pg_random_below(&how->random, how->largest_piece);
    for (*size = 0; *size < piece && *size < capacity && how->rest.size > 0; ++*size)
        ((uint8_t *)buffer)[*size] = take_byte(&how->rest);
    return 0;
}

static pg_reader *open_reader(delivery *how)
{
    pg_reader *reader;
    pg_error error;
    const pg_reader_options options = {read_piece, how, .max_n = MAX_N};
    REQUIRE_OK(pg_reader_create(&options, &reader, &error), &error);
    return reader;
}

static outcome read_plainly(span input, uint64_t memory_limit)
{
    outcome plain = {0};
    delivery how = {input, 1};
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = open_reader(&how);
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    const pg_options options = {pg_solver_find("bottomup"), .memory_limit = memory_limit};
    REQUIRE_OK(pg_context_create(&options, &context, &plain.fault), &plain.fault);
    for (uint64_t number = 1;; number++) {
        pg_perm position;
        pg_winner winner;
        size_t count;
        if (pg_reader_read(reader, &position, 1, &count, &plain.fault) != PG_OK)
            error_in_file(&plain.fault, FILE_NAME);
        if (count == 0)
            break;
        if (pg_solve(context, &position, &winner, &plain.fault) != PG_OK) {
            pg_error_prefix(&plain.fault, "case %" PRIu64 ": ", number);
            break;
        }
        text_format(&plain.answers, "%s\n", pg_winner_name(winner));
    }
    return plain;
}

/* From the first call on, stdout is a temporary file. */
static outcome run_solve(delivery how, const pg_options *options)
{
    static FILE *printed;
    if (!printed)
        REQUIRE((printed = tmpfile()) && dup2(fileno(printed), STDOUT_FILENO) >= 0);
    REQUIRE(lseek(STDOUT_FILENO, 0, SEEK_SET) == 0);

    outcome actual = {0};
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = open_reader(&how);
    REQUIRE(answer_all(reader, FILE_NAME, options, &actual.fault) == actual.fault.status);

    const size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
    CLEANUP(free_pointer) char *answers = allocate(size, 1);
    REQUIRE(pread(STDOUT_FILENO, answers, size, 0) == (ssize_t)size);
    text_add_bytes(&actual.answers, answers, size);
    return actual;
}

static void add_outcome(text *out, const char *whose, const outcome *result)
{
    text_format(out, "\n    %s gives '", whose);
    text_add_printable(out, text_string(&result->answers), result->answers.size);
    text_format(out, "', and then %s", result->fault.status ? result->fault.message : "ends");
}

void test_input(const uint8_t *data, size_t size)
{
    const span input = {data, size};
    pg_random random = {pg_hash_bytes(0, data, size)};
    const struct setup *setup = &setups[pg_random_below(&random, PG_COUNT(setups))];
    const pg_options options = {pg_solver_find(setup->solver),
                                .threads = 1 + pg_random_below(&random, MOST_THREADS),
                                .memory_limit = setup->memory_limit};
    const unsigned largest_piece = pg_random_below(&random, 4) == 0 ? 16 : UINT32_MAX;

    outcome plain = read_plainly(input, setup->memory_limit);
    outcome actual = run_solve((delivery){input, largest_piece, random}, &options);
    if (actual.answers.size != plain.answers.size ||
        strcmp(text_string(&actual.answers), text_string(&plain.answers)) != 0 ||
        actual.fault.status != plain.fault.status ||
        strcmp(actual.fault.message, plain.fault.message) != 0) {
        text shown = {0};
        add_outcome(&shown, "solve", &actual);
        add_outcome(&shown, "the plain reading", &plain);
        fail_property("solve --solver %s -j %u differs from a plain reading:%s", setup->solver,
                      options.threads, text_string(&shown));
    }
    text_free(&plain.answers);
    text_free(&actual.answers);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return input_mutate(MAX_N, data, size, max_size, seed);
}
