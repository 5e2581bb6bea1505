/*
 * Only whole runs can be timed, and one slow case among many is a loss of a few percent. So a round
 * times several files, and halves the one with the highest ratio of new time to old, again and
 * again. Each half is filled up with copies of its own cases, so the loss doubles at each step
 * while start-up and noise stay as they are. The files of a round are drawn from a family, or are
 * variations of an earlier round's result.
 *
 * These ratios only guide the search. The verdict comes from fresh paired timing of the best file.
 */
#include "compare/search.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#include "game/perm.h"
#include "process/words.h"
#include "subject/folder.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/mutations.h"
#include "support/progress.h"
#include "timing/shape.h"

#define FINDING_RATIO (1 + SEARCH_THRESHOLD / 100.0)
#define CLEAR_GAIN 1.1 /* a smaller factor between two ratios may well be noise */

#define FILES_IN_ROUND 10
#define VARIATIONS_IN_FILE 8 /* they differ much in their ratios, so more would hide the best */
#define MOST_TIMINGS 3
#define PATIENCE 2 /* rounds of variations without a clear gain, after which a climb ends */
#define FINAL_PATIENCE 6
#define PARTNERS 16

/* The old side should solve a file for this long, or for so many start-ups if that is longer. */
#define SOLVING_SECONDS 0.008
#define SOLVING_START_UPS 4
#define NEW_SIDE_FACTOR 20 /* the new side may take this many times as long */
#define MOST_GROWTH 8      /* of the number of cases, from one file to the next */

#define FIRST_PROBED_N 8
#define SLOW_CASE_SECONDS 0.5 /* sizes beyond the first that takes this long are left out */

typedef struct candidate {
    pg_perm cases[PG_JUDGE_MAX_CASES];
    size_t distinct;   /* so many of those are set, */
    size_t count;      /* and the file repeats them in turn until it has this many */
    size_t next_count; /* what would have given runs of the wanted length */
    size_t timings;
    double ratios[MOST_TIMINGS]; /* in rising order */
} candidate;

typedef struct loss_search {
    const method_options *options;
    runs *runs;
    row *row;
    pg_random random;
    double started_at;
    double start_up[SIDES];
    unsigned max_n;
    size_t usual_count; /* for uniform cases of that size */
    uint64_t files;
    pg_perm last[PG_JUDGE_MAX_CASES]; /* the file that was run last */
    case_list input;                  /* points to that */
    pg_perm partners[PARTNERS];       /* results of earlier rounds, to recombine with */
    candidate best;
} loss_search;

/* ---- Timing ------------------------------------------------------------------------------- */

static double share_of_time(const loss_search *s)
{
    return (clock_now() - s->started_at) / s->options->search_seconds;
}

static bool has_failed(const loss_search *s)
{
    return s->row->status != ROW_MEASURED;
}

static bool is_over(const loss_search *s)
{
    return has_failed(s) || share_of_time(s) >= 1;
}

/* The median, or of two the lower. */
static double ratio_of(const candidate *c)
{
    return c->timings > 0 ? c->ratios[(c->timings - 1) / 2] : 0;
}

static void load(loss_search *s, const candidate *c)
{
    for (size_t i = 0; i < c->count; i++)
        s->last[i] = c->cases[i % c->distinct];
    s->input = (case_list){s->last, c->count};
}

static size_t fitting_count(const loss_search *s, size_t count, const double seconds[SIDES])
{
    const double wanted = fmax(SOLVING_SECONDS, SOLVING_START_UPS * s->start_up[OLD]);
    const double solving =
        fmax(seconds[OLD] - s->start_up[OLD], (seconds[NEW] - s->start_up[NEW]) / NEW_SIDE_FACTOR);
    return (size_t)fmin(ceil((double)count * wanted / fmax(solving, wanted / MOST_GROWTH)),
                        PG_JUDGE_MAX_CASES);
}

