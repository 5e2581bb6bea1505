/*
 * Three kinds of step, repeated until none helps: drop cases, delete entries, undo inversions.
 * They find a local minimum, so every smaller size is then tried in full, as far as is affordable.
 */
#include "verify/finding/shrink.h"

#include <string.h>

#include "game/perm.h"

/* Sequences up to this long also lose an entry from all their cases at once. */
#define SHORT_SEQUENCE 8

#define LARGE_BATCH 2048

/* Pairs are tried in full up to this size: 153 * 153 runs. */
#define MAX_PAIR_N 5

typedef struct shrinker {
    const shrink_rules *rules;
    pg_perm *cases;
    size_t count;
    bool spent;
} shrinker;

static trial_outcome try_cases(shrinker *s, const pg_perm *cases, size_t count)
{
    const trial_outcome outcome =
        s->spent ? TRIAL_REFUSED : s->rules->run(s->rules->user, cases, count);
    s->spent = outcome == TRIAL_REFUSED;
    return outcome;
}

static bool is_allowed(const shrinker *s, const pg_perm *perm)
{
    return !s->rules->legal_only || !pg_perm_is_increasing(perm);
}

static unsigned largest_size(const shrinker *s)
{
    unsigned largest = 0;
    for (size_t i = 0; i < s->count; i++)
        if (s->cases[i].n > largest)
            largest = s->cases[i].n;
    return largest;
}

static void adopt(shrinker *s, const pg_perm *cases, size_t count)
{
    memcpy(s->cases, cases, count * sizeof *cases);
    s->count = count;
}

static void reverse_cases(pg_perm *cases, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const pg_perm held = cases[i];
        cases[i] = cases[count - 1 - i];
        cases[count - 1 - i] = held;
    }
}

/* Moves the first `moved` cases behind the others. */
static void rotate_cases(pg_perm *cases, size_t count, size_t moved)
{
    reverse_cases(cases, moved);
    reverse_cases(cases + moved, count - moved);
    reverse_cases(cases, count);
}

static bool try_without(shrinker *s, size_t first, size_t length)
{
    const size_t tail = s->count - first;
    rotate_cases(s->cases + first, tail, length);
    if (try_cases(s, s->cases, s->count - length) == TRIAL_FAILS) {
        s->count -= length;
        return true;
    }
    rotate_cases(s->cases + first, tail, tail - length);
    return false;
}

/*
 * Tries to drop half of the cases, then a quarter, and so on. It works from the back, so that the
 * first failure is the one that is kept.
 */
static bool drop_cases(shrinker *s)
{
    const size_t before = s->count;
    for (size_t length = s->count; length > 1 && !s->spent;) {
        length = (length + 1) / 2;
        for (size_t end = s->count; end > 0 && !s->spent;) {
            const size_t first = end > length ? end - length : 0;
            if (end - first < s->count)
                try_without(s, first, end - first);
            end = first;
        }
    }
    return s->count < before;
}

static bool try_instead(shrinker *s, size_t index, pg_perm candidate)
{
    const pg_perm original = s->cases[index];
    s->cases[index] = candidate;
    if (is_allowed(s, &candidate) && try_cases(s, s->cases, s->count) == TRIAL_FAILS)
        return true;
    s->cases[index] = original;
    return false;
}

/* Stale state often needs its cases to be of one size. */
static bool delete_from_all(shrinker *s)
{
    if (s->count < 2 || s->count > SHORT_SEQUENCE)
        return false;
    for (unsigned entry = largest_size(s); entry-- > 0;) {
        pg_perm smaller[SHORT_SEQUENCE];
        size_t made = 0;
        for (; made < s->count && s->cases[made].n > 1; made++) {
            smaller[made] = pg_perm_delete(&s->cases[made], entry % s->cases[made].n);
            if (!is_allowed(s, &smaller[made]))
                break;
        }
        if (made == s->count && try_cases(s, smaller, made) == TRIAL_FAILS) {
            adopt(s, smaller, made);
            return true;
        }
    }
    return false;
}

static bool delete_entry(shrinker *s, size_t index)
{
    const pg_perm *perm = &s->cases[index];
    for (unsigned entry = perm->n; perm->n > 1 && entry-- > 0;)
        if (try_instead(s, index, pg_perm_delete(perm, entry)))
            return true;
    return false;
}

/* The winner often follows the parity of n, so a fault may survive two deletions but not one. */
static bool delete_two_entries(shrinker *s, size_t index)
{
    const pg_perm *perm = &s->cases[index];
    for (unsigned second = perm->n; perm->n > 2 && second-- > 0;) {
        const pg_perm without_second = pg_perm_delete(perm, second);
        for (unsigned first = second; first-- > 0;)
            if (try_instead(s, index, pg_perm_delete(&without_second, first)))
                return true;
    }
    return false;
}

