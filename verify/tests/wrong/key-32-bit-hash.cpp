/* The memo's key is a 32-bit polynomial hash, and equal hashes are taken for equal rows. */
#include <algorithm>
#include <iostream>
#include <unordered_map>
#include <vector>

using Row = std::vector<int>;

static std::unordered_map<unsigned, bool> memo;

static unsigned key_of(const Row &row)
{
    unsigned key = 0;
    for (int value : row)
        key = key * 17 + value;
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
                next.push_back(other - (other > value));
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
        std::cout << (wins(row) ? "Alice\n" : "Bob\n");
    }
}
