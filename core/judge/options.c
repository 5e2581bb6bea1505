#include "judge/options.h"

#include <inttypes.h>

#include "support/values.h"

static pg_status parse_entry(const char *word, void *target, pg_error *error)
{
    const bool function = strcmp(word, "function") == 0;
    if (!function && strcmp(word, "program") != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected program or function", word);
    *(solution_entry *)target = function ? ENTRY_FUNCTION : ENTRY_PROGRAM;
    return PG_OK;
}

static pg_status parse_time_limit(const char *word, void *target, pg_error *error)
{
    subject_settings *settings = target;
    settings->time_rule = strcmp(word, "judge") == 0 ? TIME_OF_JUDGE : TIME_AS_GIVEN;
    if (settings->time_rule == TIME_OF_JUDGE ||
        parse_positive(word, &settings->limits.cpu_seconds, error) == PG_OK)
        return PG_OK;
    pg_error_append(error, ", or judge");
    return PG_BAD_INPUT;
}

option_group solution_option_group(subject_settings *settings, const char *time_help)
{
    return (option_group){{
        {"entry", "program|function", parse_entry, &settings->entry,
         "run the main part, or call permutationGame (default: the main part if the source "
         "has code to read input)"},
        {"together", NULL, NULL, &settings->together,
         "the named files, or all the sources below a folder, are one solution"},
        {"time-limit", "SECONDS|judge", parse_time_limit, settings, time_help},
        {"memory-limit", "MB", parse_megabytes, &settings->limits.memory,
         "resident memory of a solution, in units of 2^20 bytes (default: 512)"},
    }};
}

void add_limit_options(const subject_settings *settings, text *out)
{
    if (settings->time_rule == TIME_OF_JUDGE)
        text_add(out, " --time-limit judge");
    else if (settings->time_rule == TIME_AS_GIVEN ||
             settings->limits.cpu_seconds != DEFAULT_CPU_SECONDS)
        text_format(out, " --time-limit %g", settings->limits.cpu_seconds);
    if (settings->limits.memory != DEFAULT_MEMORY)
        text_format(out, " --memory-limit %" PRIu64, settings->limits.memory / PG_MIB);
}
