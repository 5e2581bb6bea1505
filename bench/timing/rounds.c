#include "timing/rounds.h"

#include <math.h>
#include <regex.h>

#include "results/results.h"
#include "support/progress.h"

/* A repetition gets this many times --benchmark_min_time, counting its start-ups. */
#define USUAL_SHARE 2
#define LARGE_SHARE 10 /* if it has a rival, or has had few rounds and is still lost in noise */

#define FEW_ROUNDS 8
#define FEWEST_TO_RANK 5
#define LEAST_ROUND_SECONDS 1e-3  /* what we count for a round that took less */
#define WIDEST_INTERVAL (1.0 / 3) /* to either side of a time, as a share of it */

repetition rounds_repetition(const timed_files *files, const timing_rules *rules, uint64_t index)
{
    const size_t each = files->rounds.count / rules->repetitions;
    repetition found = {each * (files->with_startup ? 1 : files->count)};
    for (size_t i = index * each; i < (index + 1) * each; i++)
        found.seconds += files->rounds.items[i].after - files->rounds.items[i].before;
    return found;
}

/* Whether the solving takes longer than the start-up, or else is known well enough. */
static bool stands_out(const timed_files *files, const timing_rules *rules)
{
    for (uint64_t i = 0; i < rules->repetitions; i++)
        if (!is_time(rounds_repetition(files, rules, i).seconds))
            return false;
    moments solving = {0};
    for (size_t i = 0; i < files->rounds.count; i++)
        moments_add(&solving, files->rounds.items[i].after - files->rounds.items[i].before);
    return solving.mean > pair_list_means(&files->rounds).before ||
           estimate_margin(estimate_mean(&solving)) < WIDEST_INTERVAL * solving.mean;
}

/* As Google Benchmark decides it. That also reports a filter that is no regular expression. */
static bool passes_filter(const catalog_entry *entry, const char *filter)
{
    if (!filter[0] || strcmp(filter, "all") == 0)
        return true;
    const bool negated = filter[0] == '-';
    regex_t compiled;
    if (regcomp(&compiled, filter + negated, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    CLEANUP(text_free) text name = {0};
    text_format(&name, "%s/manual_time", entry->name);
    const bool matches = regexec(&compiled, name.bytes, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches != negated;
}

/* Whether the report will rank this benchmark among others of that kind. */
static bool will_be_ranked(const catalog *all, const catalog_entry *entry, ranked_kind kind)
{
    unsigned timed[PG_MAX_N + 1] = {0};
    for (const catalog_entry *one = all->entries; one < all->entries + all->count; one++)
        if (one->timing == TIMING_CASES)
            timed[one->kind.n] += kind == RANK_SOLUTIONS ? one->kind.family == entry->kind.family
                                                         : one->files.who == entry->files.who;
    const unsigned n = size_to_rank(timed, kind);
    return entry->timing == TIMING_CASES && entry->kind.n == n && timed[n] >= 2;
}

static bool wants_round(const catalog *all, const catalog_entry *entry, const timing_rules *rules)
{
    const timed_files *files = &entry->files;
    const size_t rounds = files->rounds.count;
    if (!is_timed_in_rounds(entry))
        return false;
    if (rounds < rules->repetitions ||
        rounds_repetition(files, rules, 0).iterations < rules->min_iterations)
        return true;
    const bool has_rival = will_be_ranked(all, entry, RANK_SOLUTIONS);
    if (rounds < FEWEST_TO_RANK && (has_rival || will_be_ranked(all, entry, RANK_FAMILIES)))
        return true;
    const cost_pair mean = pair_list_means(&files->rounds);
    const double spent = (double)rounds * fmax(mean.before + mean.after, LEAST_ROUND_SECONDS);
    const bool needs_more = has_rival || (rounds < FEW_ROUNDS && !stands_out(files, rules));
    return spent < (needs_more ? LARGE_SHARE : USUAL_SHARE) * rules->min_seconds *
                       (double)rules->repetitions;
}

/* Every other round goes backwards, so that no benchmark always follows the same one. */
static pg_status run_rounds(catalog *all, const timing_rules *rules, run_timer *timer,
                            const subject **running, pg_error *error)
{
    for (size_t round = 0, ran = 1; ran > 0; round++) {
        ran = 0;
        for (size_t i = 0; i < all->count; i++) {
            catalog_entry *entry = &all->entries[round % 2 ? all->count - 1 - i : i];
            if (!wants_round(all, entry, rules))
                continue;
            ran++;
            *running = entry->files.who;
            progress_phase("timing %s", subject_about(*running)->name);
            PG_TRY(
                catalog_place_failure(entry, timer_add_round(timer, &entry->files, error), error));
        }
    }
    return PG_OK;
}

pg_status rounds_run(catalog *all, const timing_rules *rules, const subject **failed,
                     pg_error *error)
{
    for (size_t i = all->count; i-- > 0;)
        if (is_timed_in_rounds(&all->entries[i]) && !passes_filter(&all->entries[i], rules->filter))
            catalog_remove(all, &all->entries[i]);
    run_timer timer = {0};
    const pg_status status = run_rounds(all, rules, &timer, failed, error);
    progress_end();
    all->wrong = timer.wrong;
    all->verdict = timer.last.run.verdict;
    attempt_free(&timer.last);
    for (size_t i = all->count; all->wrong && i-- > 0;)
        if (all->entries[i].files.who == *failed)
            catalog_remove(all, &all->entries[i]);
    return status;
}

json_t *rounds_finish(catalog *all, const timing_rules *rules)
{
    json_t *stored = json_object();
    for (size_t i = 0; i < all->count; i++) {
        catalog_entry *entry = &all->entries[i];
        const timed_files *files = &entry->files;
        if (entry->timing != TIMING_CASES)
            continue;
        json_t *seconds = json_array();
        for (size_t k = 0; k < files->rounds.count; k++) {
            const cost_pair round = files->rounds.items[k];
            json_array_append_new(seconds,
                                  json_real((round.after - round.before) / (double)files->count));
        }
        json_object_set_new(
            stored, entry->name,
            json_pack("{s:i, s:o}", "cases", (int)files->count, "seconds", seconds));
        if (!stands_out(files, rules)) {
            text_add_new_item(&all->notes, "Where the solving is lost in the noise of the "
                                           "start-up, a size has no time, or only an upper bound.");
            catalog_remove(all, entry);
            i--;
        }
    }
    return stored;
}
