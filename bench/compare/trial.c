#include "compare/trial.h"

#include <inttypes.h>

#include "compare/callgrind.h"
#include "compare/protocol.h"
#include "process/process.h"
#include "process/resident.h"
#include "support/values.h"

#define HELLO "hello " PROTOCOL_VERSION "\n"
#define REPLY_SECONDS 120
#define SAMPLE_SECONDS 0.018 /* of CPU time, for both sides together */
#define MIN_BLOCKS 3
#define MAX_BLOCKS 64

/* What follows `word` and a space in `reply`, or NULL. */
static const char *after(const char *word, const char *reply)
{
    const size_t length = strlen(word);
    return strncmp(reply, word, length) == 0 && reply[length] == ' ' ? reply + length + 1 : NULL;
}

static pg_status start_worker(const char *program, resident *worker, pg_error *error)
{
    const char *const argv[] = {program, "worker", NULL};
    return resident_start(argv, worker, error);
}

pg_status worker_greet(const char *program, json_t **context, pg_error *error)
{
    resident worker;
    PG_TRY(start_worker(program, &worker, error));
    pg_status status = resident_ask(&worker, HELLO, REPLY_SECONDS, error);
    const char *rest = after("ok " PROTOCOL_VERSION, text_string(&worker.reply));
    if (status == PG_OK && rest)
        status = document_parse(rest, strlen(rest), context, error);
    else if (status == PG_OK)
        status = PG_FAIL(error, PG_BAD_INPUT,
                         "does not speak version " PROTOCOL_VERSION " of the workers' protocol");
    resident_stop(&worker);
    if (status != PG_OK && status != PG_INTERRUPTED)
        error_in_file(error, program);
    return status;
}

/* ---- Replies ------------------------------------------------------------------------------ */

static bool is_alive(const trial *bench)
{
    return bench->row->status == ROW_MEASURED;
}

static void add_opening(const trial *bench, text *requests)
{
    const workload_shape *shape = &bench->shape;
    text_format(requests, "open %s %" PRIu64 " %zu %zu\n", text_string(&bench->row->name),
                shape->seed, shape->batch, shape->steps);
}

/* Each reply ends in a NUL or a line feed. */
static void check_openings(row *one, const char *const replies[SIDES])
{
    const char *hashes[SIDES];
    for (int side = OLD; side < SIDES; side++) {
        hashes[side] = after("ok", replies[side]);
        if (after("unknown", replies[side]))
            row_refuse(one, side == OLD ? ROW_ADDED : ROW_REMOVED, "");
        else if (!hashes[side])
            row_fail(one, side, replies[side]);
    }
    if (!hashes[OLD] || !hashes[NEW])
        return;
    if (strncmp(hashes[OLD], hashes[NEW], strcspn(hashes[OLD], " ") + 1) != 0)
        row_refuse(one, ROW_NOT_COMPARABLE, "the workloads differ: the sides draw other cases");
    else if (strncmp(hashes[OLD], hashes[NEW], strcspn(hashes[OLD], "\n")) != 0)
        row_refuse(one, ROW_ANSWERS_DIFFER, "the sides answered the same cases differently");
}

/* ---- Time --------------------------------------------------------------------------------- */

/* A worker that ends or stalls fails the row, and leaves an empty reply. */
static pg_status ask(trial *bench, resident *workers, int side, const char *request,
                     pg_error *error)
{
    const pg_status status = resident_ask(&workers[side], request, REPLY_SECONDS, error);
    if (status != PG_SYSTEM)
        return status;
    pg_error_prefix(error, "the worker ");
    row_fail(bench->row, side, error->message);
    return PG_OK;
}

static pg_status open_both(trial *bench, resident *workers, int first, pg_error *error)
{
    text request = {0};
    add_opening(bench, &request);
    pg_status status = text_status(&request, error);
    for (int turn = 0; turn < SIDES && status == PG_OK; turn++) {
        const int side = block_side(first, turn);
        status = start_worker(bench->programs[side], &workers[side], error);
        if (status == PG_OK)
            status = ask(bench, workers, side, HELLO, error);
        if (status == PG_OK)
            status = ask(bench, workers, side, request.bytes, error);
    }
    text_free(&request);
    PG_TRY(status);
    const char *const replies[] = {text_string(&workers[OLD].reply),
                                   text_string(&workers[NEW].reply)};
    check_openings(bench->row, replies);
    return PG_OK;
}

