#include "suite/context.h"

#include <string.h>

#include "results/results.h"
#include "system/kernel_file.h"

/* Written by build_info.cmake. */
extern const char build_commit[], build_compiler[], build_flags[];

static const char *cpu_name(void)
{
    static char about[4096];
    char *line = NULL;
    if (pg_kernel_file_read("/proc/cpuinfo", about, sizeof about))
        line = strstr(about, "model name");
    char *colon = line ? strstr(line, ": ") : NULL;
    if (!colon)
        return "unknown";
    colon[strcspn(colon, "\n")] = '\0';
    return colon + 2;
}

void context_describe(shim_fact facts[CONTEXT_FACTS])
{
    const shim_fact all[CONTEXT_FACTS] = {
        {RESULTS_FORMAT_KEY, RESULTS_FORMAT},
        {"permgame_version", pg_version()},
        {"commit", build_commit},
        {"compiler", build_compiler},
        {"flags", build_flags},
        {"isa", pg_isa_name(pg_isa_best())},
        {"cpu", cpu_name()},
    };
    memcpy(facts, all, sizeof all);
}
