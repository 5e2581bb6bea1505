// The judge's template: a search over lists, with a map as its memo.
#include <bits/stdc++.h>

using namespace std;

static bool wins(const vector<int> &list, map<vector<int>, bool> &memo)
{
    if (is_sorted(list.begin(), list.end()))
        return false;
    if (memo.count(list))
        return memo[list];
    for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(list.size()); i++) {
        vector<int> rest = list;
        rest.erase(rest.begin() + i);
        if (!wins(rest, memo))
            return memo[list] = true;
    }
    return memo[list] = false;
}

static string permutationGame(const vector<int> &arr)
{
    map<vector<int>, bool> memo;
    return wins(arr, memo) ? "Alice" : "Bob";
}

// The template's main part.
int main()
{
    ofstream fout(getenv("OUTPUT_PATH"));
    size_t left = 0, arr_count = 0;
    for (cin >> left; left > 0 && cin >> arr_count; left--) {
        vector<int> arr(arr_count);
        for (int &entry : arr)
            cin >> entry;
        fout << permutationGame(arr) << "\n";
    }
}
