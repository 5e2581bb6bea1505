/* Subjects that are programs: each run is a process, which reads the judge's format. */
#include "subject/kind.h"
#include "subject/solution.h"

#define OUTPUT_PER_CASE 64

static pg_status run(session *s, const run_request *asked, pg_error *error)
{
    run_result *result = asked->result;
    text input = {0};
    text_add_cases(&input, asked->cases, asked->count);
    process_request request = {.argv = s->subject->data,
                               .input = input.bytes,
                               .input_size = input.size,
                               .limits = session_limits(s)};
    if (request.limits.output == 0)
        request.limits.output = PG_MIB + (uint64_t)asked->count * OUTPUT_PER_CASE;
    pg_status status = text_status(&input, error);
    if (status == PG_OK)
        status = process_run(&request, &result->process, error);
    text_free(&input);
    PG_TRY(status);

    run_result_conclude(result, &request.limits);
    const text *output = &result->process.output;
    if (result->verdict == VERDICT_PASS &&
        !solution_parse_output(output->bytes, output->size, asked->winners, asked->count,
                               &result->detail))
        result->verdict = VERDICT_BAD_OUTPUT;
    return PG_OK;
}

static const subject_kind command_kind = {run};

pg_status subject_open_command(const char *const *argv, const subject_settings *settings,
                               subject **opened, pg_error *error)
{
    PG_TRY(subject_create(&command_kind, settings, opened, error));
    subject *who = *opened;
    who->data = (void *)argv;
    who->traits.own_process = true;
    who->traits.simplest_hint = "It fails on the simplest input of all: is the command right?";
    who->traits.threads_hint = "Several copies run at once in one directory. If it uses a scratch "
                               "file there, try -j 1.";
    text_add_command(&who->name, argv);
    text_format(&who->words, "-- %s", text_string(&who->name));
    return subject_finish(opened, PG_OK, error);
}
