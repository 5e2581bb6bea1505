/* A right solution, bottom-up over subsets. It solves each case PASSES times. */
#include <stdio.h>

#ifndef PASSES
#define PASSES 1
#endif

static unsigned char mover_wins[1 << 15];

static int solve(const int *entries, int n)
{
    for (unsigned left = 1; left < 1U << n; left++) {
        int increasing = 1, wins = 0;
        for (int i = 0, last = 0; i < n; i++) {
            if (left >> i & 1) {
                increasing &= entries[i] > last;
                last = entries[i];
                wins |= !mover_wins[left ^ 1U << i];
            }
        }
        mover_wins[left] = (unsigned char)(wins && !increasing);
    }
    return mover_wins[(1U << n) - 1];
}

int main(void)
{
    int cases = 0, n, entries[15] = {0};
    for (int read = scanf("%d", &cases); read == 1 && cases-- > 0 && scanf("%d", &n) == 1;) {
        for (int i = 0; i < n; i++)
            read = scanf("%d", &entries[i]);
        volatile int wins = 0;
        for (int pass = 0; pass < PASSES; pass++)
            wins = solve(entries, n);
        puts(wins ? "Alice" : "Bob");
    }
    return 0;
}
