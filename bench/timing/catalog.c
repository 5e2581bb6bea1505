#include "timing/catalog.h"

#include <stdio.h>
#include <stdlib.h>

#include "process/words.h"
#include "support/progress.h"

/*
 * A size is left out if it would take more seconds than these. The second of each pair is for a
 * size that --n asks for.
 */
static const double most_seconds[][2] = {
    [TIMING_BY_NAME] = {0.2, 5}, /* for a case */
    [TIMING_WORKLOAD] = {5, 60}, /* for a pass over its cases */
    [TIMING_CASES] = {5, 5},     /* for a case */
};

#define MAX_POOL_ROWS 16

typedef struct filling {
    catalog *all;
    const selection *chosen;
    run_timer timer;
    pg_error *error;
} filling;

static catalog_entry *add_entry(catalog *all, timing how, const char *format, ...) PG_PRINTF(3, 4);

static catalog_entry *add_entry(catalog *all, timing how, const char *format, ...)
{
    catalog_entry *added = &all->entries[all->count++];
    *added = (catalog_entry){.timing = how};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->name, NAME_SIZE, format, arguments);
    va_end(arguments);
    return added;
}

static void remove_last(catalog *all)
{
    catalog_remove(all, &all->entries[all->count - 1]);
}

pg_status catalog_place_failure(const catalog_entry *entry, pg_status status, pg_error *error)
{
    /* The message about a solution's run names the solution itself. */
    const char *name = entry->name;
    const char *place =
        entry->timing == TIMING_CASES ? strchr(strchr(name, '/') + 1, '/') + 1 : name;
    const size_t size = strcspn(place, entry->timing == TIMING_WHOLE_RUN ? "/" : "");
    if (status != PG_OK && status != PG_INTERRUPTED)
        pg_error_prefix(error, "%.*s: ", (int)size, place);
    return status;
}

static bool is_too_slow(const filling *f, timing how, double seconds)
{
    return seconds > most_seconds[how][f->chosen->sizes.min != 0];
}

/* A row for each power of two of threads, and then one for every CPU. */
static void add_pool(catalog *all, const char *solver, const catalog_entry *like)
{
    const unsigned cpus = default_threads();
    for (unsigned power = 1; power < 2 * cpus; power *= 2) {
        const unsigned threads = power < cpus ? power : cpus;
        catalog_entry *added = add_entry(all, like->timing, "pool/%s/%s/%u/%u", solver,
                                         pg_family_name(like->kind.family), like->kind.n, threads);
        added->case_seconds = like->case_seconds;
        added->kind =
            (workload_kind){TASK_POOL, like->kind.solver, like->kind.family, like->kind.n, threads};
    }
}

/* ---- A user's subjects -------------------------------------------------------------------- */

static pg_status size_by_trial(filling *f, catalog_entry *entry)
{
    progress_phase("trying %s", entry->name);
    return catalog_place_failure(
        entry, timer_choose_count(&f->timer, &entry->files, &entry->case_seconds, f->error),
        f->error);
}

static void add_largest_file(catalog *all, const chosen_subject *one, const catalog_entry *cases)
{
    const double limit = subject_about(one->who)->settings.limits.cpu_seconds;
    if (cases->kind.family != pg_family_find(DEFAULT_FAMILY) ||
        cases->case_seconds * PG_JUDGE_MAX_CASES > limit / 2)
        return;
    timed_files *files = &add_entry(all, TIMING_WHOLE_RUN, LARGEST_PREFIX "%s", one->name)->files;
    *files = (timed_files){one->who, cases->files.first, PG_JUDGE_MAX_CASES, .with_startup = true};
    if (cases->files.count != files->count || subject_about(one->who)->driven_plugin)
        return;
    /* The trial ran the very same file. */
    pair_list_add(&files->rounds, (cost_pair){0, cases->files.rounds.items->after});
    files->memory = cases->files.memory;
}

static pg_status add_sizes_by_trial(filling *f, const chosen_subject *one, const pg_family *family,
                                    unsigned smallest)
{
    const subject_traits *about = subject_about(one->who);
    double case_seconds = 0; /* at the last size, doubled for each entry since */
    for (unsigned n = smallest; n <= about->max_n; n++) {
        case_seconds *= 2;
        if (!selection_has(f->chosen, family, n))
            continue;
        catalog_entry *added =
            add_entry(f->all, one->timing, "solve/%s/%s/%u", one->name, pg_family_name(family), n);
        added->kind = (workload_kind){TASK_SOLVE, one->who, family, n, 1};
        added->files = (timed_files){one->who, {family, n, WORKLOAD_SEED}};
        if (is_too_slow(f, TIMING_CASES, case_seconds)) {
            CLEANUP(text_free) text note = {0};
            text_format(&note, "%s is left out at the sizes where a case would take over %g s.",
                        one->name, most_seconds[TIMING_CASES][0]);
            text_add_new_item(&f->all->notes, note.bytes);
            remove_last(f->all);
            break;
        }
        if (!f->all->names_only)
            PG_TRY(size_by_trial(f, added));
        case_seconds = added->case_seconds;
        /* A larger size has fewer cases, so it may still fit. */
        if (one->timing == TIMING_WORKLOAD &&
            is_too_slow(f, one->timing,
                        case_seconds * (double)workload_whole_pass(&added->kind).batch)) {
            WORDS_FORMAT(&f->all->notes, "%s is left out: its cases would take too long",
                         added->name);
            remove_last(f->all);
        }
        if (one->timing == TIMING_CASES && n == PG_JUDGE_MAX_N)
            add_largest_file(f->all, one, added);
    }
    return PG_OK;
}

