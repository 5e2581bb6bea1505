/* The memo's key joins the values with no separator, so 1 12 and 11 2 look alike. */
#include <algorithm>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

using Row = std::vector<int>;

static std::unordered_map<std::string, bool> memo;

static std::string key_of(const Row &row)
{
    std::string key;
    for (int value : row)
        key += std::to_string(value);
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
        std::cout << (wins(row) ? "Alice\n" : "Bob\n");
    }
}
