/* The plans of `permgame check`. A chunk is one launch of the program. */
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "game/shapes.h"
#include "solvers/solver.h"
#include "support/messages.h"
#include "verify/plan/planner.h"

#define DEFAULT_SECONDS 20
#define TINY_N 5
#define DRAWS_PER_FAMILY 2
#define ENDLESS_ROUND 100000

static pg_status add_batches(plan *p, segment s, uint64_t count, pg_error *error)
{
    s.count = count;
    s.chunk_size = PG_JUDGE_MAX_CASES;
    return plan_add(p, s, error);
}

static pg_status add_ranks(plan *p, unsigned from, unsigned to, pg_error *error)
{
    for (unsigned n = from; n <= to; n++) {
        const segment ranks = ranks_segment(p, n);
        PG_TRY(add_batches(p, ranks, ranks.count, error));
    }
    return PG_OK;
}

/* What even a slow program must finish. */
static pg_status add_minimum(const request *asked, plan *p, segment random, pg_error *error)
{
    const uint64_t span = random.sizes.max - random.sizes.min + 1;
    const uint64_t families = (uint64_t)__builtin_popcountll(random.families);
    PG_TRY(add_ranks(p, 1, random.sizes.max < TINY_N ? random.sizes.max : TINY_N, error));
    PG_TRY(add_batches(p, random, span * families * DRAWS_PER_FAMILY, error));

    segment extremes = random;
    extremes.families = family_bit(pg_family_find("extreme"));
    if (random.families & extremes.families)
        PG_TRY(add_batches(p, extremes, span * PG_EXTREME_COUNT, error));

    /* Both parities, and as hard as the judge's own input. */
    segment full = random;
    full.families = asked->families ? asked->families : family_bit(pg_family_find("uniform"));
    for (unsigned n = random.sizes.max - (span > 1); n <= random.sizes.max; n++) {
        full.sizes = (size_range){n, n};
        PG_TRY(add_batches(p, full, PG_JUDGE_MAX_CASES, error));
    }
    return PG_OK;
}

/* Then, while there is time: the next size in full, some more random cases, and so on. */
static pg_status add_default(const request *asked, plan *p, segment random, pg_error *error)
{
    static const struct {
        unsigned n;
        uint64_t random_after;
    } stages[] = {{6, 0}, {7, 500}, {8, 10000}, {9, 100000}, {10, 0}};

    PG_TRY(add_minimum(asked, p, random, error));
    p->required_chunks = plan_chunk_count(p);
    p->finish_required = true;
    p->seconds = DEFAULT_SECONDS;
    for (size_t i = 0; i < PG_COUNT(stages) && stages[i].n <= random.sizes.max; i++) {
        PG_TRY(add_ranks(p, stages[i].n, stages[i].n, error));
        PG_TRY(add_batches(p, random, stages[i].random_after, error));
    }
    return PG_OK;
}

static int is_saved_finding(const struct dirent *entry)
{
    return fnmatch("check-*.in", entry->d_name, 0) == 0;
}

/* A finding of another plan may hold cases that this one must not send. */
static bool suits(const plan *p, const segment *file, unsigned max_n)
{
    for (uint64_t i = 0; p->legal_only && i < file->count; i++)
        if (pg_perm_is_increasing(&p->listed[file->first + i]))
            return false;
    return file->sizes.max <= max_n;
}

static pg_status add_saved_file(plan *p, const char *path, unsigned max_n, pg_error *error)
{
    const size_t before = p->segment_count;
    pg_error fault = {PG_OK};
    const pg_status status = plan_add_file(p, path, PG_JUDGE_MAX_CASES, &fault);
    if (status == PG_BAD_INPUT)
        say("passing over %s", fault.message);
    if (p->segment_count > before) {
        p->segments[before].saved = true;
        if (!suits(p, &p->segments[before], max_n)) {
            say("passing over %s: its cases lie outside this plan", path);
            p->segment_count = before;
        }
    }
    return status == PG_BAD_INPUT ? PG_OK : pg_error_copy(error, &fault);
}

static int smaller_first(const void *left, const void *right)
{
    const segment *a = left;
    const segment *b = right;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static pg_status add_saved(const request *asked, plan *p, unsigned max_n, pg_error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(request_out(asked), &entries, is_saved_finding, alphasort);
    pg_status status = PG_OK;
    for (int i = 0; i < count; i++) {
        text path = {0};
        text_format(&path, "%s/%s", request_out(asked), entries[i]->d_name);
        if (status == PG_OK)
            status = text_status(&path, error);
        if (status == PG_OK)
            status = add_saved_file(p, path.bytes, max_n, error);
        text_free(&path);
        free(entries[i]);
    }
    free(entries);
    if (p->segment_count > 1)
        qsort(p->segments, p->segment_count, sizeof *p->segments, smaller_first);
    return status;
}

static pg_status add_generated(const request *asked, plan *p, pg_error *error)
{
    segment random;
    PG_TRY(random_segment(asked, (size_range){PG_JUDGE_MIN_N, PG_JUDGE_MAX_N}, &random, error));
    const unsigned upto = (unsigned)asked->exhaustive.value;
    const bool draws = asked->random.given || !asked->exhaustive.given;
    PG_TRY(add_saved(asked, p, draws && random.sizes.max > upto ? random.sizes.max : upto, error));

    if (request_is_default(asked)) {
        PG_TRY(add_default(asked, p, random, error));
    } else if (!request_is_endless(asked)) {
        PG_TRY(add_ranks(p, 1, upto, error));
        return add_batches(p, random, asked->random.value, error);
    }
    p->repeated = 1;
    return add_batches(p, random, ENDLESS_ROUND, error);
}

static size_t solvers_reaching(unsigned n)
{
    size_t count = 0;
    for (size_t i = 0; i < pg_solver_count(); i++)
        count += n <= pg_solver_max_n(pg_solver_at(i));
    return count;
}

/* Every finding must be confirmed by two solvers. */
static pg_status require_two_solvers(unsigned n, pg_error *error)
{
    unsigned most = n;
    while (most > 0 && solvers_reaching(most) < 2)
        most--;
    if (most < n)
        return PG_FAIL(error, PG_TOO_LARGE,
                       "found n = %u, expected at most %u, so that two solvers can confirm an "
                       "answer",
                       n, most);
    return PG_OK;
}

pg_status plan_for_program(const request *asked, plan *p, pg_error *error)
{
    p->seed = asked->seed.value;
    p->seconds = asked->seconds;
    p->legal_only = !asked->increasing;
    p->subjects[p->subject_count++] = (subject){pg_solver_fastest(PG_MAX_N, 1)};
    p->subjects[p->subject_count++] = (subject){.program = &asked->program};

    for (size_t i = 0; i < asked->inputs.count; i++)
        PG_TRY(plan_add_file(p, asked->inputs.paths[i], PG_JUDGE_MAX_CASES, error));
    if (asked->inputs.count == 0)
        PG_TRY(add_generated(asked, p, error));
    if (p->repeated == 0)
        p->required_chunks = plan_chunk_count(p);

    for (const segment *s = p->segments; s < p->segments + p->segment_count; s++) {
        PG_TRY(require_two_solvers(s->sizes.max, error));
        for (unsigned n = s->sizes.min; n <= s->sizes.max; n++)
            p->shares[s->kind][n] = (share){.strides = {1, 1}};
    }
    return PG_OK;
}
