/*
 * A block is one run of each side, in random order, on cases that no earlier block of its row had.
 * The cost of a run is its time or its count of instructions. The rows take turns, and a row stops
 * once its result is clear.
 */
#include "compare/sampling.h"

#include <math.h>

#include "support/clock.h"
#include "support/progress.h"

/* options->seconds is for rows of this total weight. A secondary row weighs 1. */
#define USUAL_WEIGHT 20
#define PRIMARY_WEIGHT 6
#define QUICK_START_UP_SECONDS 0.02 /* a slower one stretches the time, for no file avoids it */
#define DOUBT_FACTOR 4 /* rows that have no verdict yet may take this many times as long */
#define FEW_CASES \
    8 /* in a file of the first row: so slow a solution needs more time for a verdict */

/*
 * While there is time, no row is the same before it has had the chance to meet a case that is one
 * in fifty, and no primary row before the comparison could meet a run that is one in twenty.
 */
#define FEWEST_BLOCKS 6
#define FEWEST_CASES 200
#define RARE_RUN_BLOCKS 60
#define OBVIOUS_PERCENT 100 /* a row that is surely slower than this need not see more */
#define LOOKS 4             /* what looking at an interval again and again costs: see row.looks */

#define LEAST_SOLVING 0.2 /* of a run's time: a smaller share is lost in the start-up's noise */
#define SAME_COUNT 1e-3   /* two counts that differ by less than this share are the same count */
#define BRIEF_WAIT_SECONDS 0.05
#define SLOW_RUN_FACTOR 3

/* ---- Runs and rows ------------------------------------------------------------------------ */

pg_status take_verdict(runs *r, int side, row *one, pg_error *error)
{
    const verdict found = r->last.run.verdict;
    if (found == VERDICT_INCOMPLETE)
        row_refuse_side(one, side, ROW_INVALID, text_string(&r->last.run.detail));
    if (found == VERDICT_INCOMPLETE || found == VERDICT_PASS)
        return PG_OK;
    PG_TRY(judge_explain(r->judges[side], &r->last, r->rules->sides[side], error));
    /* A commit that mends a wrong answer must not fail the gate for that. */
    const bool mended = side == OLD && r->options->commits[OLD];
    CLEANUP(text_free) text detail = {0};
    text_format(&detail, "%s%s", mended ? "the old side is wrong, so its time is no measure: " : "",
                error->message);
    if (found == VERDICT_WRONG_ANSWER)
        row_refuse(one, mended ? ROW_NO_BASE : ROW_ANSWERS_DIFFER, detail.bytes);
    else
        row_fail(one, side, error->message);
    return PG_OK;
}

double last_seconds(const runs *r, bool calls_alone)
{
    const process_result *run = &r->last.run.process;
    const run_times times =
        calls_alone ? r->last.run.solving
                    : (run_times){run->cpu_seconds, run->wall_seconds, run->waited_seconds};
    if (r->options->metric == METRIC_REAL)
        return times.wall_seconds;
    return times.cpu_seconds + (r->options->metric == METRIC_CPU ? 0 : times.waited_seconds);
}

/* The row that shows the start-up is of whole runs, also for plug-ins. */
static bool is_of_calls_alone(const runs *r, const row_state *s)
{
    return r->plugins && !(s->row && s->kind.source == INPUT_START_UP);
}

double weight_of(const row_state *s)
{
    return s->kind.primary ? PRIMARY_WEIGHT : 1;
}

double share_of(const runs *r, const row_state *s)
{
    return r->options->seconds * weight_of(s) / USUAL_WEIGHT;
}

bool has_broken_row(const runs *r)
{
    for (const row_state *s = r->all; s < r->all + r->count; s++)
        if (s->row && row_is_broken(s->row))
            return true;
    return false;
}

static pg_status draw(runs *r, row_state *s, pg_error *error)
{
    const input_part part = {r->options->seed, s->drawn, s->cases};
    s->drawn += s->cases;
    return input_draw(&s->kind, part, &r->input, error);
}

/* ---- One block ---------------------------------------------------------------------------- */

bool is_lengthened(const runs *r, const row_state *s)
{
    return s->cases > PG_JUDGE_MAX_CASES && !s->kind.file && !r->options->cases && !r->plugins;
}

void restart_row(runs *r, row_state *s, size_t cases)
{
    *s = (row_state){s->kind, s->row, cases, s->drawn, {s->costs.items}};
    r->memory[s - r->all] = (paired){.confirming = r->memory[s - r->all].confirming};
}

