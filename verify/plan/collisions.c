#include "verify/plan/collisions.h"

#include <stdlib.h>

#include "support/embedded.h"
#include "support/messages.h"

extern const embedded_file collisions_file[];

void collisions_read(pg_perm cases[PG_JUDGE_MAX_CASES])
{
    const pg_reader_options file = {.bytes = collisions_file->bytes, .size = collisions_file->size};
    pg_reader *reader;
    pg_error error;
    size_t count;
    if (pg_reader_create(&file, &reader, &error) != PG_OK ||
        pg_reader_read(reader, cases, PG_JUDGE_MAX_CASES, &count, &error) != PG_OK)
        exit(say_error(&error));
    pg_reader_destroy(reader);
}
