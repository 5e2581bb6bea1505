/* Which lines of a solution a corpus reaches, by gcc's own tools. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/command/corpus.h"
#include "judge/judge.h"
#include "process/temporary.h"
#include "process/words.h"
#include "subject/error_line.h"
#include "subject/program.h"
#include "support/embedded.h"
#include "support/files.h"
#include "support/progress.h"

#define LARGEST_LISTING (256 * PG_MIB)
#define SOURCE_KEY "Source:"
#define FUNCTION_KEY "function "
#define LOCAL_FUNCTION \
    "_ZZ" /* starts the linker's name of a lambda, or a method of a local class */

/* How many lines or functions there are, and how many of them ran. */
typedef struct hits {
    size_t found;
    size_t reached;
} hits;

/* One file's part of the lcov file. */
typedef struct file_record {
    const char *name; /* NULL within a file that is not the user's */
    unsigned long last_number;
    text function_places;
    text function_calls;
    text line_runs;
    hits functions;
    hits lines;
} file_record;

/*
 * Going through gcov's listing, whose lines are COUNT:NUMBER:TEXT. Before the first line of a
 * function stands "function NAME called COUNT ...".
 */
typedef struct listing {
    const build_names *names;
    text *lcov;
    file_record file;
    const char *function; /* that starts at the next line, or NULL */
    unsigned long long calls;
    unsigned long long main_calls; /* ULLONG_MAX if main is our driver's, which is not listed */
    hits lines;
    json_t *unreached;
} listing;

static void count_hit(hits *all, unsigned long long runs)
{
    all->found++;
    all->reached += runs > 0;
}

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

static void finish_file(listing *l)
{
    file_record *file = &l->file;
    CLEANUP(free_pointer) char *absolute = file->name ? realpath(file->name, NULL) : NULL;
    if (absolute && file->lines.found > 0)
        text_format(l->lcov, "TN:\nSF:%s\n%s%sFNF:%zu\nFNH:%zu\n%sLF:%zu\nLH:%zu\nend_of_record\n",
                    absolute, text_string(&file->function_places),
                    text_string(&file->function_calls), file->functions.found,
                    file->functions.reached, text_string(&file->line_runs), file->lines.found,
                    file->lines.reached);
    text_free(&file->function_places);
    text_free(&file->function_calls);
    text_free(&file->line_runs);
    *file = (file_record){0};
}

static void start_file(listing *l, const char *name)
{
    finish_file(l);
    CLEANUP(free_pointer) char *absolute = realpath(name, NULL);
    l->file.name = absolute && is_users(l->names, name, absolute) ? name : NULL;
}

/*
 * lcov takes a function to reach as far as the next, and refuses one that was never called if a
 * line of it ran. So a function inside another gets no record.
 */
static void read_function(listing *l, char *words)
{
    const char *name = strsep(&words, " ");
    strsep(&words, " ");
    l->calls = words ? strtoull(words, NULL, 10) : 0;
    l->function = strncmp(name, LOCAL_FUNCTION, strlen(LOCAL_FUNCTION)) == 0 ? NULL : name;
    if (strcmp(name, "main") == 0)
        l->main_calls = l->calls;
}

static void record_function(listing *l, unsigned long number)
{
    text_format(&l->file.function_places, "FN:%lu,%s\n", number, l->function);
    text_format(&l->file.function_calls, "FNDA:%llu,%s\n", l->calls, l->function);
    count_hit(&l->file.functions, l->calls);
}

static void record_line(listing *l, unsigned long number, unsigned long long runs, char *source)
{
    source[strcspn(source, "\r")] = '\0';
    source += strspn(source, " \t");
    if (runs == 0 && strcmp(source, "}") == 0) /* C++ cleans up there after an exception */
        return;
    text_format(&l->file.line_runs, "DA:%lu,%llu\n", number, runs);
    count_hit(&l->file.lines, runs);
    count_hit(&l->lines, runs);
    if (runs == 0)
        json_array_append_new(l->unreached,
                              json_pack("{s:o, s:I, s:o}", "file", string_of(l->file.name), "line",
                                        (json_int_t)number, "source", string_of(source)));
}