static pg_status add_program(filling *f)
{
    const chosen_subject *one = &f->chosen->subjects[f->chosen->count - 1];
    catalog_entry *startup = add_entry(f->all, TIMING_WHOLE_RUN, STARTUP_PREFIX "%s", one->name);
    startup->files = startup_files(one->who);
    if (!f->all->names_only)
        PG_TRY(catalog_place_failure(startup, timer_add_round(&f->timer, &startup->files, f->error),
                                     f->error));
    startup->files.rounds.count = 0; /* the first run also loads the program from disk */
    for (size_t i = 0; i < pg_family_count(); i++)
        PG_TRY(add_sizes_by_trial(f, one, pg_family_at(i), PG_JUDGE_MIN_N));
    return PG_OK;
}

/*
 * Adds a benchmark of the plug-in on several threads. It copies the cases of one of the plug-in's
 * own benchmarks: the first family, at the largest size up to the judge's limit. If every size is
 * above that limit, it takes the smallest.
 */
static void add_plugin_pool(catalog *all, const chosen_subject *one)
{
    const catalog_entry *like = NULL;
    for (const catalog_entry *entry = all->entries; entry < all->entries + all->count; entry++)
        if (entry->kind.solver == one->who &&
            (!like || (entry->kind.family == like->kind.family && entry->kind.n <= PG_JUDGE_MAX_N)))
            like = entry;
    if (like)
        add_pool(all, one->name, like);
}

/* ---- Our own workloads -------------------------------------------------------------------- */

static void add_sizes_by_cost(filling *f, const chosen_subject *one, const pg_family *family)
{
    for (unsigned n = 1; n <= subject_about(one->who)->max_n; n++) {
        const workload_kind kind = {TASK_SOLVE, one->who, family, n, 1};
        if (selection_has(f->chosen, family, n) &&
            !is_too_slow(f, one->timing, workload_case_cost(&kind) / 1e9))
            add_entry(f->all, TIMING_BY_NAME, "solve/%s/%s/%u", one->name, pg_family_name(family),
                      n);
    }
}

static void add_other_tasks(catalog *all)
{
    add_entry(all, TIMING_BY_NAME, "parse/" DEFAULT_FAMILY "/%u", PG_JUDGE_MAX_N);
    for (size_t i = 0; i < pg_family_count(); i++)
        if (pg_family_min_n(pg_family_at(i)) <= PG_JUDGE_MAX_N)
            add_entry(all, TIMING_BY_NAME, "generate/%s/%u", pg_family_name(pg_family_at(i)),
                      PG_JUDGE_MAX_N);
    const catalog_entry like = {
        .kind = {.family = pg_family_find(DEFAULT_FAMILY), .n = PG_JUDGE_MAX_N}};
    add_pool(all, BASELINE_SOLVER, &like);
    add_pool(all, SUBJECT_AUTOMATIC, &like);
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void note_largest_size(const filling *f, const chosen_subject *one)
{
    const unsigned max_n = subject_about(one->who)->max_n;
    if (f->chosen->sizes.max > max_n)
        WORDS_FORMAT(&f->all->notes, "%s is not timed at n = %u: its largest n is %u", one->name,
                     f->chosen->sizes.max, max_n);
}

static pg_status add_solvers(filling *f)
{
    const chosen_subject *const first = f->chosen->subjects, *const end = first + f->chosen->count;
    for (size_t i = 0; i < pg_family_count(); i++) {
        for (const chosen_subject *one = first; one < end; one++) {
            if (one->timing == TIMING_BY_NAME)
                add_sizes_by_cost(f, one, pg_family_at(i));
            else if (one->timing == TIMING_WORKLOAD)
                PG_TRY(add_sizes_by_trial(f, one, pg_family_at(i), 1));
        }
    }
    for (const chosen_subject *one = first; one < end; one++) {
        note_largest_size(f, one);
        if (one->timing == TIMING_WORKLOAD)
            add_plugin_pool(f->all, one);
    }
    if (f->chosen->default_set)
        add_other_tasks(f->all);
    return f->all->count > 0
               ? PG_OK
               : PG_FAIL(f->error, PG_BAD_INPUT,
                         "there is nothing left to time; choose other sizes with --n");
}

/* A step that fails adds no entry. */
static pg_status fill(catalog *all, const selection *chosen, pg_status (*step)(filling *f),
                      pg_error *error)
{
    /* The other tasks take less room than one more subject. */
    if (!all->entries)
        all->entries = allocate((MAX_SUBJECTS + 1) * (pg_family_count() * PG_MAX_N + MAX_POOL_ROWS),
                                sizeof *all->entries);
    const size_t before = all->count;
    filling f = {all, chosen, .error = error};
    const pg_status status = step(&f);
    progress_end();
    while (status != PG_OK && all->count > before)
        remove_last(all);
    all->wrong = f.timer.wrong;
    all->verdict = f.timer.last.run.verdict;
    attempt_free(&f.timer.last);
    return status;
}

pg_status catalog_add_program(catalog *all, const selection *chosen, pg_error *error)
{
    return fill(all, chosen, add_program, error);
}

pg_status catalog_add_solvers(catalog *all, const selection *chosen, pg_error *error)
{
    return fill(all, chosen, add_solvers, error);
}

void catalog_remove(catalog *all, catalog_entry *entry)
{
    free(entry->files.rounds.items);
    memmove(entry, entry + 1, (size_t)(all->entries + --all->count - entry) * sizeof *entry);
}

void catalog_free(catalog *all)
{
    while (all->count > 0)
        remove_last(all);
    free(all->entries);
    text_free(&all->notes);
}
