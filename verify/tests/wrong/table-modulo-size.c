/* The memo has 32,000 slots for 32,768 sets, and the index wraps round. */
#include <stdio.h>
#include <string.h>

static int n, a[15];
enum {
    SLOTS = 32000
};
static signed char memo[SLOTS];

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
    if (memo[set % SLOTS])
        return memo[set % SLOTS] > 0;
    int won = 0;
    if (!is_sorted(set))
        for (int i = 0; i < n && !won; i++)
            won = (set >> i & 1) && !wins(set ^ 1 << i);
    memo[set % SLOTS] = won ? 1 : -1;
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
        memset(memo, 0, sizeof memo);
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
    }
}
