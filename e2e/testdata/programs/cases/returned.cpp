#include <array>
#include <cstdio>
#include <optional>
struct Vec3 { float v[3]; };
std::optional<int> find() { return 11; }
Vec3 unit() { return {{1, 2, 3}}; }
std::array<int, 2> two() { return {4, 5}; }
int main() {
  auto a = find();
  auto b = unit();
  auto c = two();
  printf("%d %g %d\n", *a, b.v[2], c[1]);
}

//% -std=c++20
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["find", "unit", "two"]}
//> step_out
//+ Returned: 11
//> continue_execution
//> step_out
//+ Returned: .v = .1.0, 2.0, 3.0
//> continue_execution
//> step_out
//+ Returned: .4, 5
