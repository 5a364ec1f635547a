#include <deque>
#include <map>
void show(const std::map<int, int> &m, const std::deque<int> &d);
#ifdef CALLER
int main() { show({{1, 2}, {3, 4}}, {5, 6}); }
#else
void show(const std::map<int, int> &m, const std::deque<int> &d) {
    asm("nop"); // @mark:here
}
#endif

//$ "$GXX" -DCALLER -c "$SRC" -o caller.o && "$GXX" -g -O0 "$SRC" caller.o -o app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//+ Stopped: breakpoint
//- m = \{\}|d = \{\}|d = \[\]
