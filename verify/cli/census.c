/*
 * permgame census: the winners of all permutations, counted by retrograde analysis.
 *
 * Each size is solved from the table of the one before. The last is counted a slice at a time and
 * never stored. While a slice is at hand, a subset solver confirms some of its bits.
 */
#include <pthread.h>

#include "game/random.h"
#include "judge/panel.h"
#include "process/process.h"
#include "solvers/retrograde.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/cli/commands.h"
#include "verify/finding/blame.h"
#include "verify/finding/investigate.h"

#define SLICES_PER_JOB 16
#define SAMPLE 256 /* cases a job, which is one in 22,680 of the large sizes */

typedef struct counter {
    session *checker;
    run_result run;
    pg_block slice[PG_SLICE_BLOCKS];
} counter;

typedef struct census {
    const request *asked;
    subject *counting; /* stands for the tables in the report */
    subject_list references;
    const subject *checker;
    report *report;
    pg_spreads spreads;
    pg_retrograde step;
    pg_block *table; /* being written; NULL for the last size */
    counter *counters;

    pthread_mutex_t lock; /* for the report and all that follows */
    double all_cases;
    bool disputed;
    uint64_t disputed_rank; /* the least */
    pg_winner disputed_answer;
} census;

/* In vector lanes, because a popcount instruction cannot be assumed. */
static uint64_t count_bits(const pg_block *blocks, size_t count)
{
    pg_block total = {0};
    for (size_t first = 0; first < count; first += 16) {
        pg_block bytes = {0};
        for (size_t i = first; i < count && i < first + 16; i++) {
            pg_block x = blocks[i] - (blocks[i] >> 1 & 0x5555555555555555);
            x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
            bytes += (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
        }
        bytes = (bytes & 0x00ff00ff00ff00ff) + (bytes >> 8 & 0x00ff00ff00ff00ff);
        bytes += bytes >> 16;
        total += (bytes + (bytes >> 32)) & 0xffff;
    }
    return total[0] + total[1];
}

typedef struct sample {
    size_t count;
    uint64_t ranks[SAMPLE];
    pg_perm cases[SAMPLE];
    pg_winner counted[SAMPLE];
} sample;

/* One case from each of `count` equal stretches of the slice, so that none is drawn twice. */
static pg_status draw_sample(const census *c, uint64_t slice, const pg_block *bits, size_t count,
                             sample *s, pg_error *error)
{
    const uint64_t ranks = pg_factorial(c->step.n) / pg_slice_count(c->step.n);
    count = count < ranks ? count : (size_t)ranks;
    pg_random random = {pg_hash(c->asked->seed.value, slice)};
    for (size_t i = 0; i < count; i++, s->count++) {
        const uint64_t from = ranks * i / count;
        const uint64_t at =
            from + pg_random_below(&random, (unsigned)(ranks * (i + 1) / count - from));
        s->ranks[s->count] = slice * ranks + at;
        s->counted[s->count] = pg_table_loses(bits, at) ? PG_BOB : PG_ALICE;
        PG_TRY(pg_unrank(c->step.n, s->ranks[s->count], &s->cases[s->count], error));
    }
    return PG_OK;
}

static void record(census *c, const size_tally *part, const sample *s, const pg_winner *answers)
{
    const unsigned n = c->step.n;
    tally *t = &c->report->tally;
    pthread_mutex_lock(&c->lock);
    t->seen[0][n] = t->sizes[n].ranked = t->sizes[n].cases += part->cases;
    t->seen[1][n] = t->sizes[n].crossed += s->count;
    t->sizes[n].alice += part->alice;
    for (size_t i = 0; i < s->count; i++) {
        if (answers[i] != s->counted[i] && (!c->disputed || s->ranks[i] < c->disputed_rank)) {
            c->disputed = true;
            c->disputed_rank = s->ranks[i];
            c->disputed_answer = s->counted[i];
        }
    }
    progress_count(tally_cases(t), "cases", (double)tally_cases(t) / c->all_cases);
    pthread_mutex_unlock(&c->lock);
}

static pg_status count_slices(void *user, uint64_t job, unsigned thread, pg_error *error)
{
    census *c = user;
    counter *own = &c->counters[thread];
    const uint64_t slices = pg_slice_count(c->step.n);
    const size_t blocks = (size_t)(pg_table_bytes(c->step.n) / sizeof(pg_block) / slices);
    const uint64_t first = job * SLICES_PER_JOB;
    const uint64_t end = first + SLICES_PER_JOB < slices ? first + SLICES_PER_JOB : slices;

    size_tally part = {.cases = (end - first) * (pg_factorial(c->step.n) / slices)};
    part.alice = part.cases;
    sample s;
    s.count = 0;
    for (uint64_t slice = first; slice < end; slice++) {
        pg_block *bits = c->table ? c->table + slice * PG_SLICE_BLOCKS : own->slice;
        pg_slice_solve(&c->step, slice, bits);
        part.alice -= count_bits(bits, blocks);
        PG_TRY(draw_sample(c, slice, bits, (size_t)(SAMPLE / (end - first)), &s, error));
    }
    pg_winner answers[SAMPLE];
    PG_TRY(session_continue(own->checker, s.cases, s.count, answers, &own->run, error));
    record(c, &part, &s, answers);
    return interrupt_check(error);
}

static pg_status count_sizes(census *c, unsigned largest, pg_error *error)
{
    CLEANUP(free_pointer) void *below = NULL, *above = NULL;
    for (unsigned n = 1; n <= largest && !c->disputed; n++) {
        free(below);
        below = above;
        above = NULL;
        if (n < largest)
            PG_TRY(pg_memory_allocate(pg_table_bytes(n), &above, error));
        c->step = (pg_retrograde){&c->spreads, n, below};
        c->table = above;
        PG_TRY(run_on_threads(c->asked->threads, (pg_slice_count(n) - 1) / SLICES_PER_JOB + 1,
                              count_slices, c, error));
    }
    return PG_OK;
}

static pg_status report_dispute(census *c, pg_error *error)
{
    pg_perm position;
    PG_TRY(pg_unrank(c->step.n, c->disputed_rank, &position, error));
    panel voters = {0};
    panel_open(&voters, NULL, true);
    const pg_winner winner = panel_vote(&voters, &position).winner;
    panel_close(&voters);

    const investigation how = {c->asked, winner != c->disputed_answer ? c->counting : c->checker,
                               .among_solvers = true};
    CLEANUP(finding_free) finding f = {.index = c->disputed_rank};
    blame_for_one(&f, &position, opposite(winner));
    PG_TRY(investigate_as_it_is(&how, &f, error));
    report_take_finding(c->report, &f);
    return PG_OK;
}

/* Measures the memory that one thread's checker needs, by having it solve one case. */
static pg_status measure_checker(const census *c, unsigned n, uint64_t *bytes, pg_error *error)
{
    run_result run = {0};
    pg_perm position;
    pg_winner winner;
    PG_TRY(pg_unrank(n, 0, &position, error));
    CLEANUP(session_close_pointer) session *s = session_open(c->checker, NULL);
    PG_TRY(session_run(s, &position, 1, &winner, &run, error));
    *bytes = session_memory(s);
    return PG_OK;
}

static pg_status prepare(census *c, unsigned largest, pg_error *error)
{
    PG_TRY(subject_open_solver("table", NULL, &c->counting, error));
    references_open(&c->references);
    const wanted_subject wanted = {largest, SAMPLE, c->counting};
    c->checker = c->references.items[cheapest_subject(&c->references, &wanted)];
    uint64_t each_thread;
    PG_TRY(measure_checker(c, largest, &each_thread, error));
    const uint64_t needed = pg_table_bytes(largest - 1) +
                            (largest > 1 ? pg_table_bytes(largest - 2) : 0) +
                            c->asked->threads * (sizeof(counter) + each_thread);
    if (pg_memory_require(needed, pg_memory_available(), error) != PG_OK) {
        pg_error_prefix(error, "a census up to n = %u ", largest);
        return PG_NO_MEMORY;
    }
    say_progress("a census up to n = %u needs %s of memory", largest,
                 pg_format_bytes(needed).chars);
    for (unsigned n = 1; n <= largest; n++)
        c->all_cases += (double)pg_factorial(n);
    pg_spreads_prepare(&c->spreads);
    c->counters = allocate(c->asked->threads, sizeof *c->counters);
    for (unsigned i = 0; i < c->asked->threads; i++)
        c->counters[i].checker = session_open(c->checker, NULL);
    report_add_subject(c->report, c->counting);
    report_add_subject(c->report, c->checker);
    return PG_OK;
}

static void census_free(census *c)
{
    for (unsigned i = 0; c->counters && i < c->asked->threads; i++)
        session_close(c->counters[i].checker);
    free(c->counters);
    subject_close(c->counting);
    subject_list_close(&c->references);
    free(c);
}
DEFINE_CLEANUP(census_free, census)

/* Counts every size up to `largest`. The report and the status are as for verify_lead(). */
static pg_status census_run(const request *asked, unsigned largest, report *r, pg_error *error)
{
    CLEANUP(census_free_pointer) census *c = allocate(1, sizeof *c);
    c->asked = asked;
    c->report = r;
    pthread_mutex_init(&c->lock, NULL);
    report_start(r, asked);
    PG_TRY(prepare(c, largest, error));
    interrupt_catch();
    const double started_at = clock_now();
    const pg_status status = count_sizes(c, largest, error);
    r->complete = status == PG_OK && !c->disputed;
    r->seconds = clock_now() - started_at;
    return c->disputed ? report_dispute(c, error) : status;
}

/* ---- The command ----------------------------------------------------------------------------- */

typedef struct settings {
    request asked;
    uint64_t largest;
} settings;

static pg_status parse_largest(const char *word, void *target, pg_error *error)
{
    return parse_number(word, 1, PG_MAX_RANK_N, target, error);
}

static int run_census(void *user, const command_line *line)
{
    (void)line;
    const settings *chosen = user;
    if (chosen->largest == 0) {
        say("expected the largest size, as in: permgame census --n 12");
        return EXIT_USAGE;
    }
    CLEANUP(report_free) report r = {0};
    pg_error error = {PG_OK};
    if (request_check_outputs(&chosen->asked, NULL, &error) == PG_OK)
        error.status = census_run(&chosen->asked, (unsigned)chosen->largest, &r, &error);
    return report_finish(&r, &chosen->asked, &error);
}

int census_command(const char *const *argv)
{
    settings chosen = {request_defaults("census")};
    const option options[] = {
        {"n", "N", parse_largest, &chosen.largest,
         "the largest size, at most 20; 14 needs 0.8 GiB of memory and 15 needs 11.6 GiB"},
        threads_option(&chosen.asked.threads),
        {0},
    };
    const option_group reports = report_options(&chosen.asked);
    const command_syntax syntax = {
        "census --n N [OPTION...]",
        "Counts Alice's and Bob's wins over every permutation of each size up to N, while\n"
        "a solver of another kind confirms a sample of them.\n",
        {options, reports.rows, detail_options},
        .examples = {"census --n 12"},
    };
    return command_run(&syntax, argv, run_census, &chosen);
}
