/* permgame gen: seeded input in the judge's layout. */
#include <inttypes.h>

#include "cli/commands.h"
#include "game/random.h"
#include "support/messages.h"
#include "support/values.h"
#include "text/cleanup.h"

typedef struct settings {
    uint64_t cases;
    size_range sizes;
    uint64_t families; /* bit i: pg_family_at(i) */
    seed_choice seed;
} settings;

static pg_status settle_defaults(settings *chosen, pg_error *error)
{
    if (chosen->families == 0)
        PG_TRY(parse_family_mask("uniform", &chosen->families, error));
    if (chosen->sizes.min == 0)
        chosen->sizes = (size_range){PG_JUDGE_MIN_N, PG_JUDGE_MAX_N};
    for (size_t i = 0; i < pg_family_count(); i++) {
        const pg_family *family = pg_family_at(i);
        if ((chosen->families >> i & 1) && chosen->sizes.max < pg_family_min_n(family))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "--n: found %u, expected at least %u for the family %s",
                           chosen->sizes.max, pg_family_min_n(family), pg_family_name(family));
    }
    return PG_OK;
}

static pg_status write_cases(const settings *chosen, pg_error *error)
{
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    PG_TRY(pg_context_create(NULL, &context, error));
    char buffer[1 << 16];
    size_t used = (size_t)snprintf(buffer, sizeof buffer, "%" PRIu64 "\n", chosen->cases);
    pg_random random = {chosen->seed.value};
    const unsigned count = (unsigned)__builtin_popcountll(chosen->families);
    uint64_t waiting = 0; /* the families take turns */
    for (uint64_t i = 0; i < chosen->cases; i++, waiting &= waiting - 1) {
        waiting = waiting ? waiting : chosen->families;
        const pg_family *family = pg_family_at((size_t)__builtin_ctzll(waiting));
        const unsigned least = pg_family_min_n(family);
        const unsigned min = chosen->sizes.min > least ? chosen->sizes.min : least;
        const unsigned n = min + pg_random_below(&random, chosen->sizes.max - min + 1);
        const pg_draw draw = {
            .family = family, .n = n, .seed = chosen->seed.value, .index = i / count};
        pg_perm perm;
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
    pg_error error;
    if (settle_defaults(chosen, &error) != PG_OK)
        return say_error(&error);
    if (chosen->seed.drawn)
        say("seed %" PRIu64, chosen->seed.value);
    return write_cases(chosen, &error) == PG_OK ? EXIT_PASS : say_error(&error);
}

int gen_command(const char *const *argv)
{
    settings chosen = {.cases = PG_JUDGE_MAX_CASES, .seed = {.value = draw_seed(), .drawn = true}};
    const option options[] = {
        {"cases", "T", parse_count, &chosen.cases, "how many (default: 100)"},
        {"n", "N|A-B", parse_sizes, &chosen.sizes, "their sizes, within 1-36 (default: 2-15)"},
        {"family", "A,B", parse_family_mask, &chosen.families,
         "some of 'permgame families', which take turns (default: uniform)"},
        {"seed", "S", parse_seed, &chosen.seed,
         "a number, or random (the default), which prints its choice on stderr"},
        {0},
    };
    const command_syntax syntax = {
        "gen [OPTION...]",
        "Writes random cases in the judge's layout. A seed gives the same cases on every\n"
        "platform. No case is increasing, unless n is 1.\n",
        {options},
        .examples = {"gen --cases 100 --n 15 --seed 1 > input.txt",
                     "gen --family nearly-sorted | permgame solve"},
    };
    return command_run(&syntax, argv, gen, &chosen);
}
