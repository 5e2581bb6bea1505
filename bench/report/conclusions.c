#include "report/conclusions.h"

#include <math.h>

#include "process/words.h"
#include "results/statistics.h"
#include "subject/subject.h"
#include "text/growth.h"

/*
 * A runtime that compiles as it runs may spend as long on that as on its start-up, whatever the
 * size. So a file must take several start-ups to solve before its time shows the algorithm's
 * growth.
 */
#define STARTUPS_FOR_GROWTH 3

#define ADVICE_TO_REPEAT "give --benchmark_repetitions=5."

/* Appends "1.12 times as fast as b.c (99% interval: 1.08 to 1.16)". */
static void add_time_ratio(const time_ratio *found, const char *adjective, const char *other,
                           text *out)
{
    text_format(out, "%s times as %s as %s (99%% interval: %s to %s)",
                format_time_ratio(found->ratio).chars, adjective, other,
                format_time_ratio(found->low).chars, format_time_ratio(found->high).chars);
}

/* ---- Each of the user's solutions --------------------------------------------------------- */

/* The largest size up to `n` at which the solver has a time, or 0. */
static unsigned largest_timed(const results *all, const char *solver, const char *family,
                              unsigned n)
{
    while (n > 0 && isnan(measurement_of(all, solver, family, n).seconds))
        n--;
    return n;
}

static void list_ratio(const measurement *own, const measurement *other, text *list)
{
    const bool slower = own->seconds > other->seconds;
    const time_ratio found = slower ? time_ratio_of(other, own) : time_ratio_of(own, other);
    if (found.is_clear || found.timed_once)
        WORDS_FORMAT(list, "%s times %s than %s", format_time_ratio(found.ratio).chars,
                     slower ? "slower" : "faster", other->label);
    else
        WORDS_FORMAT(list, "within the noise of %s", other->label);
}

/* Against the baseline, and against the fastest of our other solvers if that is faster still. */
static void add_speed(const overview *timed, const char *name, document *doc)
{
    const char *family = timed->families.names[timed->main_family];
    const unsigned n = largest_timed(timed->all, name, family, PG_MAX_N);
    if (n == 0)
        return;
    const measurement own = measurement_of(timed->all, name, family, n);
    measurement baseline = measurement_of(timed->all, BASELINE_SOLVER, family, n),
                fastest = baseline;
    baseline.label = BASELINE_SOLVER;
    for (size_t i = 0; i < timed->solvers.count; i++) {
        const char *solver = timed->solvers.names[i];
        const measurement other = measurement_of(timed->all, solver, family, n);
        if (name_is_our_solver(solver) && is_time(other.seconds) &&
            !(other.seconds >= fastest.seconds)) {
            fastest = other;
            fastest.label = strcmp(solver, SUBJECT_AUTOMATIC) == 0 ? "our fastest" : solver;
        }
    }
    CLEANUP(text_free) text ratios = {0}, words = {0};
    if (is_time(baseline.seconds))
        list_ratio(&own, &baseline, &ratios);
    if (fastest.label)
        list_ratio(&own, &fastest, &ratios);
    text_format(&words, "At n = %u", n);
    if (timed->families.count > 1)
        text_format(&words, " on %s input", family);
    text_add(&words, ratios.size > 0 ? " it is " : " none of our solvers was timed beside it");
    text_add_joined(&words, &ratios, ", and ");
    document_sentence(doc, "%s.%s", words.bytes,
                      own.has_short_files ? " It is so slow there that it got only a few cases."
                                          : "");
}

/* Only sizes at which a file takes `least` seconds to solve count. */
static void add_growth(const overview *timed, const char *name, double least, document *doc)
{
    double seconds[PG_MAX_N + 1] = {0};
    size_t too_short = 0, sizes = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const measurement one =
            measurement_of(timed->all, name, timed->families.names[timed->main_family], n);
        const bool is_short = one.mean_seconds * PG_JUDGE_MAX_CASES < least;
        seconds[n] = is_short || one.has_short_files ? 0 : one.seconds;
        too_short += is_short;
        sizes += measurement_exists(&one);
    }
    CLEANUP(text_free) text words = {0};
    growth_describe(growth_of(seconds), &words);
    if (words.size == 0 && too_short > 0 && sizes > 1)
        text_add(&words, "Its growth is unknown, because start-up and any warm-up take too much of "
                         "a file's time.");
    document_sentence(doc, "%s", text_string(&words));
}

