/*
 * permgame check: a user's solution, or several, against ours. Each of several gets the same plan,
 * and is timed on the same full batches. Last, each that still passes gets the inputs that broke
 * the rest.
 */
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#include "process/words.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/check/checker.h"
#include "verify/cli/commands.h"
#include "verify/folder/folder.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/planner.h"
#include "verify/plan/request.h"

#define EXAMPLES "as in 'permgame check solution.cpp' or 'permgame check -- python3 solution.py'"

/* By default the solutions share this many seconds beyond their minimum, within these bounds. */
#define SHARED_SECONDS 48
#define FEWEST_SECONDS 2
#define MOST_SECONDS 20

#define SHRINK_SECONDS 5

/* A short time is noisy, so a batch is timed again while that is cheap, and the best run counts. */
#define TIMINGS 3
#define TIMING_SECONDS 0.3

/*
 * This many failing inputs get a run each. After that, inputs of a single case share runs, so that
 * the work does not grow with the square of the number of solutions.
 */
#define SEPARATE_INPUTS 32

/* What several solutions have in common. */
typedef struct shared_batches {
    timed_batch timed[2]; /* the two largest sizes, so both parities */
    size_t timed_count;
    json_t *known; /* a set: an object with a key for each failing input */
    timed_batch *failing;
    size_t failing_count;
} shared_batches;

static void shared_batches_free(shared_batches *shared)
{
    json_decref(shared->known);
    free(shared->failing);
}

/* ---- Each by itself ----------------------------------------------------------------------- */

/*
 * One more batch for a solution that passes, less any cases that are too large for it. Sets its
 * time. A finding gets a remark that it came from `origin`. An interruption leaves the pass as it
 * is.
 */
static pg_status check_batch(const checker *c, timed_batch *batch, build_choice builds,
                             const char *origin, pg_error *error)
{
    timed_batch taken = *batch;
    taken.count = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->cases[i].n <= subject_about(c->judged)->max_n)
            taken.cases[taken.count++] = batch->cases[i];
    const pg_status status = taken.count > 0 ? checker_run_batch(c, &taken, builds, error) : PG_OK;
    batch->seconds = taken.seconds;
    if (c->report->finding)
        WORDS_FORMAT(&c->report->notes, "It passed its own plan, and failed on %s.", origin);
    return status == PG_INTERRUPTED ? PG_OK : status;
}

static pg_status time_solution(const checker *c, shared_batches *shared, double *seconds,
                               pg_error *error)
{
    const unsigned max_n = subject_about(c->judged)->max_n;
    if (shared->timed_count > 0 && shared->timed[0].cases[0].n > max_n) {
        WORDS_FORMAT(&c->report->warnings,
                     "it has no rank: the timed cases have n = %u, and its largest n is %u.",
                     shared->timed[0].cases[0].n, max_n);
        return PG_OK;
    }
    double total = 0;
    for (timed_batch *batch = shared->timed; batch < shared->timed + shared->timed_count; batch++) {
        double best = INFINITY;
        for (unsigned run = 0; run < TIMINGS && (run == 0 || best < TIMING_SECONDS); run++) {
            PG_TRY(check_batch(c, batch, JUDGED_BUILD, "a batch that times it", error));
            if (c->report->finding || interrupt_signal())
                return PG_OK;
            best = fmin(best, batch->seconds);
        }
        total += best;
    }
    *seconds = fmax(total, 1e-6);
    return PG_OK;
}

static void add_failing_input(shared_batches *shared, const attempt *failed)
{
    CLEANUP(text_free) text key = {0};
    text_add_input(&key, failed->cases, failed->count, failed->ending);
    if (json_object_get(shared->known, key.bytes))
        return;
    json_object_set_new(shared->known, key.bytes, json_true());
    size_t *count = &shared->failing_count;
    if (failed->count > 1 || *count <= SEPARATE_INPUTS ||
        shared->failing[*count - 1].count == PG_JUDGE_MAX_CASES) {
        shared->failing = reallocate(shared->failing, *count + 1, sizeof *shared->failing);
        shared->failing[(*count)++] = (timed_batch){.ending = failed->ending};
    }
    timed_batch *batch = &shared->failing[*count - 1];
    for (size_t i = 0; i < failed->count; i++)
        batch->cases[batch->count++] = failed->cases[i];
}

