#include "timing/flags.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/messages.h"
#include "support/values.h"
#include "text/allocate.h"

#define PREFIX "--benchmark_"
#define DEFAULT_MIN_TIME "0.1"
#define ADDED_FLAGS 3

void flags_split(const char *const *argv, flags *out)
{
    size_t count = 0;
    while (argv[count])
        count++;
    *out = (flags){allocate(count + 1, sizeof(char *)),
                   allocate(count + ADDED_FLAGS + 1, sizeof(char *))};
    bool in_program = false;
    for (size_t i = 0, kept = 0; i < count; i++) {
        in_program = in_program || strcmp(argv[i], "--") == 0;
        if (!in_program && strncmp(argv[i], PREFIX, strlen(PREFIX)) == 0)
            out->theirs[out->count++] = argv[i];
        else
            out->ours[kept++] = argv[i];
    }
}

void flags_free(flags *all)
{
    free(all->ours);
    free(all->theirs);
}

/* What follows "--benchmark_NAME=" in `flag`, or NULL if it is another flag. */
static const char *value_in(const char *flag, const char *name)
{
    const char *rest = flag + strlen(PREFIX);
    const size_t length = strlen(name);
    return strncmp(rest, name, length) == 0 && rest[length] == '=' ? rest + length + 1 : NULL;
}

const char *flags_value(const flags *all, const char *name, const char *otherwise)
{
    for (size_t i = all->count; i-- > 0;)
        if (value_in(all->theirs[i], name))
            return value_in(all->theirs[i], name);
    char variable[64];
    snprintf(variable, sizeof variable, "BENCHMARK_%s", name);
    for (char *c = variable; *c; c++)
        *c = (char)toupper(*c);
    const char *value = getenv(variable);
    return value ? value : otherwise;
}

bool flags_enabled(const flags *all, const char *name)
{
    static const char *const off[] = {"0", "f", "n", "false", "no", "off"};
    const char *value = flags_value(all, name, "false");
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->theirs[i] + strlen(PREFIX), name) == 0)
            value = "true";
        else if (value_in(all->theirs[i], name))
            value = value_in(all->theirs[i], name);
    }
    for (size_t i = 0; i < PG_COUNT(off); i++)
        if (strcasecmp(value, off[i]) == 0)
            return false;
    return true;
}

/* `pairs` is "KEY=VALUE,...", or NULL. */
static bool has_key(const char *pairs, const char *key)
{
    const size_t length = strlen(key);
    for (const char *pair = pairs; pair; pair = strchr(pair, ',')) {
        pair += *pair == ',';
        if (strncmp(pair, key, length) == 0 && pair[length] == '=')
            return true;
    }
    return false;
}

bool flags_set_context(const flags *all, const char *key)
{
    bool found = has_key(getenv("BENCHMARK_CONTEXT"), key);
    for (size_t i = 0; i < all->count; i++)
        found |= has_key(value_in(all->theirs[i], "context"), key);
    return found;
}

/* Before 1.8 the value is a bare number of seconds; since then it ends in s, or x for a count. */
static pg_status respell_min_time(flags *all, pg_error *error)
{
    const char *word = flags_value(all, "min_time", DEFAULT_MIN_TIME);
    char *unit;
    const double amount = strtod(word, &unit);
    const bool counted = strcmp(unit, "x") == 0;
    if (unit == word || !(amount >= 0 && amount <= 1e9) ||
        (unit[0] && !counted && strcmp(unit, "s") != 0))
        return PG_FAIL(error, PG_BAD_INPUT,
                       PREFIX "min_time: found '%.64s', expected seconds, such as 0.5 or 0.5s",
                       word);
    if (counted && amount > 1 && !BENCHMARK_TIME_HAS_UNIT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       PREFIX "min_time: a count other than 1x needs Google Benchmark 1.8");
    if (counted && amount > 1)
        snprintf(all->min_time, sizeof all->min_time, PREFIX "min_time=%.0fx", amount);
    else
        snprintf(all->min_time, sizeof all->min_time, PREFIX "min_time=%g%s",
                 counted || amount == 0 ? 1e-9 : amount, BENCHMARK_TIME_HAS_UNIT ? "s" : "");
    return PG_OK;
}

pg_status flags_complete(flags *all, int fd, pg_error *error)
{
    uint64_t repetitions;
    if (parse_number(flags_value(all, "repetitions", "1"), 1, 1000000, &repetitions, error) !=
        PG_OK) {
        pg_error_prefix(error, PREFIX "repetitions: ");
        return PG_BAD_INPUT;
    }
    PG_TRY(respell_min_time(all, error));
    snprintf(all->capture, sizeof all->capture, PREFIX "out=/proc/%d/fd/%d", getpid(), fd);

    /* Google Benchmark runs in a child, and cannot see whether our stdout is a terminal. */
    const bool chooses_colour = strcmp(flags_value(all, "color", "auto"), "auto") == 0;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!value_in(all->theirs[i], "min_time"))
            all->theirs[kept++] = all->theirs[i];
    if (chooses_colour)
        all->theirs[kept++] = stdout_takes_colour() ? PREFIX "color=true" : PREFIX "color=false";
    all->theirs[kept++] = all->min_time;
    all->theirs[kept++] = all->capture;
    all->theirs[kept] = NULL;
    all->count = kept;
    return PG_OK;
}
