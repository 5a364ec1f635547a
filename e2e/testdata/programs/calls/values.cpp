// Calls with each kind of argument and result.
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

enum class Mode { Fast, Slow };

struct Guard {
    int id;
    ~Guard() { std::printf("left %d\n", id); }
};

namespace shop {
template <typename T> T twice(T value) { return value + value; }

std::string greet(const std::string &name, Mode mode) { return (mode == Mode::Fast ? "hi " : "hello ") + name; }

int total(const std::vector<int> &prices, int &count) {
    int sum = 0;
    for (int price : prices) sum += price, count++;
    return sum;
}

int parse(std::string text) {
    if (text.empty()) throw std::invalid_argument("empty");
    return 1;
}

int load(int id) {
    Guard guard{id};
    return parse("") + id;
}

int attempt(int id) {
    try {
        return load(id);
    } catch (const std::exception &) {
        return -1;
    }
}
}  // namespace shop

int main() {
    int count = 0;
    shop::twice(21);
    shop::twice(0.25);
    shop::greet("Ann", Mode::Slow);
    shop::total({3, 4, 5}, count);
    shop::attempt(7);
    auto less = [](int n) { return n - 1; };
    return less(shop::parse("x"));
}
