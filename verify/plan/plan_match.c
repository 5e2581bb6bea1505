#include "verify/plan/plan_match.h"

#include <string.h>

/*
 * How many solvers and families the first release had. None is ever removed, so a stored plan with
 * at least this many may have meant all of them.
 */
#define FIRST_SOLVER_COUNT 7
#define FIRST_FAMILY_COUNT 11

#define SOLVERS "solvers or their instruction sets"

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    const json_t *in_a = json_object_get(a, key);
    const json_t *in_b = json_object_get(b, key);
    return in_a == in_b || json_equal(in_a, in_b);
}

const char *plan_difference(const json_t *a, const json_t *b)
{
    if (!same_member(a, b, "seed"))
        return "seed";
    if (!same_member(a, b, "subjects") || !same_member(a, b, "subject_details"))
        return SOLVERS;
    return json_equal(a, b) ? NULL : "cases";
}

/* ---- Solvers ------------------------------------------------------------------------------ */

/* Of "NAME/ISA". */
static const char *subject_at(const json_t *plan, size_t index, size_t *name_length)
{
    const char *word = json_string_value(json_array_get(json_object_get(plan, "subjects"), index));
    const char *slash = word ? strrchr(word, '/') : NULL;
    *name_length = slash ? (size_t)(slash - word) : 0;
    return slash ? word : NULL;
}

/* Moves past the subjects at *index that share a name, and returns the first of them. */
static const char *next_solver(const json_t *plan, size_t *index, size_t *length)
{
    const char *first = subject_at(plan, *index, length);
    size_t other;
    for (const char *next = first; next && strncmp(next, first, *length + 1) == 0;)
        next = subject_at(plan, ++*index, &other);
    return first;
}

static bool same_solvers(const request *asked, const json_t *fresh, const json_t *stored)
{
    size_t fresh_at = 0;
    size_t stored_at = 0;
    for (size_t compared = 0;; compared++) {
        if (asked->solvers.size == 0 && compared == FIRST_SOLVER_COUNT)
            return true;
        size_t length;
        size_t stored_length;
        const char *name = next_solver(fresh, &fresh_at, &length);
        const char *stored_name = next_solver(stored, &stored_at, &stored_length);
        if (!name || !stored_name)
            return name == stored_name;
        if (asked->solvers.size > 0 && strncmp(name, stored_name, length + 1) != 0)
            return false;
    }
}

/* The first instruction set that the plan names, and whether it names another one too. */
static const char *first_level(const json_t *plan, bool *several)
{
    const char *first = NULL;
    size_t length;
    const char *word;
    *several = false;
    for (size_t i = 0; (word = subject_at(plan, i, &length)); i++) {
        const char *level = word + length + 1;
        if (strcmp(level, pg_isa_name(PG_ISA_BEST)) == 0)
            continue;
        first = first ? first : level;
        *several |= strcmp(level, first) != 0;
    }
    return first ? first : "";
}

static bool same_levels(const json_t *fresh, const json_t *stored)
{
    bool several;
    bool stored_several;
    const char *level = first_level(fresh, &several);
    const char *stored_level = first_level(stored, &stored_several);
    return several == stored_several && (several || strcmp(level, stored_level) == 0);
}

static json_int_t threads_of_first(const json_t *plan)
{
    const json_t *details = json_array_get(json_object_get(plan, "subject_details"), 0);
    const json_int_t threads = json_integer_value(json_object_get(details, "threads"));
    return threads > 1 ? threads : 1;
}

/* ---- Cases -------------------------------------------------------------------------------- */

static bool is_random(const json_t *segment)
{
    return strcmp(member_string(segment, "kind"), "random") == 0;
}

/* Where the costs decide how many cases each size gets, they give it a power of two. */
static bool is_sized_by_cost(const json_t *segment)
{
    json_int_t min_n = 0;
    json_int_t max_n = -1;
    json_int_t cases = 0;
    unpack_json(segment, NULL, "{s:I, s:I, s:I}", "min_n", &min_n, "max_n", &max_n, "cases",
                &cases);
    if (min_n < 1 || max_n < min_n || cases < 1 || cases % (max_n - min_n + 1) != 0)
        return false;
    const json_int_t each = cases / (max_n - min_n + 1);
    return (each & (each - 1)) == 0;
}

static bool same_segment(const request *asked, const json_t *fresh, const json_t *stored)
{
    if (!same_member(fresh, stored, "kind") || !same_member(fresh, stored, "min_n") ||
        !same_member(fresh, stored, "max_n"))
        return false;
    if (!is_random(stored))
        return same_member(fresh, stored, "cases");
    const bool same_families =
        asked->families
            ? same_member(fresh, stored, "families")
            : json_array_size(json_object_get(stored, "families")) >= FIRST_FAMILY_COUNT;
    return same_families &&
           (asked->random.given ? same_member(fresh, stored, "cases") : is_sized_by_cost(stored));
}

/* The next segment from *index on that options shape, or NULL. Older plans have no few runs. */
static const json_t *next_segment(const json_t *plan, size_t *index)
{
    const json_t *segment;
    do
        segment = json_array_get(json_object_get(plan, "segments"), (*index)++);
    while (segment && strcmp(member_string(segment, "kind"), "few-runs") == 0);
    return segment;
}

static bool same_cases(const request *asked, const json_t *fresh, const json_t *stored)
{
    if (json_object_get(fresh, "thorough") || json_object_get(stored, "thorough"))
        return same_member(fresh, stored, "thorough"); /* no option changes its cases */
    size_t ours_at = 0;
    size_t theirs_at = 0;
    const json_t *ours = next_segment(fresh, &ours_at);
    const json_t *theirs = next_segment(stored, &theirs_at);
    bool last_is_random = false;
    for (; ours && theirs;
         ours = next_segment(fresh, &ours_at), theirs = next_segment(stored, &theirs_at)) {
        if (!same_segment(asked, ours, theirs))
            return false;
        last_is_random = is_random(theirs);
    }

    /* The costs also decide how far the default plan's random sizes go. */
    const bool open_ended = request_is_default(asked) && asked->sizes.min == 0 && last_is_random;
    const bool repeats = json_integer_value(json_object_get(stored, "repeated")) > 0;
    return ((!ours && !theirs) || open_ended) && repeats == request_is_endless(asked) &&
           same_member(fresh, stored, "listed_hash");
}

const char *plan_mismatch(const request *asked, const json_t *fresh, const json_t *stored)
{
    if (!same_member(fresh, stored, "seed"))
        return "seed";
    if (!same_solvers(asked, fresh, stored) || !same_levels(fresh, stored) ||
        threads_of_first(fresh) != threads_of_first(stored))
        return SOLVERS;
    return same_cases(asked, fresh, stored) ? NULL : "cases";
}
