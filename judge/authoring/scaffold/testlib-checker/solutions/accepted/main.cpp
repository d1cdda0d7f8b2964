#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::pair<int, int>> sorted(n);  // each value with its position
    for (int i = 0; i < n; i++) {
        std::cin >> sorted[i].first;
        sorted[i].second = i + 1;
    }
    std::sort(sorted.begin(), sorted.end());
    auto gap = [&](int i) { return sorted[i].first - sorted[i - 1].first; };
    int best = 1;
    for (int i = 2; i < n; i++)
        if (gap(i) < gap(best)) best = i;
    std::cout << sorted[best - 1].second << ' ' << sorted[best].second << '\n';
}
