#include <stdexcept>
#include <string>
#include <vector>

static int weigh(std::size_t items) {
    if (items > 2) {
        throw std::length_error("too many"); // @mark:throw
    }
    return static_cast<int>(items) * 10;
}

int main() {
    std::vector<int> counts = {1};
    counts.push_back(2); // @mark:library-call
    int weight = weigh(counts.size()); // @mark:nested-call
    try {
        weigh(3);
    } catch (const std::exception &) {
        weight = 0;
    }
    return weight; // @mark:end
}
