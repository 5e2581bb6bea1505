#include "verify/plan/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "process/words.h"
#include "support/files.h"
#include "verify/plan/plan_inputs.h"

request request_defaults(const char *name)
{
    return (request){
        .command = name,
        .seed = {DEFAULT_SEED},
        .threads = default_threads(),
        .shard = {1, 1},
        .settings.limits = {.cpu_seconds = DEFAULT_CPU_SECONDS, .memory = DEFAULT_MEMORY},
        .shrink_seconds = -1,
    };
}

void request_free(request *asked)
{
    text_free(&asked->solvers);
}

pg_status request_add_input(request *asked, const char *path, pg_error *error)
{
    path_list *list = &asked->inputs;
    if (list->count == MAX_INPUTS)
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d input files; name their folder",
                       MAX_INPUTS);
    return parse_string(path, &list->paths[list->count++], error);
}

static bool is_counted(const request *asked)
{
    return asked->exhaustive.given || asked->random.given || asked->inputs.count > 0;
}

bool request_is_default(const request *asked)
{
    return asked->thorough || (!is_counted(asked) && asked->seconds == 0);
}

bool request_is_endless(const request *asked)
{
    return !asked->thorough && !is_counted(asked) && asked->seconds > 0;
}

const char *request_out(const request *asked)
{
    return asked->out ? asked->out : DEFAULT_OUT;
}

static const char *find_contradiction(const request *asked)
{
    if (asked->checkpoint && file_is_stdout(asked->checkpoint))
        return "--checkpoint needs a file of its own";
    const bool shapes_random = asked->sizes.min != 0 || asked->families != 0;
    if (asked->thorough && (is_counted(asked) || shapes_random || asked->stored_plan))
        return "--thorough takes the place of --exhaustive, --random, --n, --family, --input and "
               "--plan";
    if (asked->inputs.count > 0 &&
        (asked->exhaustive.given || asked->random.given || shapes_random))
        return "--input takes the place of --exhaustive, --random, --n and --family";
    if (asked->stored_plan && (asked->exhaustive.given || asked->random.given || shapes_random ||
                               asked->seed.given || asked->isa.given))
        return "--plan takes the place of --exhaustive, --random, --n, --family, --seed and --isa";
    if (asked->exhaustive.given && !asked->random.given && shapes_random)
        return "--n and --family shape random cases: add --random COUNT";
    if (asked->shard.count > 1 && request_is_endless(asked) && !asked->stored_plan)
        return "--shard needs a counted plan: add --exhaustive N or --random COUNT";
    if (asked->shard.count > 1 && asked->seed.drawn)
        return "--shard needs the same seed in every shard: give --seed a number";
    return NULL;
}

pg_status request_validate(const request *asked, pg_error *error)
{
    const char *contradiction = find_contradiction(asked);
    return contradiction ? PG_FAIL(error, PG_BAD_INPUT, "%s", contradiction) : PG_OK;
}

pg_status request_check_outputs(const request *asked, const char *const *operands, pg_error *error)
{
    if (asked->out)
        PG_TRY(directory_create(asked->out, error));
    text inputs = {0};
    words_add_array(&inputs, operands);
    words_add_array(&inputs, (const char *const[]){asked->stored_plan, NULL});
    pg_status status = list_input_files(&asked->inputs, &inputs, error);
    const char **read = words_array(&inputs);
    const char *const outputs[] = {asked->json, asked->junit, asked->markdown, asked->csv,
                                   asked->checkpoint};
    if (status == PG_OK)
        status = outputs_check(outputs, PG_COUNT(outputs), read, error);
    free(read);
    text_free(&inputs);
    return status;
}

static void add_list(const char *name, const text *items, text *out)
{
    text joined = {0};
    text_add_joined(&joined, items, ",");
    if (joined.size > 0) {
        text_format(out, " --%s ", name);
        text_add_shell_word(out, joined.bytes);
    }
    text_free(&joined);
}

void request_describe(const request *asked, text *out)
{
    if (asked->thorough)
        text_add(out, " --thorough");
    if (asked->exhaustive.given)
        text_format(out, " --exhaustive %" PRIu64, asked->exhaustive.value);
    if (asked->random.given)
        text_format(out, " --random %" PRIu64, asked->random.value);
    if (asked->sizes.min != 0)
        text_format(out, " --n %u-%u", asked->sizes.min, asked->sizes.max);
    text families = {0};
    for (size_t i = 0; i < pg_family_count(); i++)
        if (asked->families >> i & 1)
            text_add_item(&families, pg_family_name(pg_family_at(i)));
    add_list("family", &families, out);
    text_free(&families);
    if (request_is_endless(asked))
        text_format(out, " --time %g", asked->seconds);
    if (asked->seed.drawn)
        text_add(out, " --seed random");
    else if (asked->seed.given)
        text_format(out, " --seed %" PRIu64, asked->seed.value);
    for (size_t i = 0; i < asked->inputs.count; i++) {
        text_add(out, " --input ");
        text_add_shell_word(out, asked->inputs.paths[i]);
    }
    add_list("solvers", &asked->solvers, out);
    if (asked->isa.given)
        text_format(out, " --isa %s", asked->isa.all ? "all" : pg_isa_name(asked->isa.level));
    if (asked->solver_threads > 1)
        text_format(out, " --solver-threads %u", asked->solver_threads);
    if (asked->increasing)
        text_add(out, " --increasing");
}