static pg_status count_side(runs *r, const row_state *s, int side, row *one, double *cost,
                            pg_error *error)
{
    instruction_count count;
    const callgrind counter = {.left_out = is_of_calls_alone(r, s) ? "permgame_untimed*" : NULL};
    PG_TRY(callgrind_run(counter, r->judges[side], &r->input, &r->last, &count, error));
    PG_TRY(take_verdict(r, side, one, error));
    if (r->last.run.verdict == VERDICT_PASS)
        row_check_count(one, count);
    *cost = (double)count.instructions;
    return PG_OK;
}

/*
 * Now and then any program waits for a lock in the kernel, whose holder is kept off a core. So a
 * run with a brief wait is repeated, unless that side's last run waited too.
 */
static pg_status run_timed(runs *r, int side, pg_error *error)
{
    const process_result *run = &r->last.run.process;
    PG_TRY(judge_batch(r->judges[side], r->input.cases, r->input.count, &r->last, error));
    if (r->last.run.verdict == VERDICT_PASS && !r->waited[side] && run->waited_seconds > 0 &&
        run->waited_seconds < BRIEF_WAIT_SECONDS)
        PG_TRY(judge_batch(r->judges[side], r->input.cases, r->input.count, &r->last, error));
    r->waited[side] = run->waited_seconds > 0;
    return PG_OK;
}

/* A solution need not cope with a longer file than the judge's, nor even end on one. */
static pg_status time_side(runs *r, row_state *s, int side, row *one, double *cost, pg_error *error)
{
    const bool excused = is_lengthened(r, s);
    session *runner = judge_session(r->judges[side]);
    session_set_time_limit(runner, excused ? 1 + 20 * r->start_up_seconds[side] : 0);
    PG_TRY(run_timed(r, side, error));
    session_set_time_limit(runner, 0);
    *cost = last_seconds(r, is_of_calls_alone(r, s));
    if (excused && r->last.run.verdict != VERDICT_PASS) {
        r->judge_files_only = true;
        restart_row(r, s, PG_JUDGE_MAX_CASES);
        return PG_OK;
    }
    if (s->row && s->row->status == ROW_MEASURED)
        paired_add_memory(&r->memory[s - r->all], side, r->last.run.process.peak_memory, s->row);
    return take_verdict(r, side, one, error);
}

/* Runs a block on r->input. A failure becomes the status of `one`. */
static pg_status run_block(runs *r, row_state *s, row *one, pg_error *error)
{
    const double start = clock_now();
    const int first = random_side(&r->random);
    double costs[SIDES];
    for (int turn = 0; turn < SIDES; turn++) {
        const int side = first ^ turn;
        PG_TRY(r->options->instructions ? count_side(r, s, side, one, &costs[side], error)
                                        : time_side(r, s, side, one, &costs[side], error));
        if (r->last.run.verdict != VERDICT_PASS && one->status == ROW_MEASURED)
            return PG_OK; /* the row was restarted */
    }
    if (one->status == ROW_MEASURED)
        pair_list_add(&s->costs, (cost_pair){costs[OLD], costs[NEW]});
    s->seconds += clock_now() - start;
    return PG_OK;
}

/* ---- What a row's blocks say -------------------------------------------------------------- */

static double threshold_of(const runs *r, const row_state *s)
{
    return fmax(r->rules->threshold, s->row->least_threshold);
}

static bool subtracts_start_up(const runs *r, const row_state *s)
{
    return r->start_up && s->kind.source != INPUT_START_UP;
}

static void estimate_row(runs *r, row_state *s)
{
    ratio_request asked = {&s->costs,
                           .least_share = r->options->instructions ? 0.01 : LEAST_SOLVING};
    if (subtracts_start_up(r, s)) {
        asked.overhead = &r->start_up->costs;
        asked.shared_overhead = !r->start_up->row; /* no other row would show a change in it */
    }
    const mean_ratio found = estimate_ratio(&asked);
    const double scale = asked.overhead ? PG_JUDGE_MAX_CASES / (double)s->cases : 1;
    row *one = s->row;
    s->hidden = found.keeps_overhead;
    one->values[OLD] = scale * found.means.before;
    one->values[NEW] = scale * found.means.after;
    one->log_ratio = s->exact ? (estimate){found.log_ratio.value} : found.log_ratio;
    one->samples = s->exact ? 1 : s->costs.count;
    one->cases = s->cases;
    if (!(found.means.before > 0 && found.means.after > 0))
        row_refuse(one, ROW_INVALID, "the system reported no time; try more --cases");
}

