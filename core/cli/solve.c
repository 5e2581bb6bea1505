/*
 * permgame solve.
 *
 * The input is taken a window of cases at a time. In a long input of small cases, reading is too
 * large a share of the work to be left to one thread. So several workers each read a window, solve
 * it alone, and wait for their turn to print it:
 *
 *     worker 0    | read 0 | solve 0       | print 0 | read 2 | solve 2 ...
 *     worker 1             | read 1 | solve 1       | print 1 | read 3 ...
 *
 * Any other window is solved in its turn, by all the threads of one context.
 */

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "solvers/solver.h"
#include "subject/subject.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"
#include "system/error.h"
#include "text/allocate.h"

#define WINDOW PG_CAPACITY(16384, 4)
#define MOST_WORKERS PG_CAPACITY(16, 3) /* any more would only wait to read */
#define LONGEST_ANSWER (sizeof "Alice\n" - 1)

/* Nanoseconds: the most work for one worker alone, and for a thread between printing answers. */
#define QUICK_WINDOW PG_CAPACITY(3e7, 2e3)
#define PRINTING_INTERVAL PG_CAPACITY(2e8, 5e2)

typedef struct stream {
    pg_reader *reader;
    const char *name;
    const pg_options *options;
    pg_context *shared;           /* used only by the worker whose turn it is */
    double cost_of[PG_MAX_N + 1]; /* one case among many */

    pthread_mutex_t reading;
    uint64_t windows_read;
    atomic_bool ended;

    pthread_mutex_t printing;
    pthread_cond_t turn_passed;
    uint64_t turn; /* the window to print next; its worker alone uses the fields below */
    uint64_t answered;
    pg_error fault; /* the first in the order of the input */
} stream;

typedef struct worker {
    stream *input;
    pg_context *context; /* of one thread; NULL until a window needs it */
    size_t count;
    pg_perm cases[WINDOW];
    pg_winner winners[WINDOW];
    char lines[WINDOW * LONGEST_ANSWER];
} worker;

static pg_status print_answers(worker *w, size_t first, size_t count, pg_error *error)
{
    static const char words[][8] = {[PG_BOB] = "Bob\n", [PG_ALICE] = "Alice\n"};
    static const uint8_t lengths[] = {[PG_BOB] = sizeof "Bob\n" - 1, [PG_ALICE] = LONGEST_ANSWER};
    char *end = w->lines;
    for (size_t i = first; i < first + count; i++) {
        const pg_winner winner = w->winners[i];
        memcpy(end, words[winner], LONGEST_ANSWER);
        end += lengths[winner];
    }
    w->input->answered += count;
    return write_results(w->lines, (size_t)(end - w->lines), error);
}

/* How many of the cases from `first` on it takes to reach that cost. */
static size_t count_within(const worker *w, size_t first, double cost)
{
    size_t end = first;
    while (end < w->count && cost > 0)
        cost -= w->input->cost_of[w->cases[end++].n];
    return end - first;
}

/* A case that does not fit in memory is found by halving, and those before it are answered. */
static pg_status answer_some(worker *w, size_t first, size_t count, pg_error *error)
{
    const pg_status status =
        pg_solve_valid(w->input->shared, w->cases + first, count, w->winners + first, error);
    if (status == PG_OK)
        return print_answers(w, first, count, error);
    if (status != PG_NO_MEMORY)
        return status;
    if (count == 1) {
        pg_error_prefix(error, "case %" PRIu64 ": ", w->input->answered + 1);
        return status;
    }
    PG_TRY(answer_some(w, first, count / 2, error));
    return answer_some(w, first + count / 2, count - count / 2, error);
}

static pg_status answer_on_all_threads(worker *w, pg_error *error)
{
    for (size_t done = 0, count; done < w->count; done += count) {
        count = count_within(w, done, PRINTING_INTERVAL * w->input->options->threads);
        PG_TRY(answer_some(w, done, count, error));
    }
    return PG_OK;
}

static bool suits_one_worker(const worker *w)
{
    return w->input->options->threads > 1 && count_within(w, 0, QUICK_WINDOW) == WINDOW;
}

/* After a failure the window is solved again in its turn, which reports the cause. */
static bool solve_alone(worker *w)
{
    pg_options options = *w->input->options;
    options.threads = 1;
    options.sibling = w->input->shared;
    return (w->context || pg_context_create(&options, &w->context, NULL) == PG_OK) &&
           pg_solve_valid(w->context, w->cases, w->count, w->winners, NULL) == PG_OK;
}

/* Returns the window's number. It is empty at the end of the input, and after any fault. */
static uint64_t read_window(worker *w, pg_error *fault)
{
    stream *input = w->input;
    pthread_mutex_lock(&input->reading);
    w->count = 0;
    if (!input->ended && pg_reader_read(input->reader, w->cases, WINDOW, &w->count, fault) != PG_OK)
        error_in_file(fault, input->name);
    if (w->count == 0)
        input->ended = true;
    const uint64_t number = input->windows_read++;
    pthread_mutex_unlock(&input->reading);
    return number;
}

