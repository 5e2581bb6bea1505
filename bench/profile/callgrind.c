/*
 * Only a single process can be counted: under callgrind a forked child starts with its parent's
 * count, and exec discards what came before. Each process opens a log of its own, which shows a
 * fork; and one that calls exec leaves no summary.
 */
#include "profile/callgrind.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>

#include "process/temporary.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/files.h"
#include "system/kernel_file.h"

#define MOST_STACK (UINT64_C(1) << 30)
#define LOG_PREFIX "log."
#define COUNTS_FILE "%s/counts"

pg_status callgrind_prepare(callgrind *counter, const char *const *program, pg_error *error)
{
    PG_TRY(temporary_directory_create(&counter->directory, error));
    text *words = &counter->words;
    WORDS_ADD(words, "valgrind", "--command-line-only=yes", /* no VALGRIND_OPTS or .valgrindrc */
              "--tool=callgrind", "--vgdb=no");
    WORDS_FORMAT(words, "--callgrind-out-file=" COUNTS_FILE, counter->directory.bytes);
    WORDS_FORMAT(words, "--log-file=%s/" LOG_PREFIX "%%p", counter->directory.bytes);
    if (counter->function)
        WORDS_FORMAT(words, "--toggle-collect=%s", counter->function);
    if (counter->left_out) {
        WORDS_FORMAT(words, "--toggle-collect=%s", counter->left_out);
        WORDS_ADD(words, "--collect-atstart=yes");
    }
    if (counter->profile) /* with the same caches on every machine */
        WORDS_ADD(words, "--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64",
                  "--LL=2097152,16,64", "--branch-sim=yes", "--separate-recs=1",
                  "--compress-strings=no", "--compress-pos=no");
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
        text path = {0};
        text_format(&path, COUNTS_FILE, counter->directory.bytes);
        const bool summed = pg_kernel_file_number(path.bytes, "summary:", &count.instructions) &&
                            (!counter->profile ||
                             file_read(path.bytes, UINT64_MAX, counter->profile, NULL) == PG_OK);
        count.partial = !summed || count_logs(counter->directory.bytes) > 1;
        directory_remove(counter->directory.bytes);
        text_free(&path);
    }
    text_free(&counter->directory);
    text_free(&counter->words);
    free(counter->argv);
    return count;
}

pg_status callgrind_run(callgrind counter, judge *j, const case_list *input, attempt *a,
                        instruction_count *count, pg_error *error)
{
    /* Valgrind gives a program at most 16 MiB of stack unless it is told otherwise. */
    const subject *who = session_subject(judge_session(j));
    const build *built = subject_build(who);
    const uint64_t stack =
        built ? built->stack
              : build_stack_size(&(build_options){subject_about(who)->settings.limits});
    CLEANUP(text_free) text option = {0};
    text_format(&option, "--main-stacksize=%" PRIu64, stack < MOST_STACK ? stack : MOST_STACK);
    pg_status status = callgrind_prepare(
        &counter, (const char *const[]){stack ? option.bytes : NULL, NULL}, error);
    /* Go interrupts its goroutines with signals, which callgrind does not survive. */
    const run_wrapper wrapper = {counter.argv, CALLGRIND_SLOWDOWN, "GODEBUG=asyncpreemptoff=1"};
    if (status == PG_OK)
        status = judge_wrapped(j, &wrapper, input->cases, input->count, a, error);
    *count = callgrind_finish(&counter);
    return status;
}