static pg_status time_once(loss_search *s, candidate *c, double seconds[SIDES], pg_error *error)
{
    load(s, c);
    PG_TRY(runs_time_once(s->runs, &s->input, s->row, seconds, error));
    s->files += c->timings == 0;
    progress_count(s->files, "files", fmin(share_of_time(s), 1));
    const double ratio = seconds[OLD] > 0 ? seconds[NEW] / seconds[OLD] : 1;
    size_t place = c->timings++;
    for (; place > 0 && c->ratios[place - 1] > ratio; place--)
        c->ratios[place] = c->ratios[place - 1];
    c->ratios[place] = ratio;
    c->next_count = fitting_count(s, c->count, seconds);
    return PG_OK;
}

/* Moves the best to the front. Whichever leads is timed again, so one lucky run cannot win. */
static pg_status pick_best(loss_search *s, candidate *among, size_t count, size_t timings,
                           pg_error *error)
{
    for (;;) {
        candidate *leader = among;
        for (candidate *c = among; c < among + count; c++)
            leader = ratio_of(c) > ratio_of(leader) ? c : leader;
        if (leader->timings == 0 || leader->timings >= timings || has_failed(s)) {
            among[0] = *leader;
            return PG_OK;
        }
        PG_TRY(time_once(s, leader, (double[SIDES]){0}, error));
    }
}

static pg_status keep_better(loss_search *s, candidate *kept, const candidate *other,
                             pg_error *error)
{
    candidate both[] = {*kept, *other};
    PG_TRY(pick_best(s, both, PG_COUNT(both), MOST_TIMINGS, error));
    *kept = both[0];
    return PG_OK;
}

/* ---- Making cases ------------------------------------------------------------------------- */

static unsigned below(loss_search *s, size_t bound)
{
    return pg_random_below(&s->random, (unsigned)bound);
}

/* Keeps a stretch of the case, and puts its other entries in the order that the partner has. */
static void recombine(loss_search *s, pg_perm *perm, const pg_perm *partner)
{
    const unsigned from = below(s, perm->n), to = from + 1 + below(s, perm->n - from);
    unsigned place = 0;
    for (unsigned i = 0; i < perm->n; i++) {
        if (memchr(perm->entries + from, partner->entries[i], to - from))
            continue;
        place = place == from ? to : place;
        perm->entries[place++] = partner->entries[i];
    }
}

/* Half of them are swaps, which keep most of what made the parent slow. */
static pg_perm vary(loss_search *s, const candidate *parent)
{
    pg_perm perm = parent->cases[below(s, parent->distinct)];
    const case_edit edit = {&perm, PG_JUDGE_MIN_N, s->max_n, &s->random};
    do {
        const pg_perm *partner = &s->partners[below(s, PARTNERS)];
        if (below(s, 2))
            case_swap_entries(&edit);
        else if (below(s, 4) == 0 && partner->n == perm.n)
            recombine(s, &perm, partner);
        else
            case_mutations[below(s, CASE_MUTATIONS)](&edit);
    } while (below(s, 4) == 0 || !cases_are_legal(&perm, 1));
    return perm;
}

static void vary_file(loss_search *s, const candidate *parent, size_t count, candidate *c)
{
    *c = (candidate){.count = count};
    while (c->distinct < count && c->distinct < VARIATIONS_IN_FILE)
        c->cases[c->distinct++] = vary(s, parent);
}

static pg_status draw_file(loss_search *s, pg_draw draw, size_t count, candidate *c,
                           pg_error *error)
{
    *c = (candidate){.distinct = count, .count = count};
    draw.seed = pg_random_next(&s->random);
    return draw_cases(draw, c->cases, count, error);
}

/* ---- Rounds ------------------------------------------------------------------------------- */

/* The best of all steps is kept: where a side caches answers, one case alone is not the worst. */
static pg_status halve(loss_search *s, candidate *best, pg_error *error)
{
    candidate halves[2] = {*best};
    while (halves[0].distinct > 1 && !is_over(s)) {
        const candidate whole = halves[0];
        for (size_t i = 0; i < 2 && !is_over(s); i++) {
            const size_t from = i * (whole.distinct / 2), size = (whole.distinct + i) / 2;
            halves[i] = (candidate){.distinct = size,
                                    .count = whole.next_count > size ? whole.next_count : size};
            memcpy(halves[i].cases, whole.cases + from, size * sizeof(pg_perm));
            PG_TRY(time_once(s, &halves[i], (double[SIDES]){0}, error));
        }
        PG_TRY(pick_best(s, halves, 2, 2, error));
        if (ratio_of(halves) * sqrt(CLEAR_GAIN) >= ratio_of(best))
            *best = halves[0];
    }
    return PG_OK;
}

