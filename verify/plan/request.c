#include "verify/plan/request.h"

#include <inttypes.h>
#include <stdio.h>

#include "process/words.h"
#include "support/files.h"
#include "system/cpu.h"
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
    CLEANUP(text_free) text inputs = {0};
    words_add_array(&inputs, operands);
    words_add_array(&inputs, (const char *const[]){asked->stored_plan, NULL});
    PG_TRY(list_input_files(&asked->inputs, &inputs, error));
    CLEANUP(free_pointer) const char **read = words_array(&inputs);
    const char *const outputs[] = {asked->json, asked->junit, asked->markdown, asked->csv,
                                   asked->checkpoint};
    return outputs_check(outputs, PG_COUNT(outputs), read, error);
}

static void add_list(const char *name, const text *items, text *out)
{
    CLEANUP(text_free) text joined = {0};
    text_add_joined(&joined, items, ",");
    if (joined.size > 0) {
        text_format(out, " --%s ", name);
        text_add_shell_word(out, joined.bytes);
    }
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
    CLEANUP(text_free) text families = {0};
    for (size_t i = 0; i < pg_family_count(); i++)
        if (asked->families >> i & 1)
            text_add_item(&families, pg_family_name(pg_family_at(i)));
    add_list("family", &families, out);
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
    if (asked->raw)
        text_add(out, " --raw");
}

/* ---- The options that fill in a request ------------------------------------------------------ */

#define MAX_RANDOM UINT64_C(1000000000000000000) /* with 20! more, totals still fit 63 bits */

static pg_status parse_exhaustive(const char *word, void *target, pg_error *error)
{
    amount *upto = target;
    upto->given = true;
    return parse_number(word, 0, PG_MAX_RANK_N, &upto->value, error);
}

static pg_status parse_random(const char *word, void *target, pg_error *error)
{
    amount *count = target;
    count->given = true;
    return parse_number(word, 0, MAX_RANDOM, &count->value, error);
}

static pg_status add_solver(const char *word, void *target, pg_error *error)
{
    text *names = target;
    if (!text_add_new_item(names, word))
        return PG_FAIL(error, PG_BAD_INPUT, "found %.200s twice, expected each solver once", word);
    return PG_OK;
}

static pg_status parse_solvers(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_solver, target, error);
}

static pg_status parse_input(const char *word, void *target, pg_error *error)
{
    return request_add_input(target, word, error);
}

static pg_status parse_isa(const char *word, void *target, pg_error *error)
{
    isa_choice *choice = target;
    *choice = (isa_choice){.given = true, .all = strcmp(word, "all") == 0};
    if (choice->all || (pg_isa_parse(word, &choice->level) && pg_isa_available(choice->level)))
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT,
                   "found '%.64s', expected best, all, or a level that runs here, such as %s", word,
                   pg_isa_name(pg_isa_best()));
}

static pg_status parse_shard(const char *word, void *target, pg_error *error)
{
    shard *part = target;
    const char *slash = strchr(word, '/');
    char index[24];
    if (slash && slash - word < (int)sizeof index) {
        snprintf(index, sizeof index, "%.*s", (int)(slash - word), word);
        if (parse_number(slash + 1, 1, MAX_SHARDS, &part->count, NULL) == PG_OK &&
            parse_number(index, 1, part->count, &part->index, NULL) == PG_OK)
            return PG_OK;
    }
    return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected I/K with 1 <= I <= K <= %d", word,
                   MAX_SHARDS);
}

static option shrink_time_option(request *asked)
{
    return (option){"shrink-time", "SECONDS", parse_non_negative, &asked->shrink_seconds,
                    "how long to look for a smaller failing input; 0 turns that off (default: 15)"};
}

option_group plan_options(request *asked)
{
    return (option_group){{
        {"exhaustive", "N", parse_exhaustive, &asked->exhaustive,
         "run every permutation of every size up to N, which is at most 20"},
        {"random", "COUNT", parse_random, &asked->random, "run this many random cases"},
        {"n", "N|A-B", parse_sizes, &asked->sizes, "the sizes of random cases (default: 2-15)"},
        {"family", "A,B,...", parse_family_mask, &asked->families,
         "the kinds of random cases (default: all of 'permgame families')"},
        {"seed", "S", parse_seed, &asked->seed,
         "the seed of the random cases: a number (default: 1), or 'random'"},
        {"time", "SECONDS", parse_positive, &asked->seconds,
         "run for this long; with --exhaustive or --random, give up after this long"},
        {"input", "FILE...", parse_input, asked,
         "run only the cases in this file, or in the files of a folder; may be repeated"},
        threads_option(&asked->threads),
    }};
}

option_group solver_options(request *asked)
{
    return (option_group){{
        {"thorough", NULL, NULL, &asked->thorough,
         "also take each solver to its largest sizes and fill its caches, which takes about a "
         "minute and 4 GiB"},
        {"solvers", "A,B,...", parse_solvers, &asked->solvers,
         "compare only these solvers; a plug-in is the path of a file or a folder, such as "
         "./mine.c"},
        {"isa", "best|all", parse_isa, &asked->isa,
         "the instruction sets to run; one may also be named, such as avx2 (default: all in the "
         "default plan, otherwise best)"},
        {"solver-threads", "N", parse_threads, &asked->solver_threads,
         "threads inside each solver, as in 'solve -j N' (default: 1)"},
        table_memory_option(&asked->table_memory),
        {"time-limit", "SECONDS", parse_positive, &asked->settings.limits.cpu_seconds,
         "CPU time that a batch may take beyond 30 times its expected time (default: 10)"},
        {"memory-limit", "MB", parse_memory_limit, &asked->settings,
         "resident memory of a plug-in, in units of 2^20 bytes (default: 512)"},
        shrink_time_option(asked),
        {"shard", "I/K", parse_shard, &asked->shard,
         "run part I of K, from 1; 'permgame merge' joins their --json"},
        {"plan", "REPORT", parse_string, &asked->stored_plan,
         "run the plan of that JSON report, whichever release wrote it"},
        {"checkpoint", "FILE", parse_string, &asked->checkpoint,
         "save progress there every second, and resume from it"},
        {"mpi", NULL, NULL, &asked->mpi, "share the work among the ranks of mpirun"},
    }};
}

option_group limit_options(request *asked)
{
    option_group group = solution_option_group(
        &asked->settings, "CPU time for one batch (default: the judge's for the language, or 10 on "
                          "a file that the judge could not send)");
    option *end = group.rows;
    while (end->name)
        end++;
    *end = shrink_time_option(asked);
    return group;
}

option_group report_options(request *asked)
{
    return (option_group){{
        {"json", "FILE", parse_string, &asked->json, "write the report as JSON; - is stdout"},
        {"junit", "FILE", parse_string, &asked->junit, "write the report as JUnit XML"},
        {"markdown", "FILE", parse_string, &asked->markdown,
         "write the report as Markdown, for a pull request"},
        {"out", "DIR", parse_string, &asked->out,
         "where findings are saved (default: " DEFAULT_OUT ")"},
    }};
}
