#include <math.h>

#include "support/cases.h"
#include "support/progress.h"
#include "text/growth.h"
#include "verify/cause/cause.h"

#define FIRST_N 5
#define PROBE_SECONDS 1
#define NOISE_SECONDS 0.004 /* with half of the start-up, what a batch must take to be measured */

/* The CPU seconds of a full batch of random cases, or NAN. */
static double batch_seconds(trials *t, unsigned n, double limit)
{
    pg_perm cases[PG_JUDGE_MAX_CASES];
    draw_cases((pg_draw){.n = n}, cases, PG_COUNT(cases), NULL);
    return trial_probe(t, cases, PG_COUNT(cases), limit) ? t->latest.run.process.cpu_seconds
                                                         : (double)NAN;
}

void find_growth(trials *t)
{
    progress_phase("measuring how its time grows");
    const double start_up = batch_seconds(t, 2, PROBE_SECONDS + 2 * t->quickest_run);
    double seconds[PG_MAX_N + 1] = {0};
    for (unsigned n = FIRST_N; isfinite(start_up) && n <= PG_JUDGE_MAX_N; n++) {
        const double own = batch_seconds(t, n, PROBE_SECONDS + 2 * start_up) - start_up;
        if (isnan(own))
            break;
        seconds[n] = own > NOISE_SECONDS + start_up / 2 ? own : 0;
    }
    t->finding->growth = growth_of(seconds);
}
