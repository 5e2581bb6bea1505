#include "subject/solution.h"

#define OUTPUT_PER_CASE 64

static solution_outcome outcome_of(const process_result *run)
{
    static const solution_outcome outcomes[] = {
        [PROCESS_EXITED] = SOLUTION_CRASH,
        [PROCESS_SIGNALLED] = SOLUTION_CRASH,
        [PROCESS_CPU_LIMIT] = SOLUTION_TIME_LIMIT,
        [PROCESS_IDLE_LIMIT] = SOLUTION_TIME_LIMIT,
        [PROCESS_MEMORY_LIMIT] = SOLUTION_MEMORY_LIMIT,
        [PROCESS_OUTPUT_LIMIT] = SOLUTION_OUTPUT_LIMIT,
    };
    return process_succeeded(run) ? SOLUTION_ANSWERED : outcomes[run->end];
}

pg_status solution_run(const solution *program, const pg_perm *cases, size_t count,
                       pg_winner *winners, solution_result *result, pg_error *error)
{
    text input = {0};
    text_add_cases(&input, cases, count);
    process_request request = {program->argv, input.bytes, input.size, program->limits};
    if (request.limits.output == 0)
        request.limits.output = PG_MIB + (uint64_t)count * OUTPUT_PER_CASE;
    pg_status status = text_status(&input, error);
    if (status == PG_OK)
        status = process_run(&request, &result->run, error);
    text_free(&input);
    PG_TRY(status);

    const text *output = &result->run.output;
    text_clear(&result->detail);
    result->outcome = outcome_of(&result->run);
    if (result->outcome != SOLUTION_ANSWERED)
        process_describe(&result->run, &request.limits, &result->detail);
    else if (!solution_parse_output(output->bytes, output->size, winners, count, &result->detail))
        result->outcome = SOLUTION_BAD_OUTPUT;
    return text_status(&result->detail, error);
}

void solution_result_free(solution_result *result)
{
    text_free(&result->detail);
    process_result_free(&result->run);
}

const char *solution_outcome_name(solution_outcome outcome)
{
    static const char *const names[] = {
        [SOLUTION_ANSWERED] = "answered",
        [SOLUTION_BAD_OUTPUT] = "bad-output",
        [SOLUTION_CRASH] = "crash",
        [SOLUTION_TIME_LIMIT] = "time-limit",
        [SOLUTION_MEMORY_LIMIT] = "memory-limit",
        [SOLUTION_OUTPUT_LIMIT] = "output-limit",
    };
    return names[outcome];
}