static pg_status run_block(trial *bench, resident *workers, int first, double seconds[SIDES],
                           pg_error *error)
{
    for (int turn = 0; turn < BLOCK_TURNS && is_alive(bench); turn++) {
        const int side = block_side(first, turn);
        PG_TRY(ask(bench, workers, side, "run 1\n", error));
        const char *reply = text_string(&workers[side].reply);
        const char *number = after("ok", reply);
        uint64_t nanoseconds;
        if (number && parse_number(number, 1, UINT64_MAX, &nanoseconds, NULL) == PG_OK)
            seconds[side] += (double)nanoseconds * 1e-9;
        else
            row_fail(bench->row, side, reply);
    }
    return PG_OK;
}

/* The median of the blocks, so that those which something else disturbed do not count. */
static pg_status run_blocks(trial *bench, resident *workers, pg_random *random, pg_error *error)
{
    double log_ratios[MAX_BLOCKS], old_seconds[MAX_BLOCKS], spent = 0;
    size_t blocks = 0;
    for (; blocks < MIN_BLOCKS || (blocks < MAX_BLOCKS && spent < SAMPLE_SECONDS); blocks++) {
        double seconds[SIDES] = {0};
        PG_TRY(run_block(bench, workers, random_side(random), seconds, error));
        if (!is_alive(bench))
            return PG_OK;
        log_ratios[blocks] = log(seconds[NEW] / seconds[OLD]);
        old_seconds[blocks] = seconds[OLD];
        spent += seconds[OLD] + seconds[NEW];
    }
    const double cases = (double)bench->shape.batch * BLOCK_TURNS / SIDES;
    paired_add(&bench->samples, median(old_seconds, blocks) / cases, median(log_ratios, blocks),
               bench->row);
    return PG_OK;
}

pg_status trial_sample(trial *bench, pg_random *random, pg_error *error)
{
    resident workers[SIDES] = {{{0}}};
    pg_status status = open_both(bench, workers, random_side(random), error);
    if (status == PG_OK)
        status = run_blocks(bench, workers, random, error);
    for (int side = OLD; side < SIDES; side++)
        resident_stop(&workers[side]);
    return status;
}

/* ---- Instructions ------------------------------------------------------------------------- */

/* Leaves the replies to "open" and "run" in `run`. */
static pg_status count_side(trial *bench, int side, process_result *run, uint64_t *count,
                            pg_error *error)
{
    text requests = {0};
    text_add(&requests, HELLO);
    add_opening(bench, &requests);
    text_format(&requests, "run %zu\n", bench->shape.steps);

    const char *const argv[] = {bench->programs[side], "worker", NULL};
    const process_limits limits = {.cpu_seconds = REPLY_SECONDS * CALLGRIND_SLOWDOWN};
    callgrind counter;
    pg_status status = callgrind_prepare(argv, PROTOCOL_COUNTED_FUNCTION, &counter, error);
    if (status == PG_OK)
        status = process_run(
            &(process_request){counter.argv, requests.bytes, requests.size, limits}, run, error);
    *count = callgrind_finish(&counter);
    if (status == PG_OK && !process_succeeded(run)) {
        text *why = &requests;
        text_clear(why);
        text_add(why, "under callgrind, the worker ");
        process_describe(run, &limits, why);
        text_format(why, ": %.300s", text_string(&run->stderr_tail));
        row_fail(bench->row, side, text_string(why));
    }
    text_free(&requests);
    return status;
}

static const char *next_line(const char *lines)
{
    const char *end = strchrnul(lines, '\n');
    return *end ? end + 1 : end;
}

pg_status trial_count(trial *bench, pg_error *error)
{
    process_result runs[SIDES] = {{0}};
    uint64_t counts[SIDES] = {0};
    const char *replies[SIDES];
    pg_status status = PG_OK;
    for (int side = OLD; side < SIDES && status == PG_OK; side++) {
        status = count_side(bench, side, &runs[side], &counts[side], error);
        replies[side] = next_line(text_string(&runs[side].output));
    }
    if (status == PG_OK)
        check_openings(bench->row, replies);
    for (int side = OLD; side < SIDES; side++) {
        if (status == PG_OK && is_alive(bench) && !after("ok", next_line(replies[side])))
            row_fail(bench->row, side, next_line(replies[side]));
        process_result_free(&runs[side]);
    }
    row_set_counts(bench->row, counts, bench->shape.batch * bench->shape.steps);
    return status;
}
