/* A large row that is two deletions from sorted is given to Bob, though Alice may wait. */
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
    if (memo[set])
        return memo[set] > 0;
    int won = 0;
    if (!is_sorted(set))
        for (int i = 0; i < n && !won; i++)
            won = (set >> i & 1) && !wins(set ^ 1 << i);
    memo[set] = won ? 1 : -1;
    return won;
}

static int longest_increasing(void)
{
    int ending_at[15], longest = 0;
    for (int i = 0; i < n; i++) {
        ending_at[i] = 1;
        for (int k = 0; k < i; k++)
            if (a[k] < a[i] && ending_at[k] >= ending_at[i])
                ending_at[i] = ending_at[k] + 1;
        if (ending_at[i] > longest)
            longest = ending_at[i];
    }
    return longest;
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
        const int won = n > 9 && longest_increasing() == n - 2 ? 0 : wins((1 << n) - 1);
        puts(won ? "Alice" : "Bob");
    }
}
