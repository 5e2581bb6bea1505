/* The worker's end of protocol.h. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "commands.h"
#include "compare/protocol.h"
#include "support/messages.h"
#include "support/values.h"
#include "text/json.h"
#include "timing/context.h"
#include "timing/workload.h"

typedef struct worker {
    subject *solver; /* of the open benchmark, if that has one */
    workload work;
} worker;

static void close_benchmark(worker *w)
{
    workload_close(&w->work);
    subject_close(w->solver);
    w->solver = NULL;
}

/* The next word of the request, or "". */
static const char *take_word(char **rest)
{
    const char *word = strsep(rest, " ");
    return word ? word : "";
}

static pg_status answer_hello(text *reply)
{
    json_auto_t *context = context_of_build();
    CLEANUP(free_pointer) char *line = allocated(json_dumps(context, JSON_COMPACT));
    text_format(reply, "ok " PROTOCOL_VERSION " %s", line);
    return PG_OK;
}

static pg_status answer_open(worker *w, char *rest, text *reply, pg_error *error)
{
    workload *work = &w->work;
    close_benchmark(w);
    const char *name = take_word(&rest);
    uint64_t seed, batch, steps;
    PG_TRY(parse_number(take_word(&rest), 0, UINT64_MAX, &seed, error));
    PG_TRY(parse_number(take_word(&rest), 1, WORKLOAD_MAX_CASES, &batch, error));
    PG_TRY(parse_number(take_word(&rest), 1, WORKLOAD_MAX_CASES / batch, &steps, error));
    workload_kind kind;
    if (workload_find(name, &w->solver, &kind, error) != PG_OK) {
        text_add(reply, "unknown ");
        text_add_plain(reply, error->message);
        return PG_OK;
    }
    const pg_status status = workload_open(
        work, &kind, &(workload_shape){seed, (size_t)batch, (size_t)steps}, NULL, error);
    if (status == PG_OK)
        text_format(reply, "ok %016" PRIx64 " %016" PRIx64, work->input_hash, work->answer_hash);
    else
        workload_close(work);
    return status;
}

/* PROTOCOL_COUNTED_FUNCTION. */
static pg_status worker_counted_steps(workload *work, uint64_t steps, pg_error *error)
{
    return workload_run(work, steps, error);
}

static int64_t thread_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static pg_status answer_run(workload *work, char *rest, text *reply, pg_error *error)
{
    /* Through this pointer, no compiler can inline or rename what callgrind looks for. */
    pg_status (*volatile const counted)(workload *, uint64_t, pg_error *) = worker_counted_steps;
    uint64_t steps;
    PG_TRY(parse_number(take_word(&rest), 1, UINT64_MAX, &steps, error));
    if (work->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "no benchmark is open");
    const int64_t start = thread_nanoseconds();
    PG_TRY(counted(work, steps, error));
    text_format(reply, "ok %" PRId64, thread_nanoseconds() - start);
    return PG_OK;
}

static pg_status answer(worker *w, char *request, text *reply, pg_error *error)
{
    const char *verb = take_word(&request);
    if (strcmp(verb, "hello") == 0)
        return answer_hello(reply);
    if (strcmp(verb, "open") == 0)
        return answer_open(w, request, reply, error);
    if (strcmp(verb, "run") == 0)
        return answer_run(&w->work, request, reply, error);
    if (strcmp(verb, "memory") != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.32s', expected hello, open, run or memory",
                       verb);
    text_format(reply, "ok %" PRIu64, workload_memory(&w->work));
    return PG_OK;
}

int worker_command(const char *const *argv)
{
    (void)argv;
    CLEANUP(close_benchmark) worker w = {0};
    pg_error error;
    for (char request[512]; fgets(request, sizeof request, stdin);) {
        request[strcspn(request, "\n")] = '\0';
        CLEANUP(text_free) text reply = {0};
        if (answer(&w, request, &reply, &error) != PG_OK) {
            text_add(&reply, "error ");
            text_add_plain(&reply, error.message);
        }
        text_add(&reply, "\n");
        if (write_results(reply.bytes, reply.size, &error) != PG_OK)
            return say_error(&error);
    }
    return EXIT_PASS;
}
