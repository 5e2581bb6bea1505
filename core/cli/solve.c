/* permgame solve: reads a window of cases, answers it, and goes on, in flat memory. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "solvers/solver.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"

#define WINDOW 16384
#define LONGEST_ANSWER (sizeof "Alice\n" - 1)

/* Slow cases are answered after about this many nanoseconds, not when the window is done. */
#define PATIENCE 2e8

typedef struct settings {
    pg_options options;
    bool strict;
} settings;

typedef struct session {
    const char *name;
    pg_context *context;
    pg_reader *reader;
    double patience;
    double cost_of[PG_MAX_N + 1]; /* of one case; 0 until the size has been admitted */
    const pg_solver *solver;
    uint64_t answered;
    pg_perm cases[WINDOW];
    pg_winner winners[WINDOW];
    char answers[WINDOW * LONGEST_ANSWER];
} session;

/* How many of the cases to answer next. A size that is refused waits until it comes first. */
static pg_status measure_run(session *s, const pg_perm *cases, size_t count, size_t *length,
                             pg_error *error)
{
    double cost = 0;
    for (*length = 0; *length < count && cost < s->patience; ++*length) {
        const unsigned n = cases[*length].n;
        if (s->cost_of[n] == 0) {
            const pg_status status = pg_context_admit(s->context, n, error);
            if (status != PG_OK && *length > 0)
                break;
            if (status != PG_OK) {
                pg_error_prefix(error, "case %" PRIu64 ": ", s->answered + 1);
                return status;
            }
            s->cost_of[n] = pg_solver_cost(s->solver, n, WINDOW) / WINDOW;
        }
        cost += s->cost_of[n];
    }
    return PG_OK;
}

static pg_status answer(session *s, const pg_perm *cases, size_t count, pg_error *error)
{
    static const char lines[][LONGEST_ANSWER + 1] = {[PG_BOB] = "Bob\n", [PG_ALICE] = "Alice\n"};
    static const uint8_t lengths[] = {[PG_BOB] = sizeof "Bob\n" - 1, [PG_ALICE] = LONGEST_ANSWER};
    PG_TRY(pg_solve_valid(s->context, cases, count, s->winners, error));
    char *end = s->answers;
    for (size_t i = 0; i < count; i++) {
        memcpy(end, lines[s->winners[i]], LONGEST_ANSWER);
        end += lengths[s->winners[i]];
    }
    s->answered += count;
    return write_results(s->answers, (size_t)(end - s->answers), error);
}

static pg_status answer_all(session *s, pg_error *error)
{
    size_t count;
    do {
        if (pg_reader_read(s->reader, s->cases, WINDOW, &count, error) != PG_OK) {
            error_in_file(error, s->name);
            return error->status;
        }
        for (size_t done = 0, length; done < count; done += length) {
            PG_TRY(measure_run(s, s->cases + done, count - done, &length, error));
            PG_TRY(answer(s, s->cases + done, length, error));
        }
    } while (count > 0);
    return PG_OK;
}

static pg_status answer_file(const settings *chosen, const char *name, int fd, pg_error *error)
{
    session *s = calloc(1, sizeof *s);
    if (!s)
        return PG_FAIL_MEMORY(error);
    s->name = name;
    s->solver = chosen->options.solver;
    s->patience = PATIENCE * chosen->options.threads;
    const pg_reader_options source = {.read = file_read_some,
                                      .user = &fd,
                                      .strict = chosen->strict,
                                      .max_n = s->solver ? pg_solver_max_n(s->solver) : 0,
                                      .max_n_owner = s->solver ? pg_solver_name(s->solver) : NULL};
    pg_status status = pg_context_create(&chosen->options, &s->context, error);
    if (status == PG_OK)
        status = pg_reader_create(&source, &s->reader, error);
    if (status == PG_OK)
        status = answer_all(s, error);
    pg_reader_destroy(s->reader);
    pg_context_destroy(s->context);
    free(s);
    return status;
}

static int solve(void *user, const command_line *line)
{
    settings *chosen = user;
    if (chosen->options.threads == 0)
        chosen->options.threads = default_threads();
    const char *path = line->operands[0] ? line->operands[0] : "-";
    int fd;
    pg_error error;
    if (file_open(path, &fd, &error) != PG_OK)
        return say_error(&error);
    const pg_status status =
        answer_file(chosen, strcmp(path, "-") == 0 ? "<stdin>" : path, fd, &error);
    close(fd);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int solve_command(const char *const *argv)
{
    settings chosen = {0};
    const option options[] = {
        {"solver", "NAME", parse_solver, &chosen.options.solver,
         "one of 'permgame solvers', up to its largest n (default: the fastest for each size)"},
        {"strict", NULL, NULL, &chosen.strict,
         "also require the judge's two lines a case and its limits: 1 to 100 cases, n from 2 to "
         "15, no increasing row"},
        table_memory_option(&chosen.options.table_memory),
        threads_option(&chosen.options.threads),
        {0},
    };
    const command_syntax syntax = {
        "solve [FILE] [OPTION...]",
        "Prints Alice or Bob for each case of FILE, or of standard input. The input is the\n"
        "number of cases, then for each case its size n and a row of n values.\n",
        {options},
        .max_operands = 1,
    };
    return command_run(&syntax, argv, solve, &chosen);
}
