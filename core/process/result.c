/* The part of process.h that tells how a child ended. */
#include "process/process.h"

#include <string.h>

void process_result_free(process_result *result)
{
    text_free(&result->output);
    text_free(&result->stdout_text);
    text_free(&result->stderr_text);
}

bool process_succeeded(const process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

void process_describe(const process_result *result, text *out)
{
    static const char *const excesses[][2] = {
        [PROCESS_STDOUT] = {"printed", "on stdout"},
        [PROCESS_STDERR] = {"printed", "on stderr"},
        [PROCESS_OUTPUT_FILE] = {"wrote", "to OUTPUT_PATH"},
    };
    const process_limits set = result->limits;
    switch (result->end) {
    case PROCESS_EXITED:
        text_format(out, "exited with status %d", result->code);
        break;
    case PROCESS_SIGNALLED:
        text_format(out, "was killed by signal %d (%s)", result->code, strsignal(result->code));
        break;
    case PROCESS_CPU_LIMIT:
        text_format(out, "used more than %s of CPU time", format_seconds(set.cpu_seconds).chars);
        break;
    case PROCESS_IDLE_LIMIT:
        text_format(out, "slept or waited for more than %s",
                    format_seconds(set.idle_seconds).chars);
        break;
    case PROCESS_MEMORY_LIMIT:
        text_format(out, "used more than %s of memory", pg_format_bytes(set.memory).chars);
        break;
    case PROCESS_OUTPUT_LIMIT:
        text_format(out, "%s more than %s %s", excesses[result->too_long][0],
                    pg_format_bytes(result->passed_bytes).chars, excesses[result->too_long][1]);
        break;
    }
}
