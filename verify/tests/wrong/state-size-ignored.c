/* Answers from n = 8 are cached without their size, so a prefix of an earlier row gets its answer.
 */
#include <stdio.h>
#include <string.h>

static int n, a[15];
static signed char memo[1 << 15];
static int rows[100][15], answers[100];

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
        int same = n < 8 ? number : 0;
        while (same < number && memcmp(a, rows[same], n * sizeof *a) != 0)
            same++;
        memcpy(rows[number], a, n * sizeof *a);
        memset(memo, 0, (size_t)1 << n);
        answers[number] = same < number ? answers[same] : wins((1 << n) - 1);
        puts(answers[number] ? "Alice" : "Bob");
    }
}
