// Under libstdc++, a function that returns a string has an ABI tag in its name.
#include <string>

namespace shop {
struct Item {
  int count = 2;
  std::string label(int width) const {
    return std::string(width + count, 'x');
  }
};
} // namespace shop

static std::string greet(int times) {
  return std::string(times, '!');
}

int main() {
  greet(3);
  shop::Item().label(4);
}
