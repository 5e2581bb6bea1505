#include "compare/callgrind.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "process/process.h"
#include "system/kernel_file.h"

pg_status callgrind_prepare(const char *const *program, const char *function, callgrind *counter,
                            pg_error *error)
{
    *counter = (callgrind){0};
    text_format(&counter->directory, "%s/permgame-XXXXXX", process_temporary_directory());
    PG_TRY(text_status(&counter->directory, error));
    if (!mkdtemp(counter->directory.bytes))
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot create a directory in %s",
                             process_temporary_directory());
    text_format(&counter->options[0], "--callgrind-out-file=%s/%%p", counter->directory.bytes);
    if (function)
        text_format(&counter->options[1], "--toggle-collect=%s", function);
    else
        text_add(&counter->options[1], "--trace-children=yes");

    const char *const prefix[] = {
        "valgrind",  "--tool=callgrind",        "--quiet",
        "--vgdb=no", counter->options[0].bytes, counter->options[1].bytes};
    size_t words = 0;
    while (program[words])
        words++;
    counter->argv = calloc(PG_COUNT(prefix) + words + 1, sizeof *counter->argv);
    if (!counter->argv || counter->options[0].failed || counter->options[1].failed)
        return PG_FAIL_MEMORY(error);
    memcpy(counter->argv, prefix, sizeof prefix);
    memcpy(counter->argv + PG_COUNT(prefix), program, words * sizeof *program);
    return PG_OK;
}

uint64_t callgrind_finish(callgrind *counter)
{
    const char *directory = text_string(&counter->directory);
    uint64_t total = 0;
    text path = {0};
    DIR *files = opendir(directory);
    for (const struct dirent *entry; files && (entry = readdir(files));) {
        if (entry->d_name[0] == '.')
            continue;
        text_clear(&path);
        text_format(&path, "%s/%s", directory, entry->d_name);
        uint64_t count = 0;
        pg_kernel_file_number(text_string(&path), "summary:", &count);
        total += count;
        unlink(text_string(&path));
    }
    if (files)
        closedir(files);
    rmdir(directory);
    text_free(&path);
    text_free(&counter->directory);
    for (size_t i = 0; i < PG_COUNT(counter->options); i++)
        text_free(&counter->options[i]);
    free(counter->argv);
    return total;
}

void row_set_counts(row *one, const uint64_t counts[SIDES], size_t cases)
{
    one->quantity = QUANTITY_INSTRUCTIONS;
    if (one->status == ROW_MEASURED && (counts[OLD] == 0 || counts[NEW] == 0))
        row_refuse(one, ROW_INVALID, "callgrind counted nothing; is a program stripped?");
    if (one->status != ROW_MEASURED)
        return;
    for (int side = OLD; side < SIDES; side++)
        one->values[side] = (double)counts[side] / (double)cases;
    one->samples = 1;
    one->log_ratio = (estimate){log(one->values[NEW] / one->values[OLD])};
}
