#include <cstdio>
struct Root { int id = 11; virtual ~Root() {} };
struct L : virtual Root { int l = 22; };
struct R : virtual Root { int r = 33;
  int sum() {
    return r + id; // @mark:there
  } };
struct Both : L, R { int b = 44; };
int main() {
  Both both; L one;
  printf("%d %d %d\n", both.id, one.id, both.sum()); // @mark:here
}

//% -std=c++20
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here", "@there"]}
//= both.id  ->  11
//> continue_execution
//= r  ->  33
//= id  ->  11
