// Types for the formatters in formatted.py, and some with the library's names but not its layouts.
namespace std {
inline namespace __1 {
template <class T> struct vector { T stored; };
template <class T> struct slice_array { T stored; };
}
}
struct Money { int cents; };
struct Bag { int items[3], count; };
struct Sack { int items[3], count; };

int main() {
  std::vector<int> lookalike{3};
  std::slice_array<int> view{4};
  Money money{250};
  Bag bag{{5, 6}, 2};
  Sack sack{{7, 8}, 2};
  return 0; // @mark:stop
}
