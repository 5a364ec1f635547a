// Values and expressions that are easy to get wrong. traps_test.go has the right answers.
#include <bitset>
#include <deque>
#include <forward_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

struct Base { int id = 1; virtual ~Base() {} };
struct Derived : Base { int id = 2, extra = 3; };
struct Shared { unsigned first : 2, second : 3; };
struct Packed : virtual Shared { unsigned low : 3, high : 7; };
struct Scatter { size_t operator()(int key) const { return key * 7 + 3; } };
struct Point { int x, y; int sum() { return x + y; } };

int calls;
int bump() { return ++calls; }
Point make() { return {++calls, 10}; }
int y_of(Point point) { return point.y; }
int head(int *row) { return row[0]; }

int main() {
    Derived derived;
    Base *pointer = &derived, &reference = derived;
    std::shared_ptr<Base> owner = std::make_shared<Derived>();
    Packed packed;
    packed.first = 1, packed.second = 6, packed.low = 5, packed.high = 99;
    std::bitset<8> bits(5);
    std::map<int, std::map<int, int>, std::greater<int>> falling;
    std::unordered_map<int, std::unordered_map<int, int>, Scatter> scattered;
    for (int key = 0; key < 9; key++) falling[key][0] = scattered[key][0] = key;
    std::optional<int> five = 5;
    std::optional<int *> holds_null = nullptr;
    std::string large = std::string(2 << 20, 'a') + "end", huge(17 << 20, 'a');
    const char *large_text = large.c_str();
    std::vector<std::string> names{"ann", "bob"};
    std::deque<int> queue(1000);
    std::forward_list<int> chain(5000, 7);
    auto name = names.begin();
    auto queued = queue.begin();
    auto entry = falling.begin();
    int grid[2][2] = {{1, 2}, {3, 4}}, row = 0;
    return bits.count() + Point{}.sum(); // @mark:stop
}
