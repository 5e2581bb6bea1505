/* Only the ten entries with the most inversions are tried as moves. */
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

static int inversions_of(int set, int i)
{
    int count = 0;
    for (int k = 0; k < n; k++)
        count += (set >> k & 1) && k != i && (k < i) == (a[k] > a[i]);
    return count;
}

static int wins(int set)
{
    if (is_sorted(set))
        return 0;
    if (memo[set])
        return memo[set] > 0;
    int counts[15] = {0}, won = 0;
    for (int i = 0; i < n; i++)
        counts[i] = set >> i & 1 ? inversions_of(set, i) : -1;
    for (int tried = 0; tried < 10 && !won; tried++) {
        int best = 0;
        for (int i = 1; i < n; i++)
            if (counts[i] > counts[best])
                best = i;
        won = counts[best] >= 0 && !wins(set ^ 1 << best);
        counts[best] = -1;
    }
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
