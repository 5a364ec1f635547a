// Containers of a million elements, for e2e/testdata/values/huge.cpp.tsv.
#include <deque>
#include <list>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  const int count = 1000000;
  std::vector<int> v;
  std::deque<int> deque;
  std::list<int> list;
  std::map<int, int> m;
  std::unordered_map<int, int> hashed;
  std::string text(count, 'x');
  for (int i = 0; i < count; i++) {
    v.push_back(i);
    deque.push_back(i);
    list.push_back(i);
    m.emplace_hint(m.end(), i, i * 2);
    hashed[i] = i * 2;
  }
  return v.size() != count; // @mark:stop
}
