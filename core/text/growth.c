#include "text/growth.h"

#include <math.h>

/* Odd and even sizes differ in how soon a search finds a win, so two of a kind are best. */
growth growth_of(const double seconds[PG_MAX_N + 1])
{
    unsigned to = PG_MAX_N;
    while (to > 0 && !(seconds[to] > 0))
        to--;
    growth found = {0};
    for (unsigned from = to; from-- > 1;) {
        if (!(seconds[from] > 0) || (found.factor > 0 && to - from > 2))
            continue;
        found = (growth){from, to, pow(seconds[to] / seconds[from], 1.0 / (to - from))};
    }
    return found;
}

void growth_describe(growth measured, text *out)
{
    if (measured.factor > 0)
        text_format(out, "From n = %u to n = %u, each further entry multiplies its time by %.1f.",
                    measured.from_n, measured.to_n, measured.factor);
}
