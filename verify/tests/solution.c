/* A solution of the judge's problem for `permgame check`. Its argument names its quirk or fault. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_N 16

static const char *mode = "";
static int n;
static int row[MAX_N];
static signed char memo[1 << MAX_N];

static bool is(const char *name)
{
    return strcmp(mode, name) == 0;
}

static bool wins(int set, int mask)
{
    if (memo[set & mask])
        return memo[set & mask] > 0;
    bool sorted = true;
    for (int i = 0, last = 0; i < n && sorted; i++) {
        if (set >> i & 1) {
            sorted = row[i] > last;
            last = row[i];
        }
    }
    bool won = false;
    for (int i = 0; i < n && !sorted && !won; i++)
        won = (set >> i & 1) && !wins(set ^ 1 << i, mask);
    memo[set & mask] = won ? 1 : -1;
    return won;
}

static int longest_increasing(void)
{
    int ending_at[MAX_N];
    int longest = 0;
    for (int i = 0; i < n; i++) {
        ending_at[i] = 1;
        for (int k = 0; k < i; k++)
            if (row[k] < row[i] && ending_at[k] >= ending_at[i])
                ending_at[i] = ending_at[k] + 1;
        longest = ending_at[i] > longest ? ending_at[i] : longest;
    }
    return longest;
}

static bool has_falling_run(int length)
{
    int run = 1;
    for (int i = 1; i < n && run < length; i++)
        run = row[i] < row[i - 1] ? run + 1 : 1;
    return run >= length;
}

static bool alice_wins(int previous_n, int number)
{
    static const int unlucky[] = {5, 2, 8, 1, 7, 3, 6, 4};
    if (is("parity"))
        return n % 2 == 0;
    if (is("lis"))
        return (n - longest_increasing()) % 2 == 1;
    if (!is("stale") || n != previous_n)
        memset(memo, 0, (size_t)1 << n);
    const bool right = wins((1 << n) - 1, is("small-memo") ? (1 << 14) - 1 : -1);
    if ((is("abort-on-4") && n >= 4 && row[0] == n) || (is("abort-later") && number > 1)) {
        fputs("the largest comes first\n", stderr);
        abort();
    }
    const bool wrong = (is("one-of-8") && n == 8 && memcmp(row, unlucky, sizeof unlucky) == 0) ||
                       (is("run-of-9") && has_falling_run(9)) ||
                       (is("increasing") && longest_increasing() == n) ||
                       (is("third-case") && number == 3);
    return right != wrong;
}

/* Exactly the judge's layout, as a solution that splits lines would need. */
static int read_number(int after)
{
    int value = 0;
    int c = getchar();
    for (int digits = 0; digits == 0 || (c != after && (c != EOF || after != '\n'));
         digits++, c = getchar()) {
        if (c < '0' || c > '9')
            exit(9);
        value = 10 * value + c - '0';
    }
    return value;
}

static void use_resources(void)
{
    const size_t size = (size_t)600 << 20;
    volatile char *block = is("hog") ? malloc(size) : NULL;
    for (size_t i = 0; block && i < size; i += 4096)
        block[i] = 1;
    free((char *)block);
    block = is("reserve") ? malloc(4 * size) : NULL; /* as Java and Node do */
    if (is("reserve") && !block)
        exit(9);
    free((char *)block);
    while (is("spin") || (is("busy") && clock() < CLOCKS_PER_SEC * 3 / 10))
        continue;
}

int main(int argc, char **argv)
{
    mode = argc > 1 ? argv[1] : "";
    use_resources();
    const int cases = read_number('\n');
    for (int number = 1; number <= cases; number++) {
        const int previous_n = n;
        n = read_number('\n');
        if (cases > 100 || n > MAX_N)
            return 9;
        for (int i = 0; i < n; i++)
            row[i] = read_number(i + 1 < n ? ' ' : '\n');
        puts(alice_wins(previous_n, number) ? "Alice" : "Bob");
    }
    return getchar() == EOF ? 0 : 9;
}
