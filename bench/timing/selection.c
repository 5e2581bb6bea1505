#include "timing/selection.h"

#include <inttypes.h>
#include <stdio.h>

#include "game/random.h"
#include "subject/variant.h"

static const unsigned default_sizes[] = {6, 8, 10, 12, 15, 18, 21, 24};

static bool is_taken(const selection *chosen, const char *name)
{
    for (size_t i = 0; i < chosen->count; i++)
        if (strcmp(chosen->subjects[i].name, name) == 0)
            return true;
    return false;
}

/* A name that is too long keeps its start and its end, and a hash of the whole stands between. */
static void shorten(text *name)
{
    const size_t kept = (NAME_PART_SIZE - sizeof "...12345678... #99") / 2;
    if (name->size <= NAME_PART_SIZE - sizeof " #99")
        return;
    CLEANUP(text_free) text whole = *name;
    size_t start = kept, end = whole.size - kept;
    while ((whole.bytes[start] & 0xc0) == 0x80) /* not within a character */
        start--;
    while ((whole.bytes[end] & 0xc0) == 0x80)
        end++;
    *name = (text){0};
    text_format(name, "%.*s...%08" PRIx64 "...%s", (int)start, whole.bytes,
                pg_hash_bytes(0, whole.bytes, whole.size) >> 32, whole.bytes + end);
}

/* Only a solution that is given twice, in two ways, needs the number. */
static void set_name(const selection *chosen, const char *given, chosen_subject *one)
{
    CLEANUP(text_free) text name = {0};
    text_add(&name, name_is_our_solver(given) ? "./" : "");
    text_add_plain(&name, given + (given[0] == '/'));
    variant_add_to_name(subject_about(one->who)->settings.variant, &name);
    name_mark_folders(name.bytes);
    shorten(&name);
    if (is_taken(chosen, name.bytes))
        text_format(&name, " #%zu", chosen->count + 1);
    snprintf(one->name, NAME_PART_SIZE, "%s", name.bytes);
}

pg_status selection_add(selection *chosen, subject *who, timing how, const char *path,
                        const char *name, pg_error *error)
{
    const subject_traits *about = subject_about(who);
    for (size_t i = 0; i < chosen->count; i++) {
        const chosen_subject *other = &chosen->subjects[i];
        if (how != TIMING_CASES && other->timing == how &&
            strcmp(subject_about(other->who)->name, about->name) == 0) {
            subject_close(who);
            return PG_OK;
        }
    }
    if (chosen->count == MAX_SUBJECTS) {
        subject_close(who);
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d solutions and solvers together",
                       MAX_SUBJECTS);
    }
    chosen_subject *added = &chosen->subjects[chosen->count];
    *added = (chosen_subject){who, how};
    text_add(&added->path, path ? path : "");
    if (how == TIMING_BY_NAME)
        snprintf(added->name, NAME_PART_SIZE, "%s", about->name);
    else
        set_name(chosen, path ? name : PROGRAM_SOLVER, added);
    chosen->count++;
    return PG_OK;
}

void selection_remove(selection *chosen, const subject *who)
{
    chosen_subject *one = chosen->subjects;
    while (one->who != who)
        one++;
    subject_close(one->who);
    text_free(&one->path);
    memmove(one, one + 1, (size_t)(chosen->subjects + --chosen->count - one) * sizeof *one);
}

void selection_close(selection *chosen)
{
    while (chosen->count > 0)
        selection_remove(chosen, chosen->subjects[chosen->count - 1].who);
}

/* Beside a solution of the judge's problem, the default sizes stop at the judge's largest. */
static bool has_size(const selection *chosen, unsigned n)
{
    if (chosen->sizes.min != 0)
        return n >= chosen->sizes.min && n <= chosen->sizes.max;
    for (size_t i = 0; i < chosen->count && n > PG_JUDGE_MAX_N; i++)
        if (chosen->subjects[i].timing == TIMING_CASES)
            return false;
    for (size_t i = 0; i < PG_COUNT(default_sizes); i++)
        if (default_sizes[i] == n)
            return true;
    return false;
}

bool selection_has(const selection *chosen, const pg_family *family, unsigned n)
{
    if (n < pg_family_min_n(family) || !has_size(chosen, n))
        return false;
    if (chosen->families == 0)
        return family == pg_family_find(DEFAULT_FAMILY) ||
               (chosen->default_set && n == PG_JUDGE_MAX_N);
    return chosen->families & family_bit(family);
}
