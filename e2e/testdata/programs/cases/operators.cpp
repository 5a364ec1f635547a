#include <cstdio>
struct Key { int id, hits;
  bool operator==(const Key &o) const { return id == o.id; }
  bool operator<(const Key &o) const { return id < o.id; }
  int operator[](int i) const { return id * i; } };
struct Ptr { Key *k; Key *operator->() const { return k; } };
int main() {
  Key a{1, 5}, b{1, 9}; Ptr p{&a};
  printf("%d %d %d %d %d\n", a == b, a != b, a < b, a[3], p->hits); // @mark:here
}

//% -std=c++20
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= a == b  ->  true
//= a != b  ->  false
//= a < b  ->  false
//= a[3]  ->  3
//= p->hits  ->  5
