/*
 * permgame bench. Google Benchmark writes its results to a file in memory; from there they reach
 * the user's file whole and as strict JSON, and the closing tables.
 */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands.h"
#include "results/matrix.h"
#include "suite/flags.h"
#include "suite/suite.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"

#define DEFAULT_TIME_LIMIT 30

typedef struct settings {
    suite_plan plan;
    flags flags;
    const char *out; /* "" for no file */
    bool out_is_json;
    bool prints_json;
    bool prints_tables;
    bool wrong;
} settings;

static void add_matrix(text *out, const char *title, const matrix *values, value_format *format)
{
    if (values->count == 0)
        return;
    text_format(out, "\n%s\n", title);
    table grid = matrix_table(values, format);
    table_finish_plain(&grid, out);
}

static void add_summary(const results *all, text *out)
{
    matrix times, ratios;
    matrix_of_scaling(all, &ratios);
    add_matrix(out, "Speed-up over one thread", &ratios, format_ratio);

    const series *startup = results_find(all, STARTUP_NAME "/manual_time");
    if (startup)
        text_format(out, "\nThe program's start-up, which its times below leave out: %s\n",
                    format_seconds(series_seconds(startup, METRIC_REAL)).chars);

    char family[NAME_PART_SIZE], title[NAME_SIZE];
    if (!results_main_family(all, family))
        return;
    matrix_of_times(all, family, &times);
    snprintf(title, sizeof title, "CPU time per case, %s input", family);
    add_matrix(out, title, &times, format_seconds);
    matrix_of_speedups(&times, &ratios);
    add_matrix(out, "Speed-up over " BASELINE_SOLVER, &ratios, format_ratio);
}

static pg_status deliver_json(const settings *s, const results *all, pg_error *error)
{
    if (!s->prints_json && strcmp(member_string(all->context, "library_build_type"), "debug") == 0)
        say("the warning about a DEBUG library is about Google Benchmark's own code, as Debian "
            "builds it, and not about the code that was timed");
    text json = {0}, tables = {0};
    document_write(all->document, &json);
    if (s->prints_tables)
        add_summary(all, &tables);
    const text *shown = s->prints_json ? &json : &tables;
    pg_status status = text_status(shown, error);
    if (status == PG_OK && s->out[0])
        status = file_replace(s->out, &json, error);
    if (status == PG_OK)
        status = write_results(text_string(shown), shown->size, error);
    text_free(&tables);
    text_free(&json);
    return status;
}

static pg_status deliver(const settings *s, const text *captured, pg_error *error)
{
    if (captured->size == 0) /* --benchmark_list_tests */
        return PG_OK;
    if (!s->out_is_json)
        return s->out[0] ? file_replace(s->out, captured, error) : PG_OK;
    results all;
    pg_status status = results_parse(captured->bytes, captured->size, &all, error);
    if (status == PG_OK)
        status = deliver_json(s, &all, error);
    results_free(&all);
    return status;
}

static pg_status measure(settings *s, int capture_fd, pg_error *error)
{
    const char *format = flags_value(&s->flags, "format", "console");
    s->out = flags_value(&s->flags, "out", "");
    s->out_is_json = strcmp(flags_value(&s->flags, "out_format", "json"), "json") == 0;
    s->prints_json = s->out_is_json && strcmp(format, "json") == 0;
    s->prints_tables = strcmp(format, "console") == 0;
    if (s->out[0])
        PG_TRY(file_check_writable(s->out, error));
    PG_TRY(flags_complete(&s->flags, capture_fd, error));
    s->plan.flags = s->flags.theirs;
    s->plan.quiet = s->prints_json;
    PG_TRY(suite_run(&s->plan, &s->wrong, error));

    text captured = {0};
    pg_status status = file_read(flags_value(&s->flags, "out", ""), UINT64_MAX, &captured, error);
    if (status == PG_OK)
        status = deliver(s, &captured, error);
    text_free(&captured);
    return status;
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    s->plan.program.argv = line->program;
    s->plan.chosen.with_program = line->program != NULL;
    interrupt_catch();

    pg_error error;
    const int capture_fd = memfd_create("results", MFD_CLOEXEC);
    if (capture_fd < 0) {
        pg_error_set(&error, PG_SYSTEM, errno, "cannot create a file in memory");
        return say_error(&error);
    }
    const pg_status status = measure(s, capture_fd, &error);
    close(capture_fd);
    if (status == PG_OK)
        return EXIT_PASS;
    const int code = say_error(&error);
    return s->wrong ? EXIT_FINDING : code;
}

static const char description[] =
    "Times the solvers, the parser, the generator and the thread pool with Google\n"
    "Benchmark, and checks their answers. With a PROGRAM that solves the judge's\n"
    "input, times that beside the solvers, with its start-up apart.\n"
    "\n"
    "Google Benchmark's flags work as they are, among them:\n"
    "  --benchmark_list_tests      list the benchmarks, and run none\n"
    "  --benchmark_filter=REGEX    run those that match\n"
    "  --benchmark_min_time=0.1    seconds for each\n"
    "  --benchmark_repetitions=N   samples of each; compare needs several\n"
    "  --benchmark_out=FILE        save JSON for compare and report\n";

int bench_command(const char *const *argv)
{
    settings s = {.plan.program.limits.cpu_seconds = DEFAULT_TIME_LIMIT};
    selection *chosen = &s.plan.chosen;
    const option options[] = {
        {"n", "N|A-B", parse_sizes, &chosen->sizes, "time these sizes (default: a few, up to 24)"},
        {"family", "a,b,...", parse_family_set, &chosen->families, "time these kinds of input"},
        {"solvers", "a,b,...", parse_solver_set, &chosen->solvers, "time these solvers"},
        {"time-limit", "SECONDS", parse_positive, &s.plan.program.limits.cpu_seconds,
         "CPU time for one run of PROGRAM (default: 30)"},
        {0},
    };
    const command_syntax syntax = {"bench [OPTION...] [--benchmark_...] [-- PROGRAM [ARG...]]",
                                   description,
                                   {options},
                                   .takes_program = true};
    pg_error error;
    const int code = flags_split(argv, &s.flags, &error) == PG_OK
                         ? command_run(&syntax, s.flags.ours, run, &s)
                         : say_error(&error);
    flags_free(&s.flags);
    return code;
}
