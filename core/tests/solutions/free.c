/* Free style: a search with a memo, for n up to 15. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int n, entries[15];
static signed char memo[1 << 15];

static int wins(int set)
{
    if (memo[set])
        return memo[set] > 0;
    int last = 0, over = 1, won = 0;
    for (int i = 0; i < n; i++) {
        if (set >> i & 1) {
            over &= entries[i] > last;
            last = entries[i];
        }
    }
    for (int i = 0; i < n && !over && !won; i++)
        won = set >> i & 1 && !wins(set ^ 1 << i);
    memo[set] = won ? 1 : -1;
    return won;
}

static int read_number(void)
{
    char word[16] = "";
    return scanf("%15s", word) == 1 ? (int)strtol(word, NULL, 10) : 0;
}

int main(void)
{
    for (int left = read_number(); left > 0; left--) {
        n = read_number();
        for (int i = 0; i < n; i++)
            entries[i] = read_number();
        memset(memo, 0, (size_t)1 << n);
        puts(wins((1 << n) - 1) ? "Alice" : "Bob");
    }
    return 0;
}
