#include <cstdio>
#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>
int main() {
  std::optional<int> o = 3, none; std::variant<int, double> va = 2.5;
  std::deque<int> d{1, 2}; auto &dr = d; std::vector<int> v{7, 8}; auto it = v.begin() + 1;
  std::string s = "short";
  printf("%d %d %d %g %d %d\n", *o, o == 3, none.has_value(), std::get<1>(va), dr[0], *it); // @mark:here
}

//$ "$CLANGXX" -std=c++20 -stdlib=libc++ -g -O0 "$SRC" -o app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= o  ->  3
//= none  ->  nullopt
//= none.has_value()  ->  false
//= *o  ->  3
//= va  ->  .*2\.5
//= dr  ->  \[1, 2\]
//= *it  ->  8