static void read_line(listing *l, char *line)
{
    if (strncmp(line, FUNCTION_KEY, strlen(FUNCTION_KEY)) == 0) {
        read_function(l, line + strlen(FUNCTION_KEY));
        return;
    }
    const char *count = strsep(&line, ":");
    const unsigned long number = line ? strtoul(strsep(&line, ":"), NULL, 10) : 0;
    if (!line)
        return;
    if (number == 0 && strncmp(line, SOURCE_KEY, strlen(SOURCE_KEY)) == 0)
        start_file(l, line + strlen(SOURCE_KEY));
    if (l->function && l->file.name && number > 0)
        record_function(l, number);
    l->function = NULL;
    /* After a template's total, its lines come again for each instance. */
    if (!l->file.name || number <= l->file.last_number || strchr(count, '-'))
        return;
    l->file.last_number = number;
    record_line(l, number, strtoull(count, NULL, 10), line); /* "#####" is 0 */
}

typedef struct run_counts {
    size_t all;
    size_t killed;
} run_counts;

/* Gives the object `fuzz` its "coverage". */
static pg_status read_listing(const build_names *names, text *printed, run_counts runs, text *lcov,
                              json_t *fuzz, pg_error *error)
{
    json_auto_t *unreached = json_array();
    listing l = {names, lcov, .main_calls = ULLONG_MAX, .unreached = unreached};
    build_names_restore(names, printed);
    for (char *rest = printed->bytes; rest;)
        read_line(&l, strsep(&rest, "\n"));
    finish_file(&l);
    if (l.lines.found == 0)
        return PG_FAIL(error, PG_SYSTEM, "gcov listed no line of %.300s", names->source.bytes);
    /* A program that exits by a system call of its own saves no counts either. */
    const size_t left_out =
        l.main_calls < runs.all - runs.killed ? runs.all - (size_t)l.main_calls : runs.killed;
    json_object_set_new(fuzz, "coverage",
                        json_pack("{s:I, s:I, s:O, s:I}", "lines", (json_int_t)l.lines.found,
                                  "reached", (json_int_t)l.lines.reached, "unreached", unreached,
                                  "inputs_left_out", (json_int_t)left_out));
    return PG_OK;
}

static pg_status run_gcov(const char *folder, process_result *run, pg_error *error)
{
    CLEANUP(text_free) text words = {0};
    pg_status status = words_add_tool(&words, NULL, "GCOV", "gcov", error);
    WORDS_ADD(&words, "--stdout", "--branch-probabilities"); /* the second lists the functions */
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

extern const embedded_file save_counts_file[];

static pg_status build_counted(const char *path, const subject *judged, subject **counted,
                               pg_error *error)
{
    CLEANUP(text_free) text header = {0};
    PG_TRY(temporary_directory_create(&header, error));
    PG_TRY(embedded_files_write(save_counts_file, header.bytes, error));
    text_format(&header, "/%s", save_counts_file->name);
    const char *const flags[] = {
        "-O0", "--coverage", "-include", header.bytes, "-Wl,--wrap=_exit,--wrap=_Exit", NULL};
    const subject_traits *about = subject_about(judged);
    /* clang would leave its notes in the working directory. */
    const char *gcc = strcmp(about->language, "C") == 0 ? "gcc" : "g++";
    const build_options options = {.tool = strstr(about->toolchain, "clang") ? gcc : NULL,
                                   .separate_objects = true,
                                   .final_flags = flags};
    return subject_open_solution(path, &options, &about->settings, counted, NULL, error);
}

pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error)
{
    CLEANUP(subject_close_pointer) subject *counted = NULL;
    progress_phase("measuring coverage");
    PG_TRY(build_counted(path, judged, &counted, error));
    CLEANUP(judge_close_pointer) judge *j = judge_open(counted, NULL);
    CLEANUP(attempt_free) attempt a = {0};
    run_counts runs = {all->count};
    for (size_t i = 0; i < all->count; i++) {
        PG_TRY(corpus_load(all, i, &a, error));
        PG_TRY(judge_input(j, &a, error));
        runs.killed += !error_line_shows_exit(&a.run.process);
    }
    const build_names *names = &subject_build(counted)->names;
    CLEANUP(process_result_free) process_result listed = {0};
    PG_TRY(run_gcov(names->folder.bytes, &listed, error));
    return read_listing(names, &listed.output, runs, lcov, fuzz, error);
}
