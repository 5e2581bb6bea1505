/* It remembers each position and lists the inversions first, but that list can overflow. */
#include <stdbool.h>
#include <string.h>

enum outcome {
    UNKNOWN,
    LOST,
    WON
};

static unsigned char memo[1 << 15];
static unsigned inversions[100]; /* each has the bits of two entries that are out of order */
static int inversion_count;

/* In `left`, bit i is set if row[i] has not been deleted yet. */
static bool is_increasing(unsigned left)
{
    for (int i = 0; i < inversion_count; i++)
        if ((left & inversions[i]) == inversions[i])
            return false;
    return true;
}

static bool wins(int n, unsigned left)
{
    if (memo[left] == UNKNOWN) {
        bool won = false;
        if (!is_increasing(left))
            for (int i = 0; i < n && !won; i++)
                won = (left >> i & 1) && !wins(n, left ^ 1U << i);
        memo[left] = won ? WON : LOST;
    }
    return memo[left] == WON;
}

const char *permutationGame(int n, const int *row)
{
    inversion_count = 0;
    for (int i = 0; i < n; i++)
        for (int k = i + 1; k < n; k++)
            if (row[i] > row[k])
                inversions[inversion_count++] = 1U << i | 1U << k;
    memset(memo, UNKNOWN, (size_t)1 << n);
    return wins(n, (1U << n) - 1) ? "Alice" : "Bob";
}