/* Stores the solution's slowest measurement in `worst`, labelled with its family, and returns its
 * n. */
static unsigned add_worst_family(const overview *timed, const char *name, measurement *worst,
                                 document *doc)
{
    const unsigned n = overview_common_size(timed, name);
    measurement measurements[OVERVIEW_MAX_NAMES];
    size_t count = 0;
    for (size_t i = 0; i < timed->families.count; i++) {
        measurements[count] = measurement_of(timed->all, name, timed->families.names[i], n);
        measurements[count].label = timed->families.names[i];
        count += measurement_exists(&measurements[count]);
    }
    *worst = count > 0 ? measurements[0] : (measurement){.seconds = NAN};
    if (count < 2)
        return n;
    CLEANUP(ranking_free) ranking ranked = {0};
    measurements_rank(measurements, count, true, &ranked);
    *worst = *ranked.first;
    CLEANUP(text_free) text words = {0};
    text_add_joined(&words, &ranked.tied, NULL);
    if (ranked.between.is_clear && !isnan(ranked.between.ratio)) {
        text_add(&words, ": ");
        add_time_ratio(&ranked.between, "slow", ranked.second->label, &words);
    }
    if (ranked.timed_once)
        document_sentence(doc,
                          "One timing of each family cannot tell its worst; " ADVICE_TO_REPEAT);
    else
        document_sentence(doc, "At n = %u its worst %s %s.", n,
                          ranked.between.is_clear ? "family is" : "families, within the noise, are",
                          words.bytes);
    return n;
}

/*
 * A solution that was too slow for the file itself gets an estimate, or a lower bound. Returns
 * whether it is over its limit.
 */
static bool add_largest_file(const results *all, const json_t *solution, document *doc)
{
    const char *name = member_string(solution, "name");
    const double judged = member_number(solution, "judge_seconds");
    const double limit = judged > 0 ? judged : member_number(solution, "limit_seconds");
    double seconds = measurement_named(all, LARGEST_PREFIX, name).seconds;
    const char *verb = "takes";
    if (!is_drawable(seconds)) {
        const unsigned n = largest_timed(all, name, DEFAULT_FAMILY, PG_JUDGE_MAX_N);
        seconds = PG_JUDGE_MAX_CASES * measurement_of(all, name, DEFAULT_FAMILY, n).seconds;
        verb = n == PG_JUDGE_MAX_N ? "would take about" : "would take more than";
        if (n == 0 || !(limit > 0) || (n < PG_JUDGE_MAX_N && seconds < limit))
            return false;
    }
    const bool over = limit > 0 && seconds > limit;
    CLEANUP(text_free) text share = {0};
    if (over)
        text_format(&share, ": %.1f times", seconds / limit);
    else if (limit > 0)
        text_format(&share, seconds < limit / 10 ? ": %.2g%% of" : ": %.0f%% of",
                    100 * seconds / limit);
    if (limit > 0)
        text_format(&share, " %s limit of %g s", judged > 0 ? "the judge's" : "the", limit);
    document_alert(doc, over ? OUTCOME_UNSURE : OUTCOME_NONE,
                   "The judge's largest file, of %d random cases with n = %d, %s %s%s.",
                   PG_JUDGE_MAX_CASES, PG_JUDGE_MAX_N, verb, format_seconds(seconds).chars,
                   text_string(&share));
    return over;
}

/* What the headline is made of. */
typedef struct headline_parts {
    text failed, untried, too_slow; /* lists of solutions */
    text summary;                   /* for when those are empty */
} headline_parts;

