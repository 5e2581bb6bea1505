/* Which lines of a solution a corpus reaches, by gcc's own tools. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/command/corpus.h"
#include "judge/judge.h"
#include "process/words.h"
#include "subject/error_line.h"
#include "subject/program.h"
#include "support/progress.h"

#define LARGEST_LISTING (256 * PG_MIB)
#define SOURCE_KEY "Source:"

/* Going through gcov's listing, whose lines are COUNT:NUMBER:TEXT. */
typedef struct listing {
    const build_names *names;
    text *lcov;
    const char *file; /* NULL within one that is not the user's */
    unsigned long last_number;
    size_t lines[2]; /* with code: in this file, and in all */
    size_t reached[2];
    json_t *unreached;
} listing;

/* The sources, and any header that is named relative to here or lies beside or below one. */
static bool is_users(const build_names *names, const char *name, const char *absolute)
{
    bool found = name[0] != '/';
    for (const char *source = NULL; !found && (source = text_next_item(&names->sources, source));) {
        CLEANUP(free_pointer) char *own = realpath(source, NULL);
        found = own && strncmp(own, absolute, (size_t)(basename(own) - own)) == 0;
    }
    return found;
}

/* `name` is that of the next file, or NULL at the end. */
static void turn_to(listing *l, const char *name)
{
    if (l->file)
        text_format(l->lcov, "LF:%zu\nLH:%zu\nend_of_record\n", l->lines[0], l->reached[0]);
    CLEANUP(free_pointer) char *absolute = name ? realpath(name, NULL) : NULL;
    l->file = absolute && is_users(l->names, name, absolute) ? name : NULL;
    l->last_number = l->lines[0] = l->reached[0] = 0;
    if (l->file)
        text_format(l->lcov, "TN:\nSF:%s\n", absolute);
}

static void read_line(listing *l, char *line)
{
    const char *count = strsep(&line, ":");
    const unsigned long number = line ? strtoul(strsep(&line, ":"), NULL, 10) : 0;
    if (line && number == 0 && strncmp(line, SOURCE_KEY, strlen(SOURCE_KEY)) == 0)
        turn_to(l, line + strlen(SOURCE_KEY));
    /* After a template's total, its lines come again for each instance. */
    if (!line || !l->file || number <= l->last_number || strchr(count, '-'))
        return;
    l->last_number = number;
    const unsigned long long runs = strtoull(count, NULL, 10); /* "#####" is 0 */
    line[strcspn(line, "\r")] = '\0';
    line += strspn(line, " \t");
    if (runs == 0 && strcmp(line, "}") == 0) /* C++ cleans up there after an exception */
        return;
    text_format(l->lcov, "DA:%lu,%llu\n", number, runs);
    for (size_t i = 0; i < PG_COUNT(l->lines); i++) {
        l->lines[i]++;
        l->reached[i] += runs > 0;
    }
    if (runs == 0)
        json_array_append_new(l->unreached,
                              json_pack("{s:o, s:I, s:o}", "file", string_of(l->file), "line",
                                        (json_int_t)number, "source", string_of(line)));
}

static pg_status read_listing(const build_names *names, text *printed, text *lcov, json_t *counts,
                              pg_error *error)
{
    json_auto_t *unreached = json_array();
    listing l = {names, lcov, .unreached = unreached};
    build_names_restore(names, printed);
    for (char *rest = printed->bytes; rest;)
        read_line(&l, strsep(&rest, "\n"));
    turn_to(&l, NULL);
    if (l.lines[1] == 0)
        return PG_FAIL(error, PG_SYSTEM, "gcov listed no line of %.300s", names->source.bytes);
    json_object_set_new(counts, "lines", json_integer((json_int_t)l.lines[1]));
    json_object_set_new(counts, "reached", json_integer((json_int_t)l.reached[1]));
    json_object_set(counts, "unreached", unreached);
    return PG_OK;
}

static pg_status run_gcov(const char *folder, process_result *run, pg_error *error)
{
    CLEANUP(text_free) text words = {0};
    pg_status status = words_add_tool(&words, NULL, "GCOV", "gcov", error);
    WORDS_ADD(&words, "--stdout");
    DIR *files = opendir(folder);
    for (const struct dirent *entry; files && (entry = readdir(files));)
        if (strcmp(extension_of(entry->d_name), ".gcno") == 0)
            WORDS_FORMAT(&words, "%s/%s", folder, entry->d_name);
    if (files)
        closedir(files);
    CLEANUP(free_pointer) const char **argv = words_array(&words);
    if (status == PG_OK)
        status =
            process_run(&(process_request){argv, .limits.output = LARGEST_LISTING}, run, error);
    if (status == PG_OK && !process_succeeded(run)) {
        text_clear(&words);
        error_line_add_last(&run->stderr_text, &words);
        status = PG_FAIL(error, PG_BAD_INPUT, "gcov failed: %.300s", text_string(&words));
    }
    if (status != PG_BAD_INPUT)
        return status;
    pg_error_append(error, "; set GCOV to the gcov of your compiler");
    return error->status = PG_SYSTEM;
}

pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error)
{
    static const char *const flags[] = {"-O0", "--coverage", NULL};
    const subject_traits *about = subject_about(judged);
    /* clang would leave its notes in the working directory. */
    const char *gcc = strcmp(about->language, "C") == 0 ? "gcc" : "g++";
    const build_options options = {.flags = flags,
                                   .tool = strstr(about->toolchain, "clang") ? gcc : NULL};
    CLEANUP(subject_close_pointer) subject *counted = NULL;
    progress_phase("measuring coverage");
    PG_TRY(subject_open_solution(path, &options, &about->settings, &counted, NULL, error));
    CLEANUP(judge_close_pointer) judge *j = judge_open(counted, NULL);
    CLEANUP(attempt_free) attempt a = {0};
    size_t killed = 0;
    for (size_t i = 0; i < all->count; i++) {
        PG_TRY(judge_run(j, all->inputs[i].cases, all->inputs[i].count, &a, error));
        killed += a.run.process.end != PROCESS_EXITED;
    }
    json_auto_t *counts = json_pack("{s:I}", "inputs_left_out", (json_int_t)killed);
    const build_names *names = &subject_build(counted)->names;
    CLEANUP(process_result_free) process_result listed = {0};
    PG_TRY(run_gcov(names->folder.bytes, &listed, error));
    PG_TRY(read_listing(names, &listed.output, lcov, counts, error));
    json_object_set(fuzz, "coverage", counts);
    return PG_OK;
}
