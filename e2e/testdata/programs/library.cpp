// The standard library's types, for e2e/testdata/values/library.cpp.tsv. It is built against each library.
#include <any>
#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <complex>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <span>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <valarray>
#include <variant>
#include <vector>

struct Point { int x, y; };
struct Empty {};
struct alignas(32) Aligned { int n; };
struct __attribute__((packed)) Packed {
  int n;
  bool operator<(const Packed &other) const { return n < other.n; }
};
struct Closer {
  int flags = 3;
  void operator()(int *p) const { delete p; }
};
struct Scale {
  int by;
  int operator()(int n) const { return n * by; }
};
struct Counted {
  int by = 6;
  Counted() = default;
  Counted(const Counted &other) : by(other.by) {}
  int operator()(int n) const { return n * by; }
};
struct Fragile {
  Fragile() { throw 1; }
  Fragile(const Fragile &) {}
};
struct Shape {
  virtual ~Shape() = default;
  int id = 1;
};
struct Circle : Shape { double radius = 2; };
struct Quota : std::runtime_error {
  Quota() : std::runtime_error("over quota") {}
  int limit = 9;
};

int next(int n) { return n + 1; }
int add(int a, int b) { return a + b; }

int main() {
  std::string s = "hi", empty, full(22, 'f'), longer = "longer than the small buffer", zeros("a\0b", 3);
  std::wstring wide = L"wé", long_wide = L"wide and long é";
  std::u8string u8 = u8"é";
  std::u16string u16 = u"é16";
  std::u32string u32 = U"é32 and more";
  std::string_view view = "view";
  std::vector<int> v{1, 2, 3}, none;
  std::vector<std::string> names{"ann", "bob"};
  std::vector<bool> flags(70);
  flags[1] = flags[69] = true;
  auto flag = flags[69];
  std::bitset<3> bits(6);
  std::bitset<130> many_bits;
  many_bits[129] = true;
  std::array<int, 3> array{4, 5, 6};
  std::array<int, 0> no_array{};
  std::span<int> span(v.data() + 1, 2);
  std::span<int, 3> fixed(array);
  std::initializer_list<int> listed = {8, 9};
  std::valarray<int> valarray{1, 2};
  std::deque<int> deque{2, 3}, no_deque, long_deque;
  deque.push_front(1);
  for (int i = 0; i < 3000; i++) long_deque.push_front(i);
  std::deque<std::array<int, 100>> blocks(40);
  blocks[39][99] = 7;
  std::stack<int> stack(deque);
  std::queue<int> queue(deque);
  std::priority_queue<int> heap;
  heap.push(1), heap.push(5);
  std::list<int> list{7, 8, 9}, no_list, long_list(1500, 4);
  std::list<Aligned> aligned{{1}, {2}};
  std::forward_list<int> forward{1, 2};
  std::map<std::string, int> m{{"a", 1}, {"b", 2}};
  std::map<char, short> small{{'a', 1}, {'b', 2}, {'c', 3}};
  std::map<int, double> no_map;
  std::multimap<int, int> multimap{{1, 2}, {1, 3}};
  std::set<int> set{3, 1, 2};
  std::multiset<int> multiset{1, 1};
  std::set<Packed> packed{{1}, {2}};
  std::unordered_map<std::string, int> hashed{{"k", 9}};
  std::unordered_map<int, int> squares;
  for (int i = -50; i < 50; i++) squares[i * 7] = i * i;
  std::unordered_set<int> hashed_set{5};
  std::unordered_multiset<int> hashed_twice{5, 5};
  std::pair<int, std::string> pair{1, "a"};
  std::tuple<int, Empty, std::string, int &> tuple{1, {}, "a", v[2]};
  std::tuple<> no_tuple;
  std::optional<int> some = 5, nothing;
  std::optional<std::string> some_text = "x";
  std::variant<int, std::string, Point, Empty> number = 4, text = "t", point = Point{1, 2}, mark = Empty{};
  std::variant<int, int> second(std::in_place_index<1>, 6);
  std::variant<int, Fragile> valueless;
  try { valueless.emplace<1>(); } catch (int) {}
  std::atomic<int> atomic{4};
  std::atomic<bool> ready{true};
  std::atomic<double> ratio{0.5};
  std::reference_wrapper<int> wrapped = v[0];
  std::filesystem::path path = "/a/b";

  auto unique = std::make_unique<Point>(Point{1, 2});
  std::unique_ptr<Point> no_unique;
  std::unique_ptr<int, Closer> closed(new int(5));
  std::unique_ptr<int[]> several(new int[2]{6, 7});
  std::unique_ptr<Shape> shape = std::make_unique<Circle>();
  auto only = std::make_shared<int>(3);
  auto shared = std::make_shared<Point>(Point{3, 4}), sharer = shared;
  std::weak_ptr<Point> weak = shared, expired = std::make_shared<Point>(), no_weak;

  auto in_vector = v.begin() + 1;
  auto in_string = s.cbegin();
  auto in_deque = deque.begin();
  auto in_list = list.cbegin();
  auto in_forward = forward.begin();
  auto in_map = m.begin(), map_end = m.end();
  auto in_set = set.find(2);
  auto empty_end = no_map.cend();
  auto in_hashed = hashed.begin();
  auto in_hashed_set = hashed_set.begin();

  int step = 2;
  std::function<int(int)> function = next, no_function, functor = Scale{3}, counted = Counted();
  std::function<int(int)> lambda = [step](int n) { return n + step; };
  std::function<int(int)> large = [s, &step](int n) { return n + step + s[0]; };
  std::function<int(int)> plain = [](int n) { return n; };
  std::function<int(int)> bound = std::bind(add, 4, std::placeholders::_1);
  std::any any_int = 7, any_text = longer, any_point = Point{5, 6}, no_any;

  std::ostringstream out, no_out, overwritten("abcdef");
  out << "n=" << 42;
  overwritten << "XY";
  std::istringstream in("1 2");
  in >> step;
  std::stringstream both;
  both << longer;
  std::wostringstream wide_out;
  wide_out << L"wide";
  std::ostream &stream = both;
  std::out_of_range range("too far");
  Quota quota;
  const std::exception &error = range, &own_error = quota;
  std::system_error failed(5, std::generic_category());
  std::function<int(const Scale &, int)> method = &Scale::operator();
  std::optional<std::optional<int>> holds_nothing(std::in_place);
  auto last = v.rbegin();
  std::complex<double> z(1, -2);
  std::chrono::milliseconds wait(1500);
  std::chrono::duration<short, std::ratio<1, 50>> jiffies(3);
  std::chrono::time_point<std::chrono::steady_clock, std::chrono::seconds> due(std::chrono::seconds(9));
  std::optional<int *> holds_null(nullptr);
  struct Unbuilt {
    std::deque<int> deque;
    std::multimap<int, int> map;
    std::vector<bool> flags;
    std::optional<int> optional;
    std::variant<int, int> variant;
  };
  std::vector<unsigned char> junk(sizeof(Unbuilt), 0xab);
  auto unbuilt = reinterpret_cast<Unbuilt *>(junk.data());
  return step - 1; // @mark:stop
}
