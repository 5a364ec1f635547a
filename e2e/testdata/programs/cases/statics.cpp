#include <cstdio>
#include <string>
struct Cfg { static int level; static inline double ratio = .5; static const int scale[]; };
int Cfg::level = 4; const int Cfg::scale[] = {1};
int scale(int v) { return v * 3; }
thread_local std::string name = "tls"; thread_local int depth = 2;
int main() {
  Cfg cfg; name += "!"; Cfg::ratio += 1;
  printf("%d %g %d %s %d\n", cfg.level, Cfg::ratio, scale(2), name.c_str(), depth); // @mark:here
}

//% -std=c++20
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= cfg.level  ->  4
//= scale(2)  ->  6
//= name  ->  "tls!"