static pg_status check_lone(void *user, solution *one, pg_error *error)
{
    const checker c = folder_checker(user, one);
    timed_batch slowest = {0};
    PG_TRY(checker_run_plan(&c, &slowest, error));
    const pg_status status = slowest_search(&c, &slowest, error);
    report_add_remarks(c.report, c.asked, c.judged);
    return status;
}

static pg_status check_raw(void *user, solution *one, pg_error *error)
{
    const checker c = folder_checker(user, one);
    return checker_run_raw(&c, error);
}

static pg_status check_one_of_several(void *user, solution *one, pg_error *error)
{
    folder_run *run = user;
    const checker c = folder_checker(run, one);
    PG_TRY(checker_run_plan(&c, NULL, error));
    report_settle(c.report, &(pg_error){PG_OK});
    if (c.report->verdict == VERDICT_PASS)
        PG_TRY(time_solution(&c, run->user, &folder_row_of(run, one)->timed_seconds, error));
    if (c.report->finding)
        add_failing_input(run->user, &c.report->finding->shown);
    return PG_OK;
}

/* ---- Then against one another ------------------------------------------------------------- */

static void check_on_failing_inputs(const checker *c, const shared_batches *shared)
{
    report *r = c->report;
    pg_error error;
    for (size_t i = 0;
         i < shared->failing_count && r->verdict == VERDICT_PASS && !interrupt_signal(); i++)
        if (check_batch(c, &shared->failing[i], BOTH_BUILDS, "an input that broke another",
                        &error) != PG_OK)
            report_settle(r, &error);
    if (r->verdict == VERDICT_PASS && shared->failing_count > 0 && interrupt_signal())
        report_settle(
            r, &(pg_error){PG_INTERRUPTED,
                           .message = "interrupted before it had the inputs that broke others"});
    if (r->verdict == VERDICT_PASS)
        report_add_remarks(r, c->asked, c->judged);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static bool can_be_read_again(const char *path)
{
    struct stat about;
    return strcmp(path, "-") != 0 &&
           (stat(path, &about) != 0 || S_ISREG(about.st_mode) || S_ISDIR(about.st_mode));
}

static pg_status require_lasting_inputs(const path_list *inputs, pg_error *error)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (!can_be_read_again(inputs->paths[i]))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "--input %.300s: this can be read only once, and each solution needs "
                           "it; save it in a file",
                           inputs->paths[i]);
    return PG_OK;
}

/* A mistake in the options is no solution's fault, so we make the plan before building any. */
static pg_status try_plan(request asked, pg_error *error)
{
    asked.out = ""; /* no saved findings */
    CLEANUP(plan_free) plan p = {0};
    return plan_for_solution(&asked, &p, error);
}

/* Full batches at the two largest sizes that the judge and the request both allow. */
static pg_status draw_timed_batches(const request *asked, shared_batches *shared, pg_error *error)
{
    const unsigned asked_max = asked->sizes.max;
    unsigned n = asked_max > 0 && asked_max < PG_JUDGE_MAX_N ? asked_max : PG_JUDGE_MAX_N;
    for (; shared->timed_count < PG_COUNT(shared->timed) && n >= PG_JUDGE_MIN_N; n--) {
        timed_batch *batch = &shared->timed[shared->timed_count++];
        batch->count = PG_JUDGE_MAX_CASES;
        PG_TRY(
            draw_cases((pg_draw){NULL, n, asked->seed.value}, batch->cases, batch->count, error));
    }
    return PG_OK;
}

