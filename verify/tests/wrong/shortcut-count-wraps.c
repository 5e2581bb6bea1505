/* A row is sorted when no inversions are left, and they are counted in six bits. */
#include <stdio.h>
#include <string.h>

static int n, a[15];
static signed char memo[1 << 15];

static int inversions_of(int set, int i)
{
    int count = 0;
    for (int k = 0; k < n; k++)
        count += (set >> k & 1) && k != i && (k < i) == (a[k] > a[i]);
    return count;
}

static int wins(int set, int inversions)
{
    if ((inversions & 63) == 0)
        return 0;
    if (memo[set])
        return memo[set] > 0;
    int won = 0;
    for (int i = 0; i < n && !won; i++)
        won = (set >> i & 1) && !wins(set ^ 1 << i, inversions - inversions_of(set, i));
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
        int inversions = 0;
        for (int i = 0; i < n; i++)
            inversions += inversions_of((1 << i) - 1, i);
        memset(memo, 0, (size_t)1 << n);
        puts(wins((1 << n) - 1, inversions) ? "Alice" : "Bob");
    }
}