/* Its files are variations of `parent`, or if that is NULL are drawn. */
static pg_status run_round(loss_search *s, const candidate *parent, pg_draw draw, candidate *found,
                           pg_error *error)
{
    CLEANUP(free_pointer) candidate *files = allocate(FILES_IN_ROUND, sizeof *files);
    size_t count = parent ? parent->next_count : s->usual_count;
    for (candidate *c = files; c < files + FILES_IN_ROUND && !is_over(s); c++) {
        if (parent)
            vary_file(s, parent, count, c);
        else
            PG_TRY(draw_file(s, draw, count, c, error));
        PG_TRY(time_once(s, c, (double[SIDES]){0}, error));
        count = c->next_count;
    }
    if (!parent && !draw.family)
        s->usual_count = count;
    PG_TRY(pick_best(s, files, FILES_IN_ROUND, 2, error));
    *found = files[0];
    return halve(s, found, error);
}

static pg_status climb(loss_search *s, candidate *c, unsigned patience, pg_error *error)
{
    double to_beat = CLEAR_GAIN * ratio_of(c);
    for (unsigned idle = 0; idle < patience && !is_over(s);) {
        candidate varied;
        PG_TRY(run_round(s, c, (pg_draw){0}, &varied, error));
        PG_TRY(keep_better(s, c, &varied, error));
        idle = ratio_of(c) > to_beat ? 0 : idle + 1;
        to_beat = idle == 0 ? CLEAR_GAIN * ratio_of(c) : to_beat;
    }
    return PG_OK;
}

/* Every other round is of uniform cases of the largest size. The rest take the families in turn. */
static pg_status explore(loss_search *s, size_t round, pg_error *error)
{
    pg_draw draw = {.n = s->max_n};
    if (round % 2 == 1) {
        draw.family = pg_family_at((1 + round / 2) % pg_family_count());
        draw.n -= below(s, 3) == 0 ? below(s, s->max_n - PG_JUDGE_MIN_N + 1) : 0;
        draw.family = draw.n < pg_family_min_n(draw.family) ? pg_family_at(0) : draw.family;
    }
    candidate found;
    PG_TRY(run_round(s, NULL, draw, &found, error));
    s->partners[round % PARTNERS] = found.cases[0];
    PG_TRY(pick_best(s, &found, 1, MOST_TIMINGS, error));
    if (ratio_of(&found) > CLEAR_GAIN && ratio_of(&found) < FINDING_RATIO)
        PG_TRY(climb(s, &found, PATIENCE, error));
    PG_TRY(keep_better(s, &s->best, &found, error));
    return round % 4 == 3 && ratio_of(&s->best) > CLEAR_GAIN ? climb(s, &s->best, 1, error) : PG_OK;
}

/* ---- The whole ---------------------------------------------------------------------------- */

/* Finds the start-up, and the largest size that the sides solve quickly enough. */
static pg_status probe(loss_search *s, pg_error *error)
{
    const unsigned asked = s->options->sizes.max ? s->options->sizes.max : s->max_n;
    const unsigned largest = (unsigned)fmax(PG_JUDGE_MIN_N, fmin(asked, PG_JUDGE_MAX_N));
    s->max_n = PG_JUDGE_MIN_N;
    PG_TRY(draw_file(s, (pg_draw){.n = s->max_n}, 1, &s->best, error));
    PG_TRY(time_once(s, &s->best, s->start_up, error));
    double seconds[SIDES] = {0};
    while (s->max_n < largest && !has_failed(s) &&
           seconds[OLD] - s->start_up[OLD] < SLOW_CASE_SECONDS) {
        s->max_n = (unsigned)fmin(fmax(s->max_n + 1, FIRST_PROBED_N), largest);
        PG_TRY(draw_file(s, (pg_draw){.n = s->max_n}, 1, &s->best, error));
        PG_TRY(time_once(s, &s->best, seconds, error));
        for (int side = OLD; side < SIDES; side++)
            s->start_up[side] = fmin(s->start_up[side], seconds[side]);
    }
    s->usual_count = s->best.next_count;
    return PG_OK;
}

