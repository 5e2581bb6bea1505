#include "verify/plan/request.h"

#include <stdio.h>
#include <string.h>

#include "support/files.h"
#include "system/cpu.h"

#define MAX_RANDOM UINT64_C(1000000000000000000) /* with 20! more, totals still fit 63 bits */

request request_defaults(const char *name)
{
    return (request){
        .command = name,
        .seed = {DEFAULT_SEED},
        .threads = default_threads(),
        .shard = {1, 1},
        .program.limits = {.cpu_seconds = DEFAULT_CPU_SECONDS,
                           .memory = DEFAULT_MEMORY_MB * PG_MIB},
    };
}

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

uint64_t family_bit(const pg_family *family)
{
    size_t i = 0;
    while (pg_family_at(i) != family)
        i++;
    return UINT64_C(1) << i;
}

static pg_status add_family(const char *word, void *target, pg_error *error)
{
    const pg_family *family;
    PG_TRY(parse_family(word, &family, error));
    *(uint64_t *)target |= family_bit(family);
    return PG_OK;
}

static pg_status parse_families(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_family, target, error);
}

static pg_status add_solver(const char *word, void *target, pg_error *error)
{
    solver_list *list = target;
    const pg_solver *solver;
    PG_TRY(parse_solver(word, &solver, error));
    for (size_t i = 0; i < list->count; i++)
        if (list->solvers[i] == solver)
            return PG_FAIL(error, PG_BAD_INPUT, "found %s twice, expected each solver once", word);
    if (list->count == MAX_NAMED_SOLVERS)
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d solvers", MAX_NAMED_SOLVERS);
    list->solvers[list->count++] = solver;
    return PG_OK;
}

static pg_status parse_solvers(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_solver, target, error);
}

static pg_status add_input(const char *word, void *target, pg_error *error)
{
    path_list *list = target;
    if (list->count == MAX_INPUTS)
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d input files", MAX_INPUTS);
    return parse_string(word, &list->paths[list->count++], error);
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

option_group plan_options(request *asked)
{
    return (option_group){{
        {"exhaustive", "N", parse_exhaustive, &asked->exhaustive,
         "every permutation of every size up to N, at most 20"},
        {"random", "COUNT", parse_random, &asked->random, "COUNT random cases in all"},
        {"n", "N|A-B", parse_sizes, &asked->sizes, "the sizes of random cases (default: 2-15)"},
        {"family", "A,B,...", parse_families, &asked->families,
         "their families (default: all of 'permgame families')"},
        {"seed", "S", parse_seed, &asked->seed, "a number (default: 1), or random"},
        {"time", "SECONDS", parse_positive, &asked->seconds,
         "alone: draw random cases for this long; with a count: give up after this long"},
        {"input", "FILE...", add_input, &asked->inputs,
         "the cases of these files in the judge's format, instead"},
        threads_option(&asked->threads),
    }};
}

option_group solver_options(request *asked)
{
    return (option_group){{
        {"solvers", "A,B,...", parse_solvers, &asked->named,
         "only these; with a count, each sees every case up to its largest n"},
        {"isa", "best|all", parse_isa, &asked->isa,
         "or one instruction set by name (default: all in the default plan, otherwise best)"},
        table_memory_option(&asked->table_memory),
        {"shard", "I/K", parse_shard, &asked->shard,
         "run part I of K, from 1; 'permgame merge' joins their --json"},
        {"checkpoint", "FILE", parse_string, &asked->checkpoint,
         "save progress there every second, and resume from it"},
        {"mpi", NULL, NULL, &asked->mpi, "share the work among the ranks of mpirun"},
    }};
}

option_group program_options(request *asked)
{
    return (option_group){{
        {"time-limit", "SECONDS", parse_positive, &asked->program.limits.cpu_seconds,
         "CPU time for one batch (default: 10)"},
        {"memory-limit", "MB", parse_megabytes, &asked->program.limits.memory,
         "resident memory, in units of 2^20 bytes (default: 512)"},
        {"increasing", NULL, NULL, &asked->increasing,
         "also send increasing starts, which the judge never does"},
        {"shrink-time", "SECONDS", parse_positive, &asked->shrink_seconds,
         "the budget for shrinking (default: 15, and more for a time-limit)"},
    }};
}

option_group report_options(request *asked)
{
    return (option_group){{
        {"json", "FILE", parse_string, &asked->json, "write the report as JSON; - is stdout"},
        {"junit", "FILE", parse_string, &asked->junit, "write the report as JUnit XML"},
        {"out", "DIR", parse_string, &asked->out,
         "where findings are saved (default: " DEFAULT_OUT ")"},
    }};
}

static bool is_counted(const request *asked)
{
    return asked->exhaustive.given || asked->random.given || asked->inputs.count > 0;
}

bool request_is_default(const request *asked)
{
    return !is_counted(asked) && asked->seconds == 0;
}

bool request_is_endless(const request *asked)
{
    return !is_counted(asked) && asked->seconds > 0;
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
    if (asked->inputs.count > 0 &&
        (asked->exhaustive.given || asked->random.given || shapes_random))
        return "--input takes the place of --exhaustive, --random, --n and --family";
    if (asked->exhaustive.given && !asked->random.given && shapes_random)
        return "--n and --family shape random cases: add --random COUNT";
    if (asked->shard.count > 1 && request_is_endless(asked))
        return "--shard needs a counted plan: add --exhaustive N or --random COUNT";
    if (asked->shard.count > 1 && asked->seed.drawn)
        return "--shard needs the same seed in every shard: give --seed a number";
    return NULL;
}

pg_status request_complete(request *asked, const command_line *line, pg_error *error)
{
    asked->program.argv = line->program;
    if (line->operand_count > 0 && asked->inputs.count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "unexpected argument '%.200s'; %s", line->operands[0],
                       strcmp(asked->command, "check") == 0 ? "the program goes after --"
                                                            : "files go after --input");
    for (size_t i = 0; i < line->operand_count; i++)
        PG_TRY(add_input(line->operands[i], &asked->inputs, error));
    const char *contradiction = find_contradiction(asked);
    return contradiction ? PG_FAIL(error, PG_BAD_INPUT, "%s", contradiction) : PG_OK;
}

static pg_status require_apart(const char *output, const char *const *others, size_t count,
                               pg_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (others[i] && file_is_same(output, others[i]))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%s: writing it would overwrite %s; name another file", output,
                           others[i]);
    return PG_OK;
}

pg_status request_check_outputs(const request *asked, const char *const *operands, pg_error *error)
{
    if (asked->out)
        PG_TRY(directory_create(asked->out, error));
    size_t operand_count = 0;
    while (operands && operands[operand_count])
        operand_count++;
    const char *const outputs[] = {asked->json, asked->junit, asked->checkpoint};
    for (size_t i = 0; i < PG_COUNT(outputs); i++) {
        if (!outputs[i])
            continue;
        PG_TRY(require_apart(outputs[i], outputs, i, error));
        if (strcmp(outputs[i], "-") == 0)
            continue;
        PG_TRY(require_apart(outputs[i], asked->inputs.paths, asked->inputs.count, error));
        PG_TRY(require_apart(outputs[i], operands, operand_count, error));
        PG_TRY(file_check_writable(outputs[i], error));
    }
    return PG_OK;
}
