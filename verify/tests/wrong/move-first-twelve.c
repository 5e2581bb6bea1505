/* Only the first 12 of the entries that are left are tried as moves. */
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
        for (int i = 0, tried = 0; i < n && tried < 12 && !won; i++)
            won = (set >> i & 1) && ++tried && !wins(set ^ 1 << i);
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
