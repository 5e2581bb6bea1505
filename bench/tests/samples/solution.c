/*
 * A right solution, for the tests and for scripts/calibrate-gate. These may be defined before it:
 *
 *     PASSES     how many times it solves each case
 *     TOP_DOWN   1 to search with a memo table, 0 to fill the table bottom-up
 *     RARE       if not 0, picks the one uniform case in 500 that is solved ten times as often
 */
#include <stdio.h>
#include <string.h>

#ifndef PASSES
#define PASSES 1
#endif
#ifndef TOP_DOWN
#define TOP_DOWN 0
#endif
#ifndef RARE
#define RARE 0
#endif

enum {
    UNKNOWN,
    LOSING,
    WINNING
};

static int n, entries[15];
static unsigned char states[1 << 15]; /* by the set of positions that are left */

static int is_increasing(unsigned left)
{
    for (int i = 0, last = 0; i < n; i++) {
        if (left >> i & 1) {
            if (entries[i] < last)
                return 0;
            last = entries[i];
        }
    }
    return 1;
}

static int state_of(unsigned left)
{
    int state = LOSING;
    for (int i = is_increasing(left) ? n : 0; i < n && state == LOSING; i++) {
        const unsigned rest = left & ~(1U << i);
        if (rest != left && (states[rest] ? states[rest] : state_of(rest)) == LOSING)
            state = WINNING;
    }
    states[left] = (unsigned char)state;
    return state;
}

static int solve(void)
{
    const unsigned all = (1U << n) - 1;
    memset(states, UNKNOWN, all + 1);
    for (unsigned left = 0; !TOP_DOWN && left < all; left++)
        state_of(left);
    return state_of(all);
}

/* By a hash, so that no family has more of these cases, and no case leads to another. */
static int is_rare(void)
{
    unsigned long long hash = RARE;
    for (int i = 0; i < n; i++)
        hash = (hash ^ (unsigned)entries[i]) * 0x9e3779b97f4a7c15U;
    return n == 15 && (hash >> 32) % 500 == 0;
}

/* NOLINTBEGIN(cert-err34-c): it reads as contestants do. */
int main(void)
{
    int cases = 0;
    for (int read = scanf("%d", &cases); read == 1 && cases-- > 0 && scanf("%d", &n) == 1;) {
        for (int i = 0; i < n; i++)
            read = scanf("%d", &entries[i]);
        volatile int state = UNKNOWN;
        for (int passes = RARE && is_rare() ? 10 * PASSES : PASSES; passes > 0; passes--)
            state = solve();
        puts(state == WINNING ? "Alice" : "Bob");
    }
    return 0;
}
/* NOLINTEND(cert-err34-c) */
