#include <map>
#include <string>
#include <vector>

template <class T> T total(const std::vector<T> &all) {
    return all[0] + all[1]; // @mark:total
}

template <class T> struct Box {
    T value;
    T get() const { return total(std::vector<T>{value, value}); }
    template <int N> T times() const { return N > 0 ? get() : value; }
};

template <class... T> int many(T...) { return Box<std::string>{"a"}.times<3>().size(); }

int main() {
    using Table = std::map<std::string, std::vector<std::pair<std::string, long>>>;
    int sum = many(Table{}, Table{}, 'c');
    return sum + total<int>({1, 2}) + Box<double>{1.5}.get();
}

namespace {
struct Last {
    ~Last() {} // @mark:last
} last;
}
