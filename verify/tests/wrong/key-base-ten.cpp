/* The memo's key has a decimal digit for each value, and values from 10 carry into the next. */
#include <algorithm>
#include <iostream>
#include <unordered_map>
#include <vector>

using Row = std::vector<int>;

static std::unordered_map<long long, bool> memo;

static long long key_of(const Row &row)
{
    long long key = 0;
    for (int value : row)
        key = key * 10 + value;
    return key;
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
