#include <cstdio>
#include <deque>
#include <map>
#include <vector>
int main() {
  std::vector<int> v{1, 2, 3}; std::map<int, int> m{{1, 2}}; std::deque<int> d{4};
  printf("%zu %zu %zu\n", v.size(), m.size(), d.size()); // @mark:here
}

//% -std=c++20 -D_GLIBCXX_DEBUG
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= v  ->  \[1, 2, 3\]
//= v.size()  ->  3
//= m  ->  \{1: 2\}
//= d  ->  \[4\]
