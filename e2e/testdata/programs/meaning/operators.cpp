// Each ROW prints an expression and its value. The debugger must give the same in the caller of the next stop().
#include <bitset>
#include <climits>
#include <compare>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#define ROW(...) std::cout << std::boolalpha << #__VA_ARGS__ << '\t' << (__VA_ARGS__) << '\n'
void stop() {
    std::cout << "stop" << std::endl; // @mark:stop
}

namespace geo {
struct Key {
    int id, hits;
    bool operator==(const Key &other) const { return id == other.id; }
    bool operator==(int other) const { return id == other; }
    bool operator<(const Key &other) const { return id < other.id; }
    bool operator>=(const Key &other) const { return id >= other.id; } // never called
    int operator[](int i) const { return id * i; }
    double operator()(double x, int y = 0) const { return x * id + y; }
    Key operator-() const { return {-id, hits}; }
    Key &operator+=(int n) { hits += 2 * n; return *this; }
    Key &operator++() { hits += 10; return *this; }
    explicit operator bool() const { return hits > 6; }
    friend Key operator+(Key a, const Key &b) { return {a.id + b.id, 100}; }
};
Key operator*(double factor, const Key &key) { return {int(factor * key.id), 0}; }
struct Tagged : Key { int tag; };
struct Version { int major, minor; auto operator<=>(const Version &) const = default; };
struct Rank { int noise, level; std::strong_ordering operator<=>(const Rank &other) const { return other.level <=> level; } };
template <class T> struct Box { T v; };
template <class T> bool operator==(const Box<T> &a, const Box<T> &b) { return a.v % 10 == b.v % 10; }
enum class Flag { A = 1, B = 2 };
Flag operator|(Flag a, Flag b) { return Flag(int(a) + int(b) + 4); }
enum Suit { CLUBS, SPADES };
bool operator<(Suit a, Suit b) { return int(a) > int(b); }
struct Meters { double m; operator double() const { return m * 100; } };
struct Handle { Key *other, *key; Key *operator->() const { return key; } Key &operator*() const { return *key; } int hits; };
struct Name { std::string text; Name operator+(const Name &other) const { return {text + "/" + other.text}; } };
struct Money { long cents; Money(int whole) : cents(whole * 100) {} };
bool operator==(const Money &a, const Money &b) { return a.cents == b.cents; }
struct Plain { int x; };
struct Odds { int percent; explicit operator bool() const { return percent; } Odds operator&&(Odds o) const { return {percent * o.percent / 100}; } };
}

namespace {
struct Parity { int n; bool operator==(const Parity &other) const { return n % 2 == other.n % 2; } };
struct NoCase { bool operator()(const std::string &a, const std::string &b) const { return strcasecmp(a.c_str(), b.c_str()) < 0; } };
struct Modulo { int by; bool operator()(int a, int b) const { return a % by < b % by; } };
struct ById { size_t operator()(const geo::Key &key) const { return key.id; } };
}

struct Left { int l = 1; virtual int which() const { return 1; } virtual ~Left() {} };
struct Right { int r = 2; virtual int side() const { return r; } int twice() const { return 2 * r; } virtual ~Right() {} };
struct Both : Left, Right { int b = 3; int side() const override { return b * 10; } };
struct Top { int t = 4; virtual ~Top() {} };
struct East : virtual Top { int e = 5; };
struct West : virtual Top { int w = 6; };
struct Diamond : East, West { int d = 7; };
int right_of(const Right *right) { return right->r; }
int top_of(Top &top) { return top.t; }

struct Mixed { float x; int n; double y; };
struct Large { long a, b, c; };
Mixed scaled(Mixed mixed, float by) { return {mixed.x * by, mixed.n, mixed.y * by}; }
Large rotated(Large large) { return {large.b, large.c, large.a}; }
int made;
std::string repeated(int n) { made++; return std::string(n, 'x'); }
size_t length(const std::string &text) { return text.size(); }
size_t consumed(std::string text) { text += "!"; return text.size(); }
size_t viewed(std::string_view text) { return text.size(); }
long owners(std::shared_ptr<int> pointer) { return pointer.use_count(); }
int kind(int) { return 1; }
int kind(double) { return 2; }
int kind(const char *) { return 3; }
int kind(bool) { return 4; }
int kind(long) { return 5; }
template <class T> T twice(T x) { return x * 2; }

