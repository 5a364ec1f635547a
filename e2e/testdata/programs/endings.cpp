// The ends of lists, and std::expected.
#include <expected>
#include <list>
#include <memory>

int main() {
  std::list<long> counted{1, 2, 3}, none;
  auto boxed = std::make_unique<std::list<long>>(2, 7);
  auto end = counted.end(), last = --counted.end(), empty_end = none.end(), boxed_end = boxed->end();
  std::expected<int, long> good = 3, bad = std::unexpected(4);
  std::expected<void, int> done, failed = std::unexpected(5);
  return 0; // @mark:stop
}
