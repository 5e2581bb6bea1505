/* The inversions are bits of one word, which has no room for pairs past the 64th. */
#include <stdio.h>
#include <string.h>

static int n, a[15];
static signed char memo[1 << 15];
static unsigned long long inversions, pairs_of[15];

static int is_sorted(int set)
{
    unsigned long long left = inversions;
    for (int i = 0; i < n; i++)
        if (!(set >> i & 1))
            left &= ~pairs_of[i];
    return left == 0;
}

static void list_inversions(void)
{
    unsigned long long bit = 1;
    inversions = 0;
    memset(pairs_of, 0, sizeof pairs_of);
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < i; k++) {
            if (a[k] > a[i]) {
                inversions |= bit;
                pairs_of[i] |= bit;
                pairs_of[k] |= bit;
                bit <<= 1;
            }
        }
    }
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

int main(void)
{
    int t;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        list_inversions();
        memset(memo, 0, (size_t)1 << n);
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
    }
}
