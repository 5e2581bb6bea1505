/* permgame-bench, to which `permgame` hands bench, compare and report. */
#include "commands.h"
#include "support/options.h"

int main(int argc, char **argv)
{
    static const command commands[] = {
        {"bench", bench_command},
        {"compare", compare_command},
        {"report", report_command},
        {"worker", worker_command},
    };
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
