/* Entries are stamped with the case's number rather than cleared, and the stamp has 6 bits. */
#include <stdio.h>

static int n, a[15];
static int number;
static struct entry {
    unsigned stamp : 6, known : 1, won : 1;
} memo[1 << 15];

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
    if (memo[set].known && memo[set].stamp == (number & 63))
        return memo[set].won;
    int won = 0;
    if (!is_sorted(set))
        for (int i = 0; i < n && !won; i++)
            won = (set >> i & 1) && !wins(set ^ 1 << i);
    memo[set] = (struct entry){number, 1, won};
    return won;
}

int main(void)
{
    int t;
    scanf("%d", &t);
    for (number = 0; number < t; number++) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
    }
}
