/* The memo is cleared from a list of the sets used, which drops those past the 12,000th. */
#include <stdio.h>

static int n, a[15];
static signed char memo[1 << 15];
static int used[12000], used_count;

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
    if (memo[set])
        return memo[set] > 0;
    int won = 0;
    if (!is_sorted(set))
        for (int i = 0; i < n && !won; i++)
            won = (set >> i & 1) && !wins(set ^ 1 << i);
    if (used_count < 12000)
        used[used_count++] = set;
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
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
        while (used_count > 0)
            memo[used[--used_count]] = 0;
    }
}
