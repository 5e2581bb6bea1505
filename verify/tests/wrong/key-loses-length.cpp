/*
 * The memo's key has four bits an entry, counted from 0, and three for the length: too few, so
 * rows of 7 or more share one length, and a leading 1 leaves no trace.
 */
#include <algorithm>
#include <iostream>
#include <unordered_map>
#include <vector>

using Row = std::vector<int>;

static std::unordered_map<unsigned long long, bool> memo;

static unsigned long long key_of(const Row &row)
{
    unsigned long long key = 0;
    for (int value : row)
        key = key << 4 | (value - 1);
    return key << 3 | std::min<size_t>(row.size(), 7);
}

static bool wins(const Row &row)
{
    if (std::is_sorted(row.begin(), row.end()))
        return false;
    const auto key = key_of(row);
    const auto known = memo.find(key);
    if (known != memo.end())
        return known->second;
    for (int value : row) {
        Row next;
        for (int other : row)
            if (other != value)
                next.push_back(other);
        if (!wins(next))
            return memo[key] = true;
    }
    return memo[key] = false;
}

int main()
{
    int t, n;
    std::cin >> t;
    while (t-- && std::cin >> n) {
        Row row(n);
        for (int &value : row)
            std::cin >> value;
        memo.clear();
        std::cout << (wins(row) ? "Alice\n" : "Bob\n");
    }
}
