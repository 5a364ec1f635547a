// Loads the library that it is given. With -DLIBRARY, this is that library.
#include <cstdio>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

#ifdef LIBRARY
namespace plugin {
template <class T> std::string label(T n) { return std::to_string(n); }
int write(int n) { return n; }
} // namespace plugin

extern "C" void run() {
  for (int n = 1; n <= 3; n++) {
    ::write(1, "", 0);
    plugin::label(plugin::write(n));
  }
}
#else
struct Clock {
  int time(int n) { return n; }
};

int main(int, char **argv) {
  Clock().time(5);
  ((void (*)())dlsym(dlopen(argv[1], RTLD_NOW), "run"))();
}
#endif