int applied(int (*function)(int), int n) { return function(n); }
int negated(int n) { return -n; }
int joined(int a, int b = -2, char c = ',', geo::Flag flag = geo::Flag::B, const std::string &text = "a, b") {
    return a + b + c + int(flag) + text.size();
}
int padded(int a, int b = made) { return a + b; }
int thrower() { throw std::runtime_error("no"); }
struct Twin { int get() const { return 1; } int get() { return 2; } };
struct Holder { Twin twin; };
struct Stack : std::vector<int> {};

void classes() {
    using namespace geo;
    struct Local { int n; bool operator==(const Local &other) const { return n % 3 == other.n % 3; } };
    Key a{1, 5}, b{1, 9}, c{4, 0}, &alias = a;
    Tagged tagged{{1, 0}, 3};
    Version old{1, 2}, next{1, 3};
    Rank low{0, 1}, high{9, 5};
    Box<int> one{1}, eleven{11};
    Flag flag = Flag::A;
    Suit suit = CLUBS;
    Meters meters{1.5};
    Handle handle{&c, &a, -1};
    Name first{"a"}, second{"b"};
    Money money(3);
    Parity odd{1}, three{3};
    Local two{2}, five{5};
    Plain plain{1}, same{1};
    ROW(a == b); ROW(a != b); ROW(a == c); ROW(alias == b); ROW(tagged == a); ROW(a == 1); ROW(4 == c); ROW(a < c); ROW(c < a);
    ROW(a[3]); ROW(c(0.5, 1)); ROW((-c).id); ROW((a + c).hits); ROW((2.5 * c).id); ROW((2 * c).id); ROW(a == Key{1, 0});
    ROW(!a); ROW(b ? 1 : 2); ROW(a && b); ROW(static_cast<bool>(b)); ROW(a.operator==(b));
    ROW(old < next); ROW(old == next); ROW(old >= next); ROW(low < high); ROW(low >= high); ROW((low <=> high) > 0);
    ROW(one == eleven); ROW(one != eleven); ROW(int(flag | Flag::B)); ROW(suit < SPADES); ROW(suit - 1);
    ROW(meters + 1); ROW(meters > 100); ROW((double)meters); ROW(handle->hits); ROW(handle.hits); ROW((*handle).id);
    ROW((first + second).text == "a/b"); ROW(money == 3); ROW(odd == three); ROW(two == five);
    Odds even{50};
    ROW((even && even).percent);
    ++c, c += 1;
    stop();
}

