/*
 * Makes a program of docs/example/good.c, with a slowdown of known size, for
 * scripts/calibrate-gate. It times its own work, and then computes for a share of that time. These
 * may be defined before it:
 *
 *     PERCENT   that share
 *     ONE_IN    only one case in so many is slowed down, as a hash of its entries decides
 *     KIND      only a file of this kind is; see is_of_kind()
 *     MEMBERS   for the kind FAMILY, its cases in sorted order: "2 1", "3 1 2",
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef PERCENT
#define PERCENT 0
#endif
#ifndef ONE_IN
#define ONE_IN 1
#endif
#ifndef KIND
#define KIND ANY
#endif
#ifndef MEMBERS
#define MEMBERS ""
#endif

#define MOST_CASES 20000
#define LARGEST_N 15
#define SMALL_N 8
#define CASES_LOOKED_UP 8

typedef enum file_kind {
    ANY,
    FAMILY,
    SMALL,
    REPEATED,
    RELATED,
    START_UP,
} file_kind;

typedef struct game {
    int n;
    int entries[LARGEST_N];
} game;

const char *permutationGame(int n, const int *row);

static const char members[][40] = {MEMBERS};
static game games[MOST_CASES];

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool is_member(const game *one)
{
    char line[64] = "";
    for (int i = 0, size = 0; i < one->n; i++)
        size +=
            snprintf(line + size, sizeof line - (size_t)size, i ? " %d" : "%d", one->entries[i]);
    return bsearch(line, members, sizeof members / sizeof *members, sizeof *members, by_text);
}

static bool is_of_kind(file_kind kind, int count)
{
    bool all_members = true, all_twice = count > 1, one_size = true;
    for (int i = 0; i < count; i++) {
        all_members &= kind != FAMILY || i >= CASES_LOOKED_UP || is_member(&games[i]);
        all_twice &= memcmp(&games[i], &games[i - i % 2], sizeof *games) == 0;
        one_size &= games[i].n == games[0].n;
    }
    return kind == FAMILY     ? all_members
           : kind == SMALL    ? games[0].n == SMALL_N
           : kind == REPEATED ? all_twice
           : kind == RELATED  ? !one_size
                              : kind == ANY;
}

static bool is_chosen(const game *one)
{
    uint64_t hash = 0;
    for (int i = 0; i < one->n; i++) {
        hash = (hash + (uint64_t)one->entries[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash % ONE_IN == 0;
}

/* NOLINTBEGIN(cert-err34-c): it reads as contestants do. */
int main(void)
{
    int count = 0;
    if (scanf("%d", &count) != 1 || count > MOST_CASES)
        return 1;
    /* The start-up's end, after main(), takes about a quarter as long as its beginning. */
    double before = cpu_seconds(), slowed = KIND == START_UP ? 1.25 * before : 0;
    for (game *one = games; one < games + count && scanf("%d", &one->n) == 1; one++)
        for (int i = 0; i < one->n && scanf("%d", &one->entries[i]) == 1; i++)
            continue;
    const bool applies = is_of_kind(KIND, count);
    const double reading = (cpu_seconds() - before) / count;
    before = cpu_seconds();
    for (const game *one = games; one < games + count; one++) {
        puts(permutationGame(one->n, one->entries));
        const double after = cpu_seconds();
        slowed += applies && is_chosen(one) ? reading + after - before : 0;
        before = after;
    }
    while (cpu_seconds() < before + slowed * PERCENT / 100)
        continue;
    return 0;
}
/* NOLINTEND(cert-err34-c) */
