#include "timing/selection.h"

#include <stdio.h>

static const unsigned default_sizes[] = {6, 8, 10, 12, 15, 18, 21, 24};

static bool is_taken(const selection *chosen, const char *name)
{
    for (size_t i = 0; i < chosen->count; i++)
        if (strcmp(chosen->subjects[i].name, name) == 0)
            return true;
    return pg_solver_find(name) || strcmp(name, SUBJECT_AUTOMATIC) == 0;
}

/*
 * The file's name; or, where that is taken, with its folder ("bob:a.py"); or else with a number.
 * Google Benchmark's names are divided by slashes, so it cannot be a path.
 */
static void name_after_file(const selection *chosen, const char *path, char name[NAME_PART_SIZE])
{
    enum {
        ROOM = NAME_PART_SIZE - sizeof " #99"
    };
    const char *file = basename(path), *folder = file > path ? file - 1 : file;
    while (folder > path && folder[-1] != '/')
        folder--;
    snprintf(name, NAME_PART_SIZE, "%.*s", ROOM, file);
    if (is_taken(chosen, name)) {
        snprintf(name, NAME_PART_SIZE, "%.*s", ROOM, folder);
        *strchrnul(name, '/') = strchr(name, '/') ? ':' : '\0';
    }
    if (is_taken(chosen, name))
        snprintf(name, NAME_PART_SIZE, "%.*s #%u", ROOM, file, (uint8_t)(chosen->count + 1) % 100U);
}

pg_status selection_add(selection *chosen, subject *who, timing how, const char *path,
                        pg_error *error)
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
    if (path) {
        text_add(&added->path, path);
        name_after_file(chosen, about->name, added->name);
    } else {
        snprintf(added->name, NAME_PART_SIZE, "%s",
                 how == TIMING_BY_NAME ? about->name : PROGRAM_SOLVER);
    }
    chosen->count++;
    return PG_OK;
}

void selection_remove_last(selection *chosen)
{
    chosen_subject *last = &chosen->subjects[--chosen->count];
    subject_close(last->who);
    text_free(&last->path);
}

void selection_close(selection *chosen)
{
    while (chosen->count > 0)
        selection_remove_last(chosen);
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