void containers() {
    using geo::Key;
    Key a{1, 5}, b{1, 9};
    std::vector<Key> some{a, {2, 0}}, others{b, {2, 7}};
    std::vector<int> few{1, 2}, more{1, 2, 3};
    std::optional<Key> maybe = a, none;
    std::optional<int> empty, *to_empty = &empty;
    std::pair<int, Key> pair{1, a}, other{1, b};
    std::variant<int, long> narrow = 1, wide = 1L;
    std::map<Key, int> by_key{{a, 10}, {{3, 0}, 30}};
    std::unordered_map<Key, int, ById> hashed{{a, 11}};
    std::map<std::string, int, NoCase> no_case{{"Ann", 1}, {"bob", 2}, {"CAT", 3}};
    std::set<int, Modulo> residues({1, 2}, Modulo{5});
    std::map<std::pair<int, int>, int> grid{{{1, 2}, 12}};
    auto owner = std::make_unique<int>(3);
    auto *to_owner = &owner;
    auto shared = std::make_shared<int>(4), again = shared;
    std::string text;
    text = "hello";
    ROW(some == others); ROW(some[0] == b); ROW(few < more); ROW(maybe == b); ROW(none == maybe); ROW(none < maybe); ROW(pair == other);
    ROW(narrow == wide); ROW(std::get<1>(wide)); ROW(wide.index());
    ROW(by_key.at(b)); ROW(by_key.count(Key{2, 0})); ROW(hashed[b]); ROW(no_case["cat"]); ROW(no_case.count("dog"));
    ROW(residues.contains(7)); ROW(residues.contains(8)); ROW(grid[{1, 2}]); ROW(to_empty->has_value()); ROW(empty.value_or(8));
    ROW(*to_owner->get()); ROW(shared.use_count()); ROW(owners(shared)); ROW(again.use_count());
    ROW(text.find("ll")); ROW(text.find('z') == std::string::npos); ROW(text.substr(1, 3) == "ell"); ROW(strlen(text.c_str()));

    auto twin = std::make_shared<Twin>();
    auto boxed = std::make_unique<std::optional<int>>();
    ROW(twin->get()); ROW(twin.get()->get()); ROW(boxed->has_value()); ROW(maybe->hits);

    Stack stack;
    stack.push_back(4);
    std::bitset<8> bits(5);
    std::ostringstream out;
    out << "hi";
    std::runtime_error error("bad");
    ROW(stack[0]); ROW(stack.size()); ROW(bits.count()); ROW(bits.test(1)); ROW(out.str() == "hi"); ROW(strlen(error.what()));
    ROW(std::get<0>(pair)); ROW(by_key.find(b) != by_key.end()); ROW(few.end() - few.begin());
    stop();
}

void conversions() {
    Both both;
    Both *whole = &both;
    Left *left = whole;
    Right *right = whole;
    Diamond diamond;
    Top *top = &diamond;
    West *west = &diamond;
    ROW(right == whole); ROW((void *)right == (void *)whole); ROW(static_cast<Both *>(right)->b); ROW(((Right *)whole)->r);
    ROW(dynamic_cast<Right *>(left) == right); ROW(dynamic_cast<Diamond *>(left) == nullptr); ROW(dynamic_cast<East *>(top)->e);
    ROW(reinterpret_cast<Right *>(whole) == right); ROW(top == west); ROW(static_cast<Top *>(west)->t); ROW(static_cast<Both &>(*right).l);
    ROW(&*right == right); ROW(right->side()); ROW(both.twice()); ROW(both.Right::r); ROW(right_of(whole)); ROW(top_of(*west));

    Mixed mixed{1.5f, 2, 2.25};
    Large large{1, 2, 3};
    std::string text = "a string that is too long to be held inline";
    short small = 1;
    int base = 10;
    auto add = [base](int n) { return base + n; };
    std::function<int(int)> held = add;
    ROW(scaled(mixed, 2).y); ROW(scaled(mixed, 3).x); ROW(rotated(rotated(large)).a); ROW(length(repeated(20))); ROW(length("abc"));
    ROW(consumed(text)); ROW(text.size()); ROW(viewed(text)); ROW(kind(small)); ROW(kind(1.5f)); ROW(kind("x")); ROW(kind(whole)); ROW(kind(1L));
    ROW(twice(4)); ROW(twice<double>(4)); ROW(add(1)); ROW(held(2)); ROW(std::abs(-1.5)); ROW((base > 1 ? 1 : 2.0) / 2);
    const Holder fixed{};
    Holder open;
    ROW(applied(negated, 2)); ROW(joined(1)); ROW(joined(1, 1, 0)); ROW(fixed.twin.get()); ROW(open.twin.get()); ROW(sizeof(*right));
    ROW(std::max(base, 12)); ROW(INT_MIN); ROW(std::numeric_limits<short>::max());
    ROW(alignof(Large)); ROW(__builtin_popcount(base)); ROW(((int (*)(int))negated)(1)); ROW(((int (*)(int))toupper)(97));
    made = 0;
    stop();
}

int main() {
    classes();
    containers();
    conversions();
    geo::Key wanted{3, -1};
    for (int i = 0; i < 6; i++) {
        geo::Key key{i, i};
        geo::Plain plain{i};
        made += key.id; // @mark:log
        made += plain.x; // @mark:loop
    }
    return wanted.id;
}
