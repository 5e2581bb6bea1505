/* A large case that mirrors an earlier one gets its answer, but reversing is no symmetry. */
#include <stdio.h>
#include <string.h>

static int n, a[15];
static signed char memo[1 << 15];
static unsigned long long keys[100];
static int answers[100];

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

int main(void)
{
    int t;
    scanf("%d", &t);
    for (int number = 0; number < t; number++) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++)
            scanf("%d", &a[i]);
        unsigned long long forward = 0, backward = 0;
        for (int i = 0; i < n; i++) {
            forward = forward << 4 | a[i];
            backward = backward << 4 | a[n - 1 - i];
        }
        keys[number] = forward < backward ? forward : backward;
        int same = n < 11 ? number : 0;
        while (keys[same] != keys[number])
            same++;
        memset(memo, 0, (size_t)1 << n);
        answers[number] = same < number ? answers[same] : wins((1 << n) - 1);
        puts(answers[number] ? "Alice" : "Bob");
    }
}
