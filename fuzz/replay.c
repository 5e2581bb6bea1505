/* Stands in for a fuzzing engine: gives a target each file that is named, under any compiler. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "support/files.h"
#include "support/messages.h"

#define LARGEST_INPUT (16 * PG_MIB)

/* Nothing is mutated in a replay, but a target's own mutator has to link. */

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    memset(data, 0, size);
    return size < max_size ? size : max_size;
}

static pg_status replay(const char *path, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, LARGEST_INPUT, &content, error));
    CLEANUP(free_pointer) uint8_t *data = allocate(content.size, 1);
    memcpy(data, text_string(&content), content.size);
    fprintf(stderr, "replaying %s\n", path);
    LLVMFuzzerTestOneInput(data, content.size);
    return PG_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        say("found no input, expected: %s FILE...", argv[0]);
        return EXIT_USAGE;
    }
    pg_error error;
    for (int i = 1; i < argc; i++)
        if (replay(argv[i], &error) != PG_OK)
            return say_error(&error);
    return EXIT_PASS;
}