/* Returns whether it was timed. The summary then speaks of it. */
static bool add_solution(const overview *timed, const json_t *solution, headline_parts *found,
                         document *doc)
{
    const char *name = member_string(solution, "name"), *path = member_string(solution, "path");
    const double startup = measurement_named(timed->all, STARTUP_PREFIX, name).seconds;
    bool has_times =
        is_time(startup) || measurement_named(timed->all, LARGEST_PREFIX, name).repetitions;
    for (size_t i = 0; i < timed->solvers.count; i++)
        has_times |= strcmp(timed->solvers.names[i], name) == 0;
    if (!has_times)
        return false;
    document *part = document_section(doc, "%s", path);
    if (is_time(startup))
        document_sentence(part, "The program's start-up, which the tables leave out, takes %s.",
                          format_seconds(startup).chars);
    const bool is_plugin = member_is_true(solution, "driven_plugin"); /* its calls were clocked */
    if (member_is_true(solution, "driven") && !is_plugin)
        document_sentence(part, "Only its function was run, through our driver.");
    add_speed(timed, name, part);
    const double startups = member_is_true(solution, "native") ? 1 : STARTUPS_FOR_GROWTH;
    add_growth(timed, name, is_plugin ? 0 : startups * startup, part);
    measurement worst;
    const unsigned n = add_worst_family(timed, name, &worst, part);
    if (add_largest_file(timed->all, solution, part))
        text_add_item(&found->too_slow, path);

    text_clear(&found->summary);
    if (is_time(worst.seconds))
        text_format(&found->summary, "%s takes %s%s a case at n = %u, on %s input.", path,
                    timed->families.count > 1 ? "up to " : "", format_seconds(worst.seconds).chars,
                    n, worst.label);
    else if (worst.rounds)
        text_format(&found->summary,
                    "%s solves too fast to be timed beside its start-up; give a larger --n.", path);
    return true;
}

/* ---- The fastest -------------------------------------------------------------------------- */

/* The measurements of the user's solutions, or else of our solvers. Returns how many there are. */
static size_t list_to_rank(const overview *timed, bool of_users, const char *family, unsigned n,
                           measurement measurements[OVERVIEW_MAX_NAMES])
{
    const size_t candidates = of_users ? json_array_size(timed->solutions) : timed->solvers.count;
    size_t count = 0;
    for (size_t i = 0; i < candidates && count < OVERVIEW_MAX_NAMES; i++) {
        const json_t *solution = json_array_get(timed->solutions, i);
        const char *name = of_users ? member_string(solution, "name") : timed->solvers.names[i];
        measurements[count] = measurement_of(timed->all, name, family, n);
        measurements[count].label = of_users ? member_string(solution, "path") : name;
        count += measurement_exists(&measurements[count]);
    }
    return count;
}

/* Adds a sentence to one list, and its gist to another, if two were timed at the same size. */
static void rank_family(const overview *timed, bool of_users, const char *family, text *sentences,
                        text *winners)
{
    measurement measurements[OVERVIEW_MAX_NAMES];
    unsigned counts[PG_MAX_N + 1] = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        counts[n] = (unsigned)list_to_rank(timed, of_users, family, n, measurements);
    const unsigned n = size_to_rank(counts, RANK_SOLUTIONS);
    if (counts[n] < 2)
        return;
    CLEANUP(ranking_free) ranking ranked = {0};
    measurements_rank(measurements, list_to_rank(timed, of_users, family, n, measurements), false,
                      &ranked);
    if (ranked.timed_once) {
        text_add_new_item(sentences,
                          "One timing of each cannot tell the fastest; " ADVICE_TO_REPEAT);
        return;
    }
    const bool clear = ranked.between.is_clear;
    text_format(sentences, "At n = %u on %s input, ", n, family);
    text_add_joined(sentences, &ranked.tied, NULL);
    text_add(sentences, clear ? " is the fastest" : " are tied, within the noise");
    if (!isnan(ranked.between.ratio)) {
        text_add(sentences, clear ? ": " : ": the first is ");
        add_time_ratio(&ranked.between, "fast", clear ? ranked.second->label : "the second",
                       sentences);
    }
    text_add_item(sentences, ".");
    WORDS_FORMAT(winners, "%s%s on %s", clear ? ranked.first->label : "a tie",
                 clear ? " is the fastest" : "", family);
}

/*
 * The summary names each family's winner, or is the ranking itself if there is only one. That one
 * is repeated in the text only if a failure takes the summary's place in the headline.
 */