static void wait_for_turn(stream *input, uint64_t number)
{
    pthread_mutex_lock(&input->printing);
    while (input->turn != number)
        pthread_cond_wait(&input->turn_passed, &input->printing);
    pthread_mutex_unlock(&input->printing);
}

static void pass_turn(stream *input)
{
    pthread_mutex_lock(&input->printing);
    input->turn++;
    pthread_cond_broadcast(&input->turn_passed);
    pthread_mutex_unlock(&input->printing);
}

/* Returns whether the window was one for a worker alone. */
static bool answer_window(worker *w)
{
    stream *input = w->input;
    pg_error fault = {PG_OK};
    const uint64_t number = read_window(w, &fault);
    const bool solved = suits_one_worker(w) && solve_alone(w);

    wait_for_turn(input, number);
    if (input->fault.status == PG_OK) {
        const pg_status status = w->count == 0 ? fault.status
                                 : solved      ? print_answers(w, 0, w->count, &fault)
                                               : answer_on_all_threads(w, &fault);
        if (status != PG_OK) {
            input->fault = fault;
            input->ended = true;
        }
    }
    pass_turn(input);
    return solved;
}

static pg_status work(void *workers, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    (void)error;
    worker *w = (worker *)workers + index;
    while (!w->input->ended)
        answer_window(w);
    return PG_OK;
}

/* The other workers start only once a window has shown that there is work for them. */
static pg_status run_workers(worker *workers, unsigned count, pg_error *error)
{
    stream *input = workers[0].input;
    while (!answer_window(&workers[0]))
        if (input->ended)
            return pg_error_copy(error, &input->fault);

    for (unsigned i = 1; i < count; i++)
        workers[i].input = input;
    PG_TRY(run_on_threads(count, count, work, workers, error));
    return pg_error_copy(error, &input->fault);
}

pg_status answer_all(pg_reader *reader, const char *name, const pg_options *options,
                     pg_error *error)
{
    stream input = {reader,
                    name,
                    options,
                    .reading = PTHREAD_MUTEX_INITIALIZER,
                    .printing = PTHREAD_MUTEX_INITIALIZER,
                    .turn_passed = PTHREAD_COND_INITIALIZER};
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        input.cost_of[n] = pg_solver_cost(options->solver, n, WINDOW) / WINDOW;
    const unsigned count = options->threads < MOST_WORKERS ? options->threads : MOST_WORKERS;
    CLEANUP(free_pointer) worker *workers = allocate(count, sizeof *workers);
    workers[0].input = &input;
    CLEANUP(pg_context_destroy_pointer) pg_context *shared = NULL;
    PG_TRY(pg_context_create(options, &shared, error));
    input.shared = shared;
    const pg_status status = run_workers(workers, count, error);
    for (unsigned i = 0; i < count; i++)
        pg_context_destroy(workers[i].context);
    return status;
}

/* ---- The command ----------------------------------------------------------------------------- */

typedef struct settings {
    pg_options options;
    const char *solver;
    bool strict;
} settings;

static pg_status answer_file(const settings *chosen, const char *path, pg_error *error)
{
    CLEANUP(close_descriptor) int fd = -1;
    PG_TRY(file_open(path, &fd, error));
    const pg_solver *solver = chosen->options.solver;
    const pg_reader_options source = {.read = file_read_some,
                                      .user = &fd,
                                      .strict = chosen->strict,
                                      .max_n = solver ? pg_solver_max_n(solver) : 0,
                                      .max_n_owner = solver ? pg_solver_name(solver) : NULL};
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    PG_TRY(pg_reader_create(&source, &reader, error));
    return answer_all(reader, strcmp(path, "-") == 0 ? "<stdin>" : path, &chosen->options, error);
}

static int solve(void *user, const command_line *line)
{
    settings *chosen = user;
    if (chosen->options.threads == 0)
        chosen->options.threads = default_threads();
    CLEANUP(subject_close_pointer) subject *who = NULL;
    pg_error error;
    if (subject_open_solver(chosen->solver, NULL, &who, &error) != PG_OK)
        return say_error(&error);
    chosen->options.solver = subject_solver(who);
    const char *path = line->operands[0] ? line->operands[0] : "-";
    return answer_file(chosen, path, &error) == PG_OK ? EXIT_PASS : say_error(&error);
}

int solve_command(const char *const *argv)
{
    settings chosen = {.solver = SUBJECT_AUTOMATIC};
    const option options[] = {
        {"solver", "NAME", parse_string, &chosen.solver,
         "one of 'permgame solvers', up to its largest n, or a plug-in's path (default: the "
         "fastest for each size)"},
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
        .examples = {"solve input.txt", "solve --solver bottomup --strict < input.txt"},
    };
    return command_run(&syntax, argv, solve, &chosen);
}
