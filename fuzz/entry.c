/* Where an engine enters a target. */
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    limit_cpu_time("the target", SECONDS_PER_INPUT);
    test_input(data, size);
    limit_cpu_time("", 0);
    return 0;
}
