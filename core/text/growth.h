/* By what factor each further entry multiplies a solution's time. */
#ifndef PERMGAME_TEXT_GROWTH_H
#define PERMGAME_TEXT_GROWTH_H

#include "text/text.h"

typedef struct growth {
    unsigned from_n, to_n;
    double factor; /* 0 if it is not known */
} growth;

/* From the times at the largest sizes. A size that was not timed has 0 or NAN. */
growth growth_of(const double seconds[PG_MAX_N + 1]);

/* Appends a sentence, if the factor is known. */
void growth_describe(growth measured, text *out);

#endif
