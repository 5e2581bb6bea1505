/* Reads the judge's format from stdin, and prints each winner with the winning moves. */
#include <errno.h>
#include <stdio.h>

#include <permgame/permgame.h>

static int read_file(void *file, void *buffer, size_t capacity, size_t *size)
{
    *size = fread(buffer, 1, capacity, file);
    return ferror(file) ? EIO : 0;
}

static void print_moves(const pg_perm *position, uint64_t moves)
{
    const char *before = ", by deleting";
    printf("%s", pg_winner_name(moves ? PG_ALICE : PG_BOB));
    for (unsigned i = 0; i < position->n; i++) {
        if (moves >> i & 1) {
            printf("%s %d", before, position->entries[i]);
            before = " or";
        }
    }
    putchar('\n');
}

int main(void)
{
    const pg_reader_options input = {.read = read_file, .user = stdin};
    pg_context *context = NULL;
    pg_reader *reader = NULL;
    pg_error error = {PG_OK};
    if (pg_context_create(NULL, &context, &error) == PG_OK &&
        pg_reader_create(&input, &reader, &error) == PG_OK) {
        pg_perm position;
        size_t count;
        uint64_t moves;
        while (pg_reader_read(reader, &position, 1, &count, &error) == PG_OK && count == 1 &&
               pg_winning_moves(context, &position, &moves, &error) == PG_OK)
            print_moves(&position, moves);
    }
    if (error.status != PG_OK)
        fprintf(stderr, "%s\n", error.message);
    pg_reader_destroy(reader);
    pg_context_destroy(context);
    return error.status != PG_OK;
}
