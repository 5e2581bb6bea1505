#include "results/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "text/text.h"

#define LEAST_FREEDOM 5 /* that uneven samples can bring it down to */
#define PANELS 512
#define BISECTIONS 40

void moments_add(moments *sums, double value)
{
    const double distance = value - sums->mean;
    sums->count++;
    sums->mean += distance / (double)sums->count;
    sums->squares += distance * (value - sums->mean);
}

static double variance_of_mean(const moments *sums)
{
    const double count = (double)sums->count;
    return sums->count > 1 ? sums->squares / (count - 1) / count : (double)NAN;
}

estimate estimate_mean(const moments *differences)
{
    return (estimate){differences->mean, sqrt(variance_of_mean(differences)),
                      (double)differences->count - 1};
}

estimate estimate_difference(const moments *before, const moments *after)
{
    const double a = variance_of_mean(before), b = variance_of_mean(after);
    estimate difference = {after->mean - before->mean, sqrt(a + b), 1};
    if (a + b > 0)
        difference.freedom =
            (a + b) * (a + b) /
            (a * a / (double)(before->count - 1) + b * b / (double)(after->count - 1));
    return difference;
}

void pair_list_add(pair_list *list, cost_pair one)
{
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = one;
}

cost_pair pair_list_means(const pair_list *list)
{
    cost_pair means = {0};
    for (const cost_pair *one = list->items; one < list->items + list->count; one++) {
        means.before += one->before / (double)list->count;
        means.after += one->after / (double)list->count;
    }
    return means;
}

/*
 * The mean of a weighted sum of each pair. The degrees of freedom are Satterthwaite's: those of a
 * normal sample whose variance would be as uncertain as this one's is by its fourth moment.
 */
static estimate weighted_mean(const pair_list *list, cost_pair weights)
{
    const cost_pair means = pair_list_means(list);
    const double count = (double)list->count;
    double squares = 0, fourths = 0;
    for (const cost_pair *one = list->items; one < list->items + list->count; one++) {
        const double distance = weights.before * (one->before - means.before) +
                                weights.after * (one->after - means.after);
        squares += distance * distance;
        fourths += pow(distance, 4);
    }
    const double freedom = 2 / (fourths / (squares * squares) - 1 / count);
    return (estimate){weights.before * means.before + weights.after * means.after,
                      sqrt(squares / (count - 1) / count),
                      fmin(count - 1, fmax(freedom, LEAST_FREEDOM))};
}

/* The logarithm of a mean moves by the change in that mean divided by the mean: the delta method.
 */
mean_ratio estimate_ratio(const ratio_request *asked)
{
    const cost_pair whole = pair_list_means(asked->costs);
    cost_pair overhead = asked->overhead ? pair_list_means(asked->overhead) : (cost_pair){0};
    const bool before_is_less = overhead.before < overhead.after;
    if (asked->shared_overhead)
        overhead.before = overhead.after = fmin(overhead.before, overhead.after);
    const cost_pair lacking = {overhead.before - (1 - asked->least_share) * whole.before,
                               overhead.after - (1 - asked->least_share) * whole.after};
    const double kept = fmax(0, fmax(lacking.before, lacking.after));
    const cost_pair means = {whole.before - overhead.before + kept,
                             whole.after - overhead.after + kept};

    cost_pair weights = {-1 / means.before, 1 / means.after};
    estimate found = weighted_mean(asked->costs, weights);
    found.value = log(means.after / means.before);
    if (asked->shared_overhead) {
        const double both = weights.before + weights.after;
        weights = before_is_less ? (cost_pair){both, 0} : (cost_pair){0, both};
    }
    if (asked->overhead) {
        const estimate part = weighted_mean(asked->overhead, weights);
        const double a = pow(found.standard_error, 2), b = pow(part.standard_error, 2);
        found.standard_error = sqrt(a + b);
        if (a + b > 0)
            found.freedom = (a + b) * (a + b) / (a * a / found.freedom + b * b / part.freedom);
    }
    return (mean_ratio){means, found, kept > 0};
}

/*
 * With t = sqrt(freedom) / tan(angle), the density of t becomes sin(angle)^(freedom - 1) times a
 * constant, so the tail is a short integral from 0, which the midpoint rule takes.
 */
static double tail_within(double angle, double freedom)
{
    double sum = 0;
    for (int i = 0; i < PANELS; i++)
        sum += pow(sin(angle * (i + 0.5) / PANELS), freedom - 1);
    const double constant = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI);
    return constant * sum * angle / PANELS;
}

double t_quantile(double tail, double freedom)
{
    freedom = fmin(freedom, 1000); /* close to the normal, and still smooth enough to integrate */
    double low = 0, high = M_PI / 2;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        if (tail_within(middle, freedom) < tail)
            low = middle;
        else
            high = middle;
    }
    return sqrt(freedom) / tan(high);
}

double estimate_margin(estimate known)
{
    return known.standard_error * t_quantile(0.005, known.freedom);
}

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

unsigned size_to_rank(const unsigned timed[PG_MAX_N + 1], ranked_kind kind)
{
    unsigned best = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        if (timed[n] > 0 && (timed[n] >= timed[best] || (kind == RANK_SOLUTIONS && timed[n] >= 2)))
            best = n;
    return best;
}
