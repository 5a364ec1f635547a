// Each function logs its call first, and `calls` counts those before it.
#include <cstdio>
#include <string>
#include <unistd.h>
#include <vector>

int calls = 0;
#define LOG(tag) std::printf("call %d %s\n", calls++, tag)

std::string greet() { LOG("greet"); return "hi"; }

struct User {
  User() { LOG("User()"); }
  explicit User(int) { LOG("User(int)"); }
  virtual ~User() { LOG("~User"); }
  std::string name() { LOG("name"); return "u"; }
  int size() const { return LOG("size"); }
  bool operator<(const User &) const { return LOG("less"); }
  int operator()(int) { return LOG("call"); }
  operator bool() const { return LOG("bool"); }
  void never() { LOG("never"); }
};

template <class T> struct Box {
  Box(T) { LOG("Box"); }
  T get() const { LOG(sizeof(T) == 1 ? "get-char" : "get-int"); return T(); }
  template <class U> U as() { LOG("as"); return U(); }
  operator std::string() const { LOG("string"); return "b"; }
};

template <class T> std::string describe(T) {
  LOG("describe");
  return "";
}
template <class T> T ghost(T t) { return t; }
template <class T> int operator<<(Box<T> &, int) { return LOG("shift"); }

void add(int) { LOG("add1"); }
void add(int, const std::string &) { LOG("add2"); }

namespace lib {
inline namespace v2 { void api() { LOG("api"); } }
namespace { void inner() { LOG("inner"); } }
void write(int n) {
  LOG("write");
  auto lambda = [&] { LOG("lambda"); };
  lambda();
}
} // namespace lib

static inline __attribute__((always_inline)) void tiny() { LOG("tiny"); }

int main() {
  std::vector<int> numbers(greet().size());
  User user, *other = new User(numbers.size());
  user.name(), user.size(), (void)(user < *other), user(1), (void)bool(user);
  delete other;
  Box<int> box(1);
  box.get(), Box<char>('a').get(), box.as<long>(), box << 1;
  std::string text = box;
  describe(1), describe(text), add(1), add(1, text);
  lib::api(), lib::inner(), lib::write(1), tiny();
}
