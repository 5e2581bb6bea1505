/* The hash table stores no keys, so positions that share a slot share an answer. */
#include <stdio.h>

static int n, a[15];
static signed char memo[1 << 26];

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
    unsigned long long hash = 0;
    for (int i = 0; i < n; i++)
        if (set >> i & 1)
            hash = (hash + a[i]) * 0x9e3779b97f4a7c15;
    signed char *slot = &memo[hash >> 38];
    if (*slot)
        return *slot > 0;
    int won = 0;
    for (int i = 0; i < n && !won; i++)
        won = (set >> i & 1) && !wins(set ^ 1 << i);
    *slot = won ? 1 : -1;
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
    }
}
