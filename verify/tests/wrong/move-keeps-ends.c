/* In a row of more than 12, the first and the last entry are never deleted. */
#include <stdio.h>
#include <string.h>

static int n, a[15];
static signed char memo[1 << 15];

static int is_sorted(int set)
{
    for (int i = 0, last = 0; i < n; i++) {
        if (set >> i & 1) {
            if (a[i] < last)
                return 0;
            last = a[i];
        }
    }
    return 1;
}

static int wins(int set)
{
    if (is_sorted(set))
        return 0;
    if (memo[set])
        return memo[set] > 0;
    int moves = set, won = 0;
    if (__builtin_popcount(set) > 12)
        moves &= (set - 1) & ~(1 << (31 - __builtin_clz(set)));
    for (int i = 0; i < n && !won; i++)
        won = (moves >> i & 1) && !wins(set ^ 1 << i);
    memo[set] = won ? 1 : -1;
    return won;
}

int main(void)
{
    int t;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        memset(memo, 0, (size_t)1 << n);
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
    }
}
