#include "compare/statistics.h"

#include <math.h>
#include <stdlib.h>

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
