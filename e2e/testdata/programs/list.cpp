#include <list>

int main() {
  std::list<int> list(1000);
  return list.empty(); // @mark:stop
}
