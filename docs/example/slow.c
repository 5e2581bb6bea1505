/* Right, but slow: it searches every line of play, and remembers nothing. */
#include <stdbool.h>

/* In `left`, bit i is set if row[i] has not been deleted yet. */
static bool is_increasing(int n, const int *row, unsigned left)
{
    int last = 0;
    for (int i = 0; i < n; i++) {
        if (!(left >> i & 1))
            continue;
        if (row[i] < last)
            return false;
        last = row[i];
    }
    return true;
}

/* The player to move wins if some move leaves the other player a lost position. */
static bool wins(int n, const int *row, unsigned left)
{
    if (is_increasing(n, row, left))
        return false;
    for (int i = 0; i < n; i++)
        if ((left >> i & 1) && !wins(n, row, left ^ 1U << i))
            return true;
    return false;
}

const char *permutationGame(int n, const int *row)
{
    return wins(n, row, (1U << n) - 1) ? "Alice" : "Bob";
}