static int check_several(request *asked, roster *solutions, build_request builds)
{
    if (request_is_default(asked))
        asked->seconds =
            fmax(FEWEST_SECONDS, fmin(MOST_SECONDS, SHARED_SECONDS / (double)solutions->count));
    if (asked->shrink_seconds < 0)
        asked->shrink_seconds = SHRINK_SECONDS;
    asked->time_follows_minimum = true;
    asked->seed.drawn = false;
    CLEANUP(shared_batches_free) shared_batches shared = {.known = json_object()};
    pg_error error;
    if (try_plan(*asked, &error) != PG_OK || draw_timed_batches(asked, &shared, &error) != PG_OK)
        return say_error(&error);
    folder_run run = {solutions, asked, &shared};
    folder_examine(&run, (roster_task){.examine = check_one_of_several, .builds = builds});
    for (size_t i = 0; i < solutions->count; i++) {
        const checker c = folder_checker(&run, &solutions->solutions[i]);
        check_on_failing_inputs(&c, &shared);
    }
    return folder_conclude(&run);
}

static pg_status prepare(request *asked, const command_line *line, roster *solutions,
                         pg_error *error)
{
    if (line->program && line->operand_count > 0 && asked->inputs.count == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found both '%.200s' and a program after --, expected one of them",
                       line->operands[0]);
    if (!line->program && line->operand_count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a solution, " EXAMPLES);
    command_line named = *line;
    for (; named.program && named.operand_count > 0;
         named.operand_count--) /* these can only be inputs */
        PG_TRY(request_add_input(asked, *named.operands++, error));
    if (roster_fill(solutions, &named, &asked->settings, error) != PG_OK) {
        if (asked->inputs.count > 0)
            pg_error_append(error, ". If that is an input, give it an --input of its own");
        return error->status;
    }
    PG_TRY(request_validate(asked, error));
    if (asked->raw && (asked->inputs.count == 0 || asked->increasing || asked->seconds > 0))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--raw needs --input FILE, and has no --time or --increasing; 'permgame "
                       "fuzz --raw' makes inputs of its own");
    if (!roster_is_lone(solutions))
        PG_TRY(require_lasting_inputs(&asked->inputs, error));
    return request_check_outputs(asked, line->program, error);
}

static int check(void *user, const command_line *line)
{
    request *asked = user;
    CLEANUP(roster_free) roster solutions = {0};
    pg_error error;
    if (prepare(asked, line, &solutions, &error) != PG_OK)
        return say_error(&error);
    interrupt_catch();
    if (asked->seed.drawn)
        say_progress("seed %" PRIu64, asked->seed.value);
    const build_request builds = {.sanitized_too = true, .threads = asked->threads};
    if (!roster_is_lone(&solutions) && !asked->raw)
        return check_several(asked, &solutions, builds);
    folder_run run = {&solutions, asked};
    folder_examine(&run,
                   (roster_task){.examine = asked->raw ? check_raw : check_lone, .builds = builds});
    return folder_conclude(&run);
}

int check_command(const char *const *argv)
{
    request chosen = request_defaults("check"), *asked = &chosen;
    const option_group groups[] = {plan_options(asked), limit_options(asked),
                                   report_options(asked)};
    const option own[] = {
        {"csv", "FILE", parse_string, &asked->csv, "write a row for each solution as CSV"},
        {"increasing", NULL, NULL, &asked->increasing,
         "also send rows that are already increasing, which the judge never does"},
        {"raw", NULL, NULL, &asked->raw,
         "send the bytes of each --input as they are, to test a whole program's parser"},
        {0},
    };
    CLEANUP(text_free) text description = {0};
    text_add(&description,
             "Runs a solution on many inputs that the judge could send, and shows the smallest\n"
             "one on which it fails. A SOLUTION is a source file, an executable, or a folder of\n"
             "solutions, which get one table. By default it runs for about 20 s, and starts\n"
             "with the inputs that failed in earlier runs. This is not a sandbox: run only\n"
             "what you trust.\n");
    text_add(&description, "\n");
    languages_describe(&description);
    const command_syntax syntax = {
        "check SOLUTION... [OPTION...]\n"
        "       permgame check [OPTION...] -- PROGRAM [ARG...]",
        description.bytes,
        {groups[0].rows, groups[1].rows, groups[2].rows, own, detail_options},
        .max_operands = SIZE_MAX,
        .takes_program = true,
        .examples = {"check solution.cpp", "check class --csv class.csv",
                     "check -- perl solution.pl"},
    };
    return command_run(&syntax, argv, check, asked);
}
