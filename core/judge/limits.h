/* The limits on one batch, and their options, which mean the same in every command. */
#ifndef PERMGAME_JUDGE_LIMITS_H
#define PERMGAME_JUDGE_LIMITS_H

#include "process/process.h"
#include "support/values.h"

#define DEFAULT_CPU_SECONDS 10
#define DEFAULT_MEMORY (512 * PG_MIB)

static inline option memory_limit_option(process_limits *limits)
{
    return (option){"memory-limit", "MB", parse_megabytes, &limits->memory,
                    "resident memory of a solution, in units of 2^20 bytes (default: 512)"};
}

#endif
