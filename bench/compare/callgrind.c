/*
 * Only a single process can be counted: under callgrind a forked child starts with its parent's
 * count, and exec discards what came before. Each process opens a log of its own, which shows a
 * fork; and one that calls exec leaves no summary.
 */
#include "compare/callgrind.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>

#include "process/temporary.h"
#include "support/files.h"
#include "system/kernel_file.h"

#define LOG_PREFIX "log."

pg_status callgrind_prepare(const char *const *program, const char *function, callgrind *counter,
                            pg_error *error)
{
    *counter = (callgrind){0};
    PG_TRY(temporary_directory_create(&counter->directory, error));
    text *options = counter->options;
    text_format(&options[0], "--callgrind-out-file=%s/counts", counter->directory.bytes);
    text_format(&options[1], "--log-file=%s/" LOG_PREFIX "%%p", counter->directory.bytes);
    if (function)
        text_format(&options[2], "--toggle-collect=%s", function);
    else
        text_add(&options[2], "--collect-atstart=yes");

    const char *const prefix[] = {
        "valgrind",         "--command-line-only=yes", /* no VALGRIND_OPTS or .valgrindrc */
        "--tool=callgrind", "--vgdb=no",
        options[0].bytes,   options[1].bytes,
        options[2].bytes};
    size_t words = 0;
    while (program[words])
        words++;
    counter->argv = allocate(PG_COUNT(prefix) + words + 1, sizeof *counter->argv);
    memcpy(counter->argv, prefix, sizeof prefix);
    memcpy(counter->argv + PG_COUNT(prefix), program, words * sizeof *program);
    return PG_OK;
}

static size_t count_logs(const char *directory)
{
    size_t count = 0;
    DIR *files = opendir(directory);
    for (const struct dirent *entry; files && (entry = readdir(files));)
        count += strncmp(entry->d_name, LOG_PREFIX, strlen(LOG_PREFIX)) == 0;
    if (files)
        closedir(files);
    return count;
}

instruction_count callgrind_finish(callgrind *counter)
{
    instruction_count count = {0};
    if (counter->argv) {
        const char *file = strchr(text_string(&counter->options[0]), '=');
        const bool summed =
            file && pg_kernel_file_number(file + 1, "summary:", &count.instructions);
        count.partial = !summed || count_logs(counter->directory.bytes) > 1;
        directory_remove(counter->directory.bytes);
    }
    text_free(&counter->directory);
    for (size_t i = 0; i < PG_COUNT(counter->options); i++)
        text_free(&counter->options[i]);
    free(counter->argv);
    return count;
}

void row_set_counts(row *one, const instruction_count counts[SIDES], size_t cases)
{
    one->quantity = QUANTITY_INSTRUCTIONS;
    if (one->status != ROW_MEASURED)
        return;
    if (counts[OLD].partial || counts[NEW].partial) {
        row_refuse(one, ROW_INVALID,
                   "a side starts another program or process, which callgrind miscounts; name the "
                   "program itself rather than a wrapper, or compare times");
        return;
    }
    if (counts[OLD].instructions == 0 || counts[NEW].instructions == 0) {
        row_refuse(one, ROW_INVALID, "callgrind counted nothing; is a program stripped?");
        return;
    }
    for (int side = OLD; side < SIDES; side++)
        one->values[side] = (double)counts[side].instructions / (double)cases;
    one->samples = 1;
    one->log_ratio = (estimate){log(one->values[NEW] / one->values[OLD])};
}
