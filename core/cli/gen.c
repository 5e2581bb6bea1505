/* permgame gen: seeded input in the judge's layout. */
#include <inttypes.h>

#include "cli/commands.h"
#include "game/random.h"
#include "support/messages.h"
#include "support/values.h"

typedef struct settings {
    uint64_t cases;
    size_range sizes;
    const pg_family *family;
    seed_choice seed;
} settings;

static pg_status settle_sizes(settings *chosen, pg_error *error)
{
    const unsigned least = pg_family_min_n(chosen->family);
    if (chosen->sizes.min == 0)
        chosen->sizes = (size_range){PG_JUDGE_MIN_N, PG_JUDGE_MAX_N};
    if (chosen->sizes.max < least)
        return PG_FAIL(error, PG_BAD_INPUT, "--n: found %u, expected at least %u for the family %s",
                       chosen->sizes.max, least, pg_family_name(chosen->family));
    if (chosen->sizes.min < least)
        chosen->sizes.min = least;
    return PG_OK;
}

static pg_status write_cases(const settings *chosen, pg_context *context, pg_error *error)
{
    char buffer[1 << 16];
    size_t used = (size_t)snprintf(buffer, sizeof buffer, "%" PRIu64 "\n", chosen->cases);
    pg_random random = {chosen->seed.value};
    const unsigned span = chosen->sizes.max - chosen->sizes.min + 1;
    pg_draw draw = {.family = chosen->family, .seed = chosen->seed.value};
    for (; draw.index < chosen->cases; draw.index++) {
        pg_perm perm;
        draw.n = chosen->sizes.min + pg_random_below(&random, span);
        PG_TRY(pg_generate(context, &draw, &perm, error));
        used += pg_format_case(&perm, buffer + used);
        if (sizeof buffer - used < PG_CASE_TEXT_SIZE) {
            PG_TRY(write_results(buffer, used, error));
            used = 0;
        }
    }
    return write_results(buffer, used, error);
}

static int gen(void *user, const command_line *line)
{
    (void)line;
    settings *chosen = user;
    pg_context *context = NULL;
    pg_error error;
    pg_status status = settle_sizes(chosen, &error);
    if (status == PG_OK)
        status = pg_context_create(NULL, &context, &error);
    if (status == PG_OK && chosen->seed.drawn)
        say("seed %" PRIu64, chosen->seed.value);
    if (status == PG_OK)
        status = write_cases(chosen, context, &error);
    pg_context_destroy(context);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int gen_command(const char *const *argv)
{
    settings chosen = {.cases = PG_JUDGE_MAX_CASES,
                       .family = pg_family_find("uniform"),
                       .seed = {.value = draw_seed(), .drawn = true}};
    const option options[] = {
        {"cases", "T", parse_count, &chosen.cases, "how many (default: 100)"},
        {"n", "N|A-B", parse_sizes, &chosen.sizes, "their sizes, within 1-36 (default: 2-15)"},
        {"family", "NAME", parse_family, &chosen.family,
         "one of 'permgame families' (default: uniform)"},
        {"seed", "S", parse_seed, &chosen.seed,
         "a number, or random (the default), which prints its choice on stderr"},
        {0},
    };
    const command_syntax syntax = {
        "gen [OPTION...]",
        "Writes random cases in the judge's layout. A seed gives the same cases on every\n"
        "platform. No case is increasing, unless n is 1.\n",
        {options},
    };
    return command_run(&syntax, argv, gen, &chosen);
}