/* Whether more searching could not change the result: it is a regression, or a side has failed. */
static bool is_decided(const row *one)
{
    return one->status == ROW_ALLOWED || one->status > ROW_UNCONFIRMED;
}

/* Leaves the row judged, and its file in s->input. */
static pg_status search(loss_search *s, pg_error *error)
{
    PG_TRY(probe(s, error));
    const row unmeasured = *s->row;
    for (size_t round = 0;; round++) {
        PG_TRY(explore(s, round, error));
        if (ratio_of(&s->best) < FINDING_RATIO && !is_over(s))
            continue;
        PG_TRY(climb(s, &s->best, FINAL_PATIENCE, error));
        if (has_failed(s))
            return PG_OK;
        load(s, &s->best);
        PG_TRY(runs_time_file(s->runs, &s->input, s->row, error));
        if (is_decided(s->row) || share_of_time(s) >= 1)
            return PG_OK;
        /* It was not confirmed, so the search goes on with the better figure. */
        s->best.timings = MOST_TIMINGS;
        for (size_t i = 0; i < MOST_TIMINGS; i++)
            s->best.ratios[i] = 1 + s->row->change / 100;
        text_free(&s->row->detail);
        *s->row = unmeasured;
    }
}

/* The name comes from the content, and is passed over if another file has it. */
static pg_status save(const case_list *input, text *path, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    text_add_cases(&content, input->cases, input->count);
    PG_TRY(directory_create(DEFAULT_OUT, error));
    for (uint64_t hash = pg_hash_bytes(0, content.bytes, content.size) >> 24;; hash++) {
        text_clear(path);
        text_format(path, DEFAULT_OUT "/compare-%010" PRIx64 ".in", hash);
        struct stat about;
        if (lstat(path->bytes, &about) != 0)
            return file_replace(path->bytes, &content, error);
        CLEANUP(text_free) text there = {0};
        if (S_ISREG(about.st_mode) && file_read(path->bytes, content.size, &there, NULL) == PG_OK &&
            strcmp(text_string(&there), content.bytes) == 0)
            return PG_OK;
    }
}

static void report(const loss_search *s, comparison *result)
{
    row *one = s->row;
    if (isfinite(one->change))
        text_format(&one->detail,
                    "%sthe worst of %" PRIu64 " files with n up to %u, timed in files of %zu "
                    "case%s; only twice as slow or more is a finding",
                    one->detail.size > 0 ? "; " : "", s->files, s->max_n, s->input.count,
                    plural(s->input.count));
    pg_error unsaved;
    if (save(&s->input, &one->file, &unsaved) != PG_OK) {
        text_clear(&one->file);
        comparison_note(result, "The file of %s was not saved: %s", one->name.bytes,
                        unsaved.message);
        return;
    }
    CLEANUP(text_free) text words = {0};
    WORDS_ADD(&words, "compare", "--input", one->file.bytes);
    add_replay_command(&words, &s->options->settings, &s->options->side_words, &one->replay);
}

pg_status search_worst_file(subject *const sides[SIDES], const method_options *options,
                            comparison *result, pg_error *error)
{
    const row *first = result->rows; /* after a side has failed, only failed rows are left */
    if (options->search_seconds == 0 || row_is_broken(first) || first->status == ROW_NO_BASE)
        return PG_OK;
    CLEANUP(runs_close_pointer) runs *both = runs_open(sides, options, result);
    row *one = comparison_add(result, options->row_prefix ? options->row_prefix : "");
    text_add(&one->name, "run/search");
    one->least_threshold = SEARCH_THRESHOLD;
    const uint64_t seed = options->seed.given ? options->seed.value : WORKLOAD_SEED;
    loss_search s = {options, both,        one,
                     {seed},  clock_now(), .max_n = usual_size(sides[OLD], sides[NEW])};
    progress_phase("looking for the file on which %s loses most", result->sides[NEW]);
    const pg_status status = search(&s, error);
    progress_end();
    if (status == PG_OK)
        report(&s, result);
    return status;
}
