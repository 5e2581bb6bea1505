/* Comparing two solutions of the judge's problem, a whole process at a time, on the same input. */
#include <stdio.h>
#include <stdlib.h>
#include <wordexp.h>

#include "compare/callgrind.h"
#include "compare/methods.h"
#include "compare/paired.h"
#include "suite/program.h"
#include "suite/workload.h"
#include "support/clock.h"
#include "support/progress.h"

#define DEFAULT_TIME_LIMIT 30

/* Without --rounds, a row takes as many as fit its time, within these bounds. */
#define ROW_SECONDS 5
#define MIN_ROUNDS 6
#define MAX_ROUNDS 300

typedef struct contest {
    const method_options *options;
    wordexp_t words[SIDES];
    solution programs[SIDES];
    solution_result last;
    size_t count;
    pg_perm *cases;
    pg_winner *first_answers; /* of the row's first run */
    pg_winner *answers;
    int first_side; /* whose those are; SIDES before that run */
    row *row;
    progress bar;
} contest;

static pg_status split_command(const char *line, wordexp_t *words, pg_error *error)
{
    wordexp_t split;
    if (wordexp(line, &split, WRDE_NOCMD) == 0) {
        *words = split;
        if (split.we_wordc > 0)
            return PG_OK;
    }
    return PG_FAIL(error, PG_BAD_INPUT,
                   "found '%.200s', expected a program and its arguments, quoted as in a shell; "
                   "put pipes and redirections inside sh -c \"...\"",
                   line);
}

/* What goes wrong in the program becomes the row's status. */
static pg_status run_side(contest *c, int side, const solution *program, pg_error *error)
{
    const bool first = c->first_side == SIDES;
    PG_TRY(solution_run(program, c->cases, c->count, first ? c->first_answers : c->answers,
                        &c->last, error));
    if (c->last.outcome != SOLUTION_ANSWERED) {
        text why = {0};
        describe_failure(&c->last, &why);
        row_fail(c->row, side, text_string(&why));
        text_free(&why);
        return PG_OK;
    }
    if (first) {
        c->first_side = side;
        return PG_OK;
    }
    const size_t at = first_difference(c->first_answers, c->answers, c->count);
    if (at < c->count) {
        pg_error how;
        fail_as_disagreement(side_names[c->first_side], c->first_answers[at], &c->cases[at],
                             side == c->first_side ? "and then it" : side_names[side], &how);
        row_refuse(c->row, ROW_ANSWERS_DIFFER, how.message);
    }
    return PG_OK;
}

static pg_status count_instructions(contest *c, pg_error *error)
{
    uint64_t counts[SIDES] = {0};
    for (int side = OLD; side < SIDES && c->row->status == ROW_MEASURED; side++) {
        solution counted = c->programs[side];
        counted.limits.cpu_seconds *= CALLGRIND_SLOWDOWN;
        callgrind counter;
        pg_status status = callgrind_prepare(counted.argv, NULL, &counter, error);
        counted.argv = counter.argv;
        if (status == PG_OK)
            status = run_side(c, side, &counted, error);
        counts[side] = callgrind_finish(&counter);
        PG_TRY(status);
    }
    row_set_counts(c->row, counts, 1);
    return PG_OK;
}

static bool wants_round(const contest *c, unsigned round, double fraction_of_time)
{
    if (c->row->status != ROW_MEASURED)
        return false;
    if (c->options->rounds)
        return round < c->options->rounds;
    return round < MIN_ROUNDS || (round < MAX_ROUNDS && fraction_of_time < 1);
}

static pg_status time_rounds(contest *c, pg_error *error)
{
    pg_random random = {draw_seed()};
    paired samples = {{0}};
    const double start = clock_now();
    double fraction = 0;
    for (unsigned round = 0; wants_round(c, round, fraction); round++) {
        const int first = random_side(&random);
        double seconds[SIDES] = {0};
        for (int turn = 0; turn < BLOCK_TURNS && c->row->status == ROW_MEASURED; turn++) {
            const int side = block_side(first, turn);
            PG_TRY(run_side(c, side, &c->programs[side], error));
            const process_result *run = &c->last.run;
            seconds[side] +=
                c->options->metric == METRIC_REAL ? run->wall_seconds : run->cpu_seconds;
        }
        if (c->row->status == ROW_MEASURED && seconds[OLD] > 0 && seconds[NEW] > 0)
            paired_add(&samples, seconds[OLD] * SIDES / BLOCK_TURNS,
                       log(seconds[NEW] / seconds[OLD]), c->row);
        fraction = (clock_now() - start) / ROW_SECONDS;
        progress_show(&c->bar, round + 1,
                      c->options->rounds ? (round + 1.0) / c->options->rounds : fraction);
    }
    if (samples.log_ratios.count == 0 && c->row->status == ROW_MEASURED)
        row_refuse(c->row, ROW_INVALID, "the system reported no time; try more --cases");
    return PG_OK;
}

static pg_status measure_size(contest *c, unsigned n, comparison *result, pg_error *error)
{
    const method_options *options = c->options;
    const pg_family *family = options->family ? options->family : pg_family_find(DEFAULT_FAMILY);
    const pg_draw first = {family, n, options->seed.given ? options->seed.value : WORKLOAD_SEED};
    PG_TRY(draw_cases(first, c->cases, c->count, error));
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "run/%s/%u", pg_family_name(family), n);
    c->row = comparison_add(result, name);
    c->first_side = SIDES;
    for (int side = OLD; side < SIDES; side++) /* not timed: this loads their files from disk */
        PG_TRY(run_side(c, side, &c->programs[side], error));
    return options->instructions ? count_instructions(c, error) : time_rounds(c, error);
}

static pg_status measure(contest *c, comparison *result, pg_error *error)
{
    const method_options *options = c->options;
    for (int side = OLD; side < SIDES; side++) {
        PG_TRY(split_command(result->sides[side], &c->words[side], error));
        c->programs[side] =
            (solution){(const char *const *)c->words[side].we_wordv,
                       {options->time_limit > 0 ? options->time_limit : DEFAULT_TIME_LIMIT}};
    }
    c->count = options->cases ? (size_t)options->cases : PG_JUDGE_MAX_CASES;
    c->cases = calloc(c->count, sizeof *c->cases);
    c->first_answers = calloc(c->count, sizeof *c->first_answers);
    c->answers = calloc(c->count, sizeof *c->answers);
    if (!c->cases || !c->first_answers || !c->answers)
        return PG_FAIL_MEMORY(error);

    const size_range sizes =
        options->sizes.min ? options->sizes : (size_range){PG_JUDGE_MAX_N, PG_JUDGE_MAX_N};
    PG_TRY(comparison_reserve(result, PG_MAX_N, error));
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        PG_TRY(measure_size(c, n, result, error));
    text_format(&result->notes, "Each figure is for a whole run of %zu case%s", c->count,
                plural(c->count));
    comparison_note(result, ", with the start-up.");
    return PG_OK;
}

pg_status compare_programs(const method_options *options, comparison *result, pg_error *error)
{
    contest c = {options, .bar = progress_start("rounds")};
    const pg_status status = measure(&c, result, error);
    progress_clear(&c.bar);
    free(c.answers);
    free(c.first_answers);
    free(c.cases);
    solution_result_free(&c.last);
    for (int side = OLD; side < SIDES; side++)
        if (c.words[side].we_wordv)
            wordfree(&c.words[side]);
    return status;
}
