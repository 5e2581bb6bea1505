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
#include "process/words.h"
#include "support/files.h"
#include "system/kernel_file.h"

#define COUNTS "/counts"
#define LOG_PREFIX "log."

pg_status callgrind_prepare(const char *const *program, const char *function, callgrind *counter,
                            pg_error *error)
{
    *counter = (callgrind){0};
    PG_TRY(temporary_directory_create(&counter->directory, error));
    text *words = &counter->words;
    /* The first option keeps VALGRIND_OPTS and .valgrindrc out. */
    WORDS_ADD(words, "valgrind", "--command-line-only=yes", "--tool=callgrind", "--vgdb=no");
    WORDS_FORMAT(words, "--callgrind-out-file=%s" COUNTS, counter->directory.bytes);
    WORDS_FORMAT(words, "--log-file=%s/" LOG_PREFIX "%%p", counter->directory.bytes);
    if (function)
        WORDS_FORMAT(words, "--toggle-collect=%s", function);
    words_add_array(words, program);
    counter->argv = words_array(words);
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
        text file = {0};
        text_format(&file, "%s" COUNTS, counter->directory.bytes);
        const bool summed = pg_kernel_file_number(file.bytes, "summary:", &count.instructions);
        text_free(&file);
        count.partial = !summed || count_logs(counter->directory.bytes) > 1;
        directory_remove(counter->directory.bytes);
    }
    text_free(&counter->directory);
    text_free(&counter->words);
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
