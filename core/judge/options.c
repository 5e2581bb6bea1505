#include "judge/options.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "process/words.h"
#include "support/own_programs.h"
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

pg_status parse_memory_limit(const char *word, void *target, pg_error *error)
{
    subject_settings *settings = target;
    settings->memory_given = true;
    return parse_megabytes(word, &settings->limits.memory, error);
}

static pg_status take_variant(const char *word, void *target, pg_error *error)
{
    const char **typed = target;
    for (size_t i = 0; i < MAX_VARIANTS; i++)
        if (!typed[i]) {
            typed[i] = word;
            return PG_OK;
        }
    return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d variants", MAX_VARIANTS);
}

option_group solution_option_group(subject_settings *settings, const char *time_help)
{
    return (option_group){{
        {"entry", "program|function", parse_entry, &settings->entry,
         "run the main part, or call permutationGame (default: the main part if the source "
         "has code to read input)"},
        {"together", NULL, NULL, &settings->together,
         "the named files, or all the sources below a folder, are one solution"},
        {"variant", "'NAME=VALUE...'", take_variant, settings->variants,
         "build and run with these variables, such as 'CC=clang CFLAGS=-O3'; give it once for "
         "each variant"},
        {"time-limit", "SECONDS|judge", parse_time_limit, settings, time_help},
        {"memory-limit", "MB", parse_memory_limit, settings,
         "resident memory of a solution, in units of 2^20 bytes (default: 512, or the "
         "judge's limit where that is more)"},
    }};
}

/* ---- Back to a command line --------------------------------------------------------------- */

static bool path_leads_to(const char *program)
{
    for (const char *entry = getenv("PATH"); entry && *entry;) {
        const int length = (int)strcspn(entry, ":");
        char candidate[PATH_MAX];
        char resolved[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/permgame", length, entry);
        if (realpath(candidate, resolved))
            return strcmp(resolved, program) == 0;
        entry += length + (entry[length] == ':');
    }
    return false;
}

static void add_settings(const subject_settings *settings, text *words)
{
    const process_limits *limits = &settings->limits;
    if (settings->time_rule == TIME_OF_JUDGE) {
        WORDS_ADD(words, "--time-limit", "judge");
    } else if (settings->time_rule == TIME_AS_GIVEN || limits->cpu_seconds != DEFAULT_CPU_SECONDS) {
        WORDS_ADD(words, "--time-limit");
        WORDS_FORMAT(words, "%g", limits->cpu_seconds);
    }
    if (settings->memory_given) {
        WORDS_ADD(words, "--memory-limit");
        WORDS_FORMAT(words, "%" PRIu64, limits->memory / PG_MIB);
    }
    if (settings->entry != ENTRY_BY_RULE)
        WORDS_ADD(words, "--entry", settings->entry == ENTRY_PROGRAM ? "program" : "function");
}

void add_replay_command(const text *words, const subject_settings *settings, const text *operands,
                        text *out)
{
    CLEANUP(text_free) text self = {0}, all = {0};
    const bool known = own_program_path("permgame", &self, NULL) == PG_OK;
    WORDS_ADD(&all, known && !path_leads_to(self.bytes) ? self.bytes : "permgame");
    words_add_list(&all, words);
    add_settings(settings, &all);
    words_add_list(&all, operands);
    CLEANUP(free_pointer) const char **argv = words_array(&all);
    text_add_command(out, argv);
}
