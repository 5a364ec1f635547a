// One of each kind of C++ value, for e2e/testdata/values/values.cpp.tsv.
#include <array>
#include <atomic>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace config {
int limit = 10;
}

enum class Suit { Hearts, Spades };
struct Point {
  int x, y;
  int sum() const { return x + y; }
};
struct Shape {
  virtual ~Shape() = default;
  int id = 1;
};
struct Circle : Shape {
  double radius = 2;
};
struct Order {
  std::string item;
  std::vector<int> sizes;
};

int main() {
  std::string s = "hi", empty, longer = "longer than the small buffer";
  std::wstring wide = L"wide é";
  std::string_view view = "view";
  std::vector<int> v{1, 2, 3}, none;
  std::vector<bool> bits{true, false, true};
  std::vector<std::string> names{"ann", "bob"};
  std::vector<std::vector<int>> rows{{1}, {2, 3}};
  std::vector<Point> points{{1, 2}, {3, 4}};
  std::array<int, 3> array{4, 5, 6};
  std::deque<int> deque{2, 3};
  deque.push_front(1);
  std::stack<int> stack(deque);
  std::list<int> list{7, 8};
  std::forward_list<int> forward{1, 2};
  std::map<std::string, int> m{{"a", 1}, {"b", 2}};
  std::map<int, std::string> by_id{{1, "one"}, {2, "two"}};
  std::set<int> set{3, 1, 2};
  std::unordered_map<std::string, int> hashed{{"k", 9}};
  std::unordered_set<int> hashed_set{5};
  std::pair<int, std::string> pair{1, "a"};
  std::tuple<int, std::string, double> t{1, "a", 2.5};
  std::optional<int> some = 5, nothing;
  std::variant<int, std::string> either = "text";
  std::atomic<int> atomic{4};
  auto unique = std::make_unique<Point>(Point{1, 2});
  std::unique_ptr<Point> no_unique;
  auto shared = std::make_shared<Point>(Point{3, 4});
  std::weak_ptr<Point> expired = std::make_shared<Point>();
  auto position = v.begin() + 1;
  auto entry = m.begin();
  Point point{5, 6};
  Point &reference = point;
  Circle circle;
  Shape *shape = &circle;
  Suit suit = Suit::Spades;
  Order order{"tea", {1, 2}};
  int total = point.sum();
  for (int each : v) {
    total += each; // @mark:stop
  }
  std::vector<int> later{total};
  return later[0] - 17;
}
