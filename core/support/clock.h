/* Wall time. */
#ifndef PERMGAME_SUPPORT_CLOCK_H
#define PERMGAME_SUPPORT_CLOCK_H

#include <time.h>

/* Seconds since some fixed moment; never goes back. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/*
 * For a loop that wakes many times a second: the seconds since *last, which becomes now. A gap of
 * over a second means that this process was suspended, and counts as none.
 */
static inline double clock_lap(double *last)
{
    const double gap = clock_now() - *last;
    *last += gap;
    return gap < 1 ? gap : 0;
}

/* Sleeps for less than a second. A signal may cut it short. */
static inline void clock_nap(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

#endif