static void add_rankings(const overview *timed, bool of_users, headline_parts *found, document *doc)
{
    CLEANUP(text_free) text sentences = {0}, winners = {0};
    for (size_t i = 0; i < timed->families.count; i++)
        rank_family(timed, of_users, timed->families.names[i], &sentences, &winners);
    const char *first = text_next_item(&sentences, NULL);
    const bool single = first && !text_next_item(&sentences, first);
    text_clear(&found->summary);
    if (single) {
        text_add(&found->summary, first);
    } else if (first && of_users) {
        text_add_joined(&found->summary, &winners, "; ");
        text_add(&found->summary, ".");
    }
    document_paragraph(doc);
    if (!single || found->failed.size + found->untried.size + found->too_slow.size > 0)
        document_sentences(doc, &sentences);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void add_errors(const results *all, headline_parts *found, document *doc)
{
    size_t failed = 0;
    for (const series *one = all->series; one < all->series + all->count; one++) {
        if (one->error)
            document_alert(doc, OUTCOME_BAD, "%s failed: %s", one->name, one->error);
        else if (one->skipped)
            document_sentence(doc, "%s was skipped: %s", one->name, one->skipped);
        failed += one->error != NULL;
    }
    if (failed > 0)
        WORDS_FORMAT(&found->failed, "%zu of %zu benchmark%s", failed, all->count,
                     plural(all->count));
}

/* Lists the solutions that could not be timed: those with a finding, and those with no verdict. */
static void add_untimed(const json_t *solutions, headline_parts *found, document *doc)
{
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *one = json_array_get(solutions, i);
        const char *word = member_string(one, "verdict"), *path = member_string(one, "path");
        if (!word[0])
            continue;
        const bool failed = strcmp(word, "incomplete") != 0;
        text_add_item(failed ? &found->failed : &found->untried, path);
        document_alert(doc, failed ? OUTCOME_BAD : OUTCOME_UNSURE, "%s is not timed: %s", path,
                       member_string(one, "message"));
    }
}

static void add_headline(const headline_parts *found, size_t benchmarks, document *doc)
{
    const struct {
        const char *verdict, *later; /* how it opens the headline, and how it follows another */
        const text *names;
    } troubles[] = {{"Failure", "", &found->failed},
                    {"Not timed", "; not timed: ", &found->untried},
                    {"Over the time limit", "; over the time limit: ", &found->too_slow}};
    CLEANUP(text_free) text names = {0};
    const char *word = NULL;
    for (size_t i = 0; i < PG_COUNT(troubles); i++) {
        if (troubles[i].names->size == 0)
            continue;
        text_add(&names, word ? troubles[i].later : "");
        text_add_joined(&names, troubles[i].names, NULL);
        word = word ? word : troubles[i].verdict;
    }
    if (word)
        document_headline(doc, found->failed.size > 0 ? OUTCOME_BAD : OUTCOME_UNSURE, word, "%s",
                          text_string(&names));
    else if (found->summary.size > 0)
        document_headline(doc, OUTCOME_NONE, "Timed", "%s", found->summary.bytes);
    else
        document_headline(doc, OUTCOME_NONE, "Timed", "%zu benchmark%s.", benchmarks,
                          plural(benchmarks));
}

static void headline_parts_free(headline_parts *found)
{
    text_free(&found->failed);
    text_free(&found->untried);
    text_free(&found->too_slow);
    text_free(&found->summary);
}

void conclusions_add(const overview *timed, document *doc)
{
    CLEANUP(headline_parts_free) headline_parts found = {0};
    size_t solutions = 0;
    for (size_t i = 0; i < json_array_size(timed->solutions); i++)
        solutions += add_solution(timed, json_array_get(timed->solutions, i), &found, doc);
    const json_t *notes = json_object_get(timed->all->document, "notes");
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++)
        document_sentence(doc, "%s", json_string_value(json_array_get(notes, i)));
    add_untimed(timed->solutions, &found, doc);
    add_errors(timed->all, &found, doc);
    if (solutions > 1 || json_array_size(timed->solutions) == 0)
        add_rankings(timed, solutions > 0, &found, doc);
    add_headline(&found, timed->all->count, doc);
}
