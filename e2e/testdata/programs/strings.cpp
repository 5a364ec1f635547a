// Strings that libc++ has not compiled into itself, so that they can be built in another layout than its own.
#include <string>

struct Traits : std::char_traits<char> {};

int main() {
  std::basic_string<char, Traits> empty, full(22, 'f'), longer(23, 'l');
  std::u16string wide = u"ab", long_wide = u"abcdefghijklmnop";
  return 0; // @mark:stop
}