static bool has_seen_enough(const runs *r, const row_state *s)
{
    if (r->options->instructions)
        return true;
    size_t blocks = 0;
    for (const row_state *one = r->all; one < r->all + r->count; one++)
        blocks += one->kind.source == INPUT_START_UP ? 0 : one->costs.count;
    if (!s->kind.primary)
        return s->kind.file || s->costs.count * s->cases >= FEWEST_CASES;
    return blocks >= RARE_RUN_BLOCKS &&
           (s->costs.count >= RARE_RUN_BLOCKS || s->seconds > share_of(r, s));
}

/* A start-up that is much of a run must not make that run slower by more than --threshold. */
static void tighten_start_up(const runs *r)
{
    const row_state *first = r->all;
    const double start_up = pair_list_means(&r->start_up->costs).before;
    const double solving = (pair_list_means(&first->costs).before - start_up) * PG_JUDGE_MAX_CASES /
                           (double)first->cases;
    if (first->costs.count > 0)
        r->start_up->row->least_threshold = fmin(
            SECONDARY_THRESHOLD, ceil(r->rules->threshold * (1 + fmax(0, solving) / start_up)));
}

/* To stop early takes more than a verdict does: the interval must be well clear of the other one.
 */
static void look_at(runs *r, row_state *s)
{
    estimate_row(r, s);
    if (s == r->start_up)
        tighten_start_up(r);
    row seen = *s->row;
    row_judge(&seen, r->rules, r->count - (r->start_up && !r->start_up->row));
    const double threshold = threshold_of(r, s);
    const bool slower = seen.change > threshold && seen.low > threshold / 2;
    const bool no_slower = seen.high < threshold && seen.status != ROW_NOISY;
    s->status = seen.status;
    s->suspect = seen.status >= ROW_NOISY || seen.change > threshold / 2;
    s->clear = s->exact || (s->costs.count >= FEWEST_BLOCKS && (slower || no_slower) &&
                            (has_seen_enough(r, s) || seen.low > OBVIOUS_PERCENT));
}

/* Where files that the judge could send leave the solving in doubt, longer ones bring it out. */
static void lengthen_if_needed(runs *r, row_state *s)
{
    if (!subtracts_start_up(r, s) || r->judge_files_only || r->options->instructions ||
        r->options->cases || s->kind.file || s->cases >= LONGEST_FILE)
        return;
    const cost_pair start_ups = pair_list_means(&r->start_up->costs);
    const double start_up = fmax(start_ups.before, start_ups.after);
    const double solving = s->row->values[OLD] * (double)s->cases / PG_JUDGE_MAX_CASES;
    const bool unsure =
        s->clear ? s->hidden && s->status == ROW_SAME : s->hidden || s->seconds > share_of(r, s);
    if (!unsure || solving > start_up || row_status_is_regression(s->status))
        return;
    const double factor = s->hidden ? 16 : 3 * start_up / solving;
    const double cases = fmin(factor * (double)s->cases, LONGEST_FILE);
    restart_row(r, s,
                (size_t)(s->cases < PG_JUDGE_MAX_CASES ? fmin(cases, PG_JUDGE_MAX_CASES) : cases));
}

static bool is_same_count(double a, double b)
{
    return fabs(a - b) <= SAME_COUNT * a;
}

/* Counts the same cases again where it matters. If that gives the same counts, they are exact. */
static pg_status check_counts(runs *r, row_state *s, pg_error *error)
{
    s->exact = true;
    estimate_row(r, s);
    const bool matters = s == r->all || 100 * expm1(s->row->log_ratio.value) > threshold_of(r, s);
    if (!matters)
        return PG_OK;
    PG_TRY(run_block(r, s, s->row, error));
    const cost_pair first = s->costs.items[0], again = s->costs.items[s->costs.count - 1];
    s->exact = is_same_count(first.before, again.before) && is_same_count(first.after, again.after);
    s->costs.count = 1;
    r->counts_vary = !s->exact;
    return PG_OK;
}

/* The start-up keeps up with every row that it is subtracted from. */
static pg_status take_turn(runs *r, row_state *s, pg_error *error)
{
    if (subtracts_start_up(r, s) && r->start_up->costs.count <= s->costs.count) {
        PG_TRY(draw(r, r->start_up, error));
        PG_TRY(run_block(r, r->start_up, s->row, error));
    }
    if (s->row->status != ROW_MEASURED)
        return PG_OK;
    PG_TRY(draw(r, s, error));
    PG_TRY(run_block(r, s, s->row, error));
    if (s->row->status == ROW_MEASURED && r->options->instructions && !r->counts_vary)
        PG_TRY(check_counts(r, s, error));
    if (s->row->status != ROW_MEASURED || s->costs.count == 0)
        return PG_OK;
    if (s->exact || (s->costs.count >= FEWEST_BLOCKS && !r->options->rounds)) {
        look_at(r, s);
        lengthen_if_needed(r, s);
    }
    return PG_OK;
}