/* Swapping any inverted pair leaves fewer inversions, so this comes to an end. */
static bool undo_inversions(shrinker *s, size_t index)
{
    const pg_perm *perm = &s->cases[index];
    bool changed = false;
    for (unsigned first = 0; first < perm->n; first++) {
        for (unsigned second = perm->n - 1U; second > first; second--) {
            pg_perm swapped = *perm;
            pg_perm_swap(&swapped, first, second);
            if (perm->entries[first] > perm->entries[second])
                changed |= try_instead(s, index, swapped);
        }
    }
    return changed;
}

static bool on_each_case(shrinker *s, bool (*step)(shrinker *, size_t))
{
    bool changed = false;
    for (size_t i = 0; i < s->count; i++)
        while (!s->spent && step(s, i))
            changed = true;
    return changed;
}

static void descend(shrinker *s)
{
    drop_cases(s);
    while (delete_from_all(s) || on_each_case(s, delete_entry) ||
           on_each_case(s, delete_two_entries) || on_each_case(s, undo_inversions))
        drop_cases(s);
}

static bool first_of_size(const shrinker *s, unsigned n, pg_perm *perm)
{
    *perm = pg_perm_identity(n);
    return !s->rules->legal_only || pg_perm_next(perm);
}

static size_t batch_size(const shrinker *s, unsigned n)
{
    return n <= ALONE_N ? 1 : s->rules->large_batches ? LARGE_BATCH : PG_JUDGE_MAX_CASES;
}

/* Returns true if every case of that size passed, or if one failed and became the new input. */
static bool sweep_size(shrinker *s, unsigned n)
{
    const size_t most = batch_size(s, n);
    bool clean = true;
    pg_perm next;
    for (bool more = first_of_size(s, n, &next); more && !s->spent;) {
        pg_perm batch[LARGE_BATCH];
        size_t count = 0;
        for (; more && count < most; more = pg_perm_next(&next))
            batch[count++] = next;
        const trial_outcome outcome = try_cases(s, batch, count);
        if (outcome == TRIAL_FAILS) {
            shrinker inner = {s->rules, batch, count};
            descend(&inner);
            s->spent = inner.spent;
            if (inner.count > s->count)
                return false;
            adopt(s, batch, inner.count);
            /*
             * This case fails alone but passed in a batch, so the batches prove nothing about
             * smaller cases.
             */
            return s->count > 1 || largest_size(s) == n;
        }
        clean &= outcome == TRIAL_PASSES;
    }
    return clean;
}

static bool sweep_singles(shrinker *s)
{
    bool clean = true;
    for (unsigned n = 1; n < largest_size(s); n++) {
        if (n > ALONE_N && n <= s->rules->cleared_upto)
            continue;
        const uint64_t cases = pg_factorial(n);
        const uint64_t runs = n <= ALONE_N ? cases : cases / batch_size(s, n) + 1;
        if (s->spent || cases == 0 || !s->rules->affords(s->rules->user, n, cases, runs))
            return false;
        clean &= sweep_size(s, n);
    }
    return clean;
}

/* Steps through all allowed cases, by size and then by rank. */
static void advance(const shrinker *s, pg_perm *perm)
{
    if (perm->n > 0 && pg_perm_next(perm))
        return;
    for (unsigned n = perm->n + 1U; !first_of_size(s, n, perm);)
        n++;
}

/* The pairs of which the larger case has size n. The result is as for sweep_size(). */
static bool sweep_pairs_of_size(shrinker *s, unsigned n)
{
    bool clean = true;
    pg_perm pair[2] = {{0}};
    for (advance(s, &pair[0]); pair[0].n <= n; advance(s, &pair[0])) {
        pair[1].n = 0;
        for (advance(s, &pair[1]); pair[1].n <= n; advance(s, &pair[1])) {
            if (pair[0].n < n && pair[1].n < n)
                continue;
            const trial_outcome outcome = try_cases(s, pair, 2);
            if (outcome == TRIAL_FAILS) {
                adopt(s, pair, 2);
                drop_cases(s);
                return s->count == 2;
            }
            clean &= outcome == TRIAL_PASSES;
        }
    }
    return clean;
}

static bool sweep_pairs(shrinker *s)
{
    bool clean = true;
    uint64_t singles = 0;
    for (unsigned n = 1; s->count > 1 && n < largest_size(s); n++) {
        singles += pg_factorial(n);
        const uint64_t pairs = singles * singles;
        if (s->spent || n > MAX_PAIR_N || !s->rules->affords(s->rules->user, n, 2 * pairs, pairs))
            return false;
        clean &= sweep_pairs_of_size(s, n);
    }
    return clean;
}

bool shrink(const shrink_rules *rules, pg_perm *cases, size_t *count)
{
    shrinker s = {rules, cases, *count};
    descend(&s);
    const bool singles_clean = sweep_singles(&s);
    const bool pairs_clean = sweep_pairs(&s);
    *count = s.count;
    return singles_clean && pairs_clean && s.count <= 2 && !s.spent;
}
