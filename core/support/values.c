#include "support/values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "game/random.h"
#include "pool/pool.h"
#include "system/cpu.h"
#include "system/memory.h"
#include "text/text.h"

/* Reads the digits at *cursor and moves past them. */
static bool take_number(const char **cursor, uint64_t *number)
{
    if (**cursor < '0' || **cursor > '9')
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*cursor, &end, 10);
    *cursor = end;
    return errno == 0;
}

pg_status parse_number(const char *word, uint64_t min, uint64_t max, uint64_t *number,
                       pg_error *error)
{
    const char *rest = word;
    if (take_number(&rest, number) && *rest == '\0' && *number >= min && *number <= max)
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT,
                   "found '%.64s', expected a whole number from %" PRIu64 " to %" PRIu64, word, min,
                   max);
}

pg_status parse_string(const char *word, void *target, pg_error *error)
{
    *(const char **)target = word;
    return word[0] ? PG_OK : PG_FAIL(error, PG_BAD_INPUT, "found nothing, expected a value");
}

pg_status parse_appended(const char *word, void *target, pg_error *error)
{
    PG_TRY(parse_string(word, &word, error));
    text_format(target, ",%s", word);
    return PG_OK;
}

pg_status parse_count(const char *word, void *target, pg_error *error)
{
    return parse_number(word, 0, INT64_MAX, target, error);
}

static pg_status parse_real(const char *word, bool allow_zero, double *number, pg_error *error)
{
    char *end;
    const double value = strtod(word, &end);
    if (end == word || *end != '\0' || !((allow_zero ? value >= 0 : value > 0) && value <= 1e9))
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected a number %s 1e9, such as 2.5",
                       word, allow_zero ? "from 0 to" : "above 0 and at most");
    *number = value;
    return PG_OK;
}

pg_status parse_positive(const char *word, void *target, pg_error *error)
{
    return parse_real(word, false, target, error);
}

pg_status parse_non_negative(const char *word, void *target, pg_error *error)
{
    return parse_real(word, true, target, error);
}

pg_status parse_threads(const char *word, void *target, pg_error *error)
{
    uint64_t threads;
    PG_TRY(parse_number(word, 1, PG_MAX_THREADS, &threads, error));
    *(unsigned *)target = (unsigned)threads;
    return PG_OK;
}

pg_status parse_megabytes(const char *word, void *target, pg_error *error)
{
    uint64_t megabytes;
    PG_TRY(parse_number(word, 1, UINT32_MAX, &megabytes, error));
    *(uint64_t *)target = megabytes * PG_MIB;
    return PG_OK;
}

option table_memory_option(uint64_t *target)
{
    return (option){"table-memory", "MB", parse_megabytes, target,
                    "for the solver 'table' (default: 128, which reaches n=12; 1024 reaches n=13)"};
}

option threads_option(unsigned *target)
{
    return (option){
        "jobs", "N", parse_threads, target, "threads (default: the CPUs that this process may use)",
        'j'};
}

unsigned default_threads(void)
{
    const unsigned cpus = pg_cpu_count();
    return cpus < PG_MAX_THREADS ? cpus : PG_MAX_THREADS;
}

pg_status parse_sizes(const char *word, void *target, pg_error *error)
{
    const char *rest = word;
    uint64_t min = 0;
    bool valid = take_number(&rest, &min);
    uint64_t max = min;
    if (valid && *rest == '-') {
        rest++;
        valid = take_number(&rest, &max);
    }
    if (!valid || *rest != '\0' || min < 1 || min > max || max > PG_MAX_N)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.64s', expected a size from 1 to %d, or a range such as 2-15", word,
                       PG_MAX_N);
    *(size_range *)target = (size_range){(unsigned)min, (unsigned)max};
    return PG_OK;
}

uint64_t draw_seed(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return pg_hash(pg_hash((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec), (uint64_t)getpid());
}

pg_status parse_seed(const char *word, void *target, pg_error *error)
{
    seed_choice *seed = target;
    *seed = (seed_choice){.given = true, .drawn = strcmp(word, "random") == 0};
    if (seed->drawn)
        seed->value = draw_seed();
    else if (parse_number(word, 0, UINT64_MAX, &seed->value, NULL) != PG_OK)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.64s', expected a whole number below 2^64, or 'random'", word);
    return PG_OK;
}

static pg_status fail_choice(const char *word, size_t count, const char *(*name_at)(size_t),
                             pg_error *error)
{
    char names[320] = "";
    for (size_t i = 0; i < count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), i ? ", %s" : "%s",
                 name_at(i));
    return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected one of %s", word, names);
}

static const char *solver_name_at(size_t index)
{
    return pg_solver_name(pg_solver_at(index));
}

static const char *family_name_at(size_t index)
{
    return pg_family_name(pg_family_at(index));
}

pg_status parse_solver(const char *word, void *target, pg_error *error)
{
    const pg_solver *solver = pg_solver_find(word);
    *(const pg_solver **)target = solver;
    return solver ? PG_OK : fail_choice(word, pg_solver_count(), solver_name_at, error);
}

pg_status parse_family(const char *word, void *target, pg_error *error)
{
    const pg_family *family = pg_family_find(word);
    *(const pg_family **)target = family;
    return family ? PG_OK : fail_choice(word, pg_family_count(), family_name_at, error);
}

uint64_t family_bit(const pg_family *family)
{
    size_t i = 0;
    while (pg_family_at(i) != family)
        i++;
    return UINT64_C(1) << i;
}

static pg_status add_family(const char *word, void *mask, pg_error *error)
{
    const pg_family *family;
    PG_TRY(parse_family(word, &family, error));
    *(uint64_t *)mask |= family_bit(family);
    return PG_OK;
}

pg_status parse_family_mask(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_family, target, error);
}

pg_status parse_list(const char *list, option_parser *parse, void *target, pg_error *error)
{
    CLEANUP(free_pointer) char *items = allocated(strdup(list));
    for (char *rest = items; rest;)
        PG_TRY(parse(strsep(&rest, ","), target, error));
    return PG_OK;
}