/* ---- Taking turns ------------------------------------------------------------------------- */

static bool has_clear_regression(const runs *r)
{
    for (const row_state *s = r->all; s < r->all + r->count; s++)
        if (s->clear && row_status_is_regression(s->status))
            return true;
    return false;
}

static bool wants_block(const runs *r, const row_state *s, double elapsed)
{
    if (!s->row || s->row->status != ROW_MEASURED || s->exact)
        return false;
    if (r->options->rounds)
        return s->costs.count < r->options->rounds;
    const bool decided = has_clear_regression(r);
    const bool overtime = elapsed > r->most_seconds;
    if (s->status == ROW_MEASURED) /* it has not had its fewest blocks, and a look */
        return !(overtime && decided);
    if (s->clear || overtime)
        return false;
    if (elapsed < 2 * r->usual_seconds)
        return elapsed < r->usual_seconds || s->suspect;
    return s->status >= ROW_NOISY && !decided;
}

/* The row that has had least of its share. */
static row_state *next_turn(runs *r, double elapsed)
{
    row_state *next = NULL;
    for (row_state *s = r->all; s < r->all + r->count; s++)
        if (wants_block(r, s, elapsed) &&
            (!next || s->seconds / weight_of(s) < next->seconds / weight_of(next)))
            next = s;
    return next;
}

/* A mean does not tell that a few runs made it. */
static void note_slow_runs(const row_state *s)
{
    size_t slow = 0;
    for (const cost_pair *one = s->costs.items; one < s->costs.items + s->costs.count; one++)
        slow += one->after > SLOW_RUN_FACTOR * one->before;
    if (slow > 1 && 4 * slow < s->costs.count && s->status >= ROW_NOISY)
        text_format(&s->row->detail, "%sin %zu of %zu runs the new side took over %d times as long",
                    s->row->detail.size > 0 ? "; " : "", slow, s->costs.count, SLOW_RUN_FACTOR);
}

/* A sampler's `run`. Its second call is to confirm regressions, and gets as much time again. */
static pg_status sample_rows(void *user, pg_error *error)
{
    runs *r = user;
    for (row_state *s = r->all; s < r->all + r->count && r->confirming; s++) {
        s->clear = false;
        if (s->row && s->row->status == ROW_MEASURED)
            restart_row(r, s, s->cases);
    }
    if (r->confirming)
        r->started = clock_now();
    uint64_t blocks = 0;
    for (row_state *s; !has_broken_row(r) && (s = next_turn(r, clock_now() - r->started));) {
        PG_TRY(take_turn(r, s, error));
        progress_count(++blocks, "rounds", (clock_now() - r->started) / r->usual_seconds);
    }
    for (row_state *s = r->all; s < r->all + r->count; s++) {
        if (!s->row || s->row->status != ROW_MEASURED)
            continue;
        if (r->options->rounds ? s->costs.count < 2 : s->status == ROW_MEASURED)
            s->row->status = ROW_NOISY; /* it was cut short, for a finding in another row */
        else if (r->options->rounds)    /* any other row stands as it was when it stopped */
            look_at(r, s);
        note_slow_runs(s);
    }
    r->confirming = true;
    return PG_OK;
}

pg_status sample_and_judge(runs *r, comparison *result, pg_error *error)
{
    double weight = 0;
    for (row_state *s = r->all; s < r->all + r->count && s->row; s++) {
        weight += weight_of(s);
        s->row->quantity = r->options->instructions ? QUANTITY_INSTRUCTIONS : QUANTITY_SECONDS;
        s->row->looks = r->options->rounds ? 1 : LOOKS;
    }
    const double start_up = fmin(r->start_up_seconds[OLD], r->start_up_seconds[NEW]);
    const double slowness = r->options->instructions
                                ? COUNTING_FACTOR
                                : fmin(start_up / QUICK_START_UP_SECONDS, COUNTING_FACTOR);
    const double seconds = r->options->seconds * fmax(1, weight / USUAL_WEIGHT);
    const bool slow = slowness > 1 || (!r->options->cases && r->all->cases <= FEW_CASES);
    r->usual_seconds = seconds * fmax(1, slowness);
    r->most_seconds = seconds * DOUBT_FACTOR * (slow ? COUNTING_FACTOR : 1);
    r->confirming = false;
    const sampler source = {sample_rows, r, r->memory, .confirms = r->options->confirm};
    return paired_measure(&source, result, error);
}
