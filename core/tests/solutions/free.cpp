// Free style: a table of subsets, filled from the smallest up.
#include <iostream>
#include <vector>

int main()
{
    size_t left = 0, n = 0;
    for (std::cin >> left; left > 0 && std::cin >> n; left--) {
        std::vector<int> entries(n);
        for (int &entry : entries)
            std::cin >> entry;
        std::vector<bool> wins(size_t{1} << n);
        for (size_t set = 1; set < wins.size(); set++) {
            bool over = true, has_good_move = false;
            int last = 0;
            for (size_t i = 0; i < n; i++) {
                if (set >> i & 1) {
                    over = over && entries[i] > last;
                    has_good_move = has_good_move || !wins[set ^ size_t{1} << i];
                    last = entries[i];
                }
            }
            wins[set] = !over && has_good_move;
        }
        std::cout << (wins.back() ? "Alice" : "Bob") << '\n';
    }
}
