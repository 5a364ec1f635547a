// As conditions.c.
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#define WHEN(condition) if (condition) std::printf("true %d %d\n", __LINE__, i)
#define PARTLY WHEN

enum class Kind : unsigned char { Plain, Rare, Odd };
enum Level { Low, High };
enum class Reversed { First, Second };
bool operator<(Reversed a, Reversed b) { return int(a) > int(b); }

struct Base { virtual ~Base() = default; int id = 0; };
struct Extra { double weight = 0; };
struct Item : Extra, Base {
    Kind kind;
    Level level;
    std::string name;
    std::vector<int> counts;
    std::array<short, 3> sizes;
    std::unique_ptr<Extra> owned;
    std::shared_ptr<Extra> shared;
    static int made;
    void check(int i, const Item &self, Base *base, std::string_view word, Reversed order, const long &wide);
};
int Item::made;
namespace limits { int most = 70; }

void Item::check(int i, const Item &self, Base *base, std::string_view word, Reversed order, const long &wide) {
    std::map<int, int> seen{{i % 4, i}};
    made++;
    WHEN(id % 5 == 1);
    WHEN(this->weight > 20 && self.id < limits::most);
    WHEN(base->id == made - 1 && wide % 2 == 0);
    WHEN(kind == Kind::Rare);
    WHEN(kind >= Kind::Rare && level == High);
    WHEN(name == "two");
    WHEN(self.name != "a name that is too long to be in place");
    WHEN(name.size() > 3 || name.empty());
    WHEN(!name.empty() && name[0] == 't');
    WHEN(word == "one");
    WHEN(counts.size() == 2);
    WHEN(!counts.empty() && counts[counts.size() - 1] > 50);
    WHEN(sizes[i % 3] % 4 == 1);
    WHEN(owned->weight < 9.5);
    WHEN((*shared).weight == 3);
    PARTLY(i > 116 && order < Reversed::First);
    PARTLY(i > 116 && seen.count(1));
}

int main() {
    static char buffer[1 << 20];
    std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    const char *names[] = {"one", "two", "", "twos", "a name that is too long to be in place"};
    for (int i = 0; i < 120; i++) {
        Item item;
        item.id = i, item.weight = i / 2.0, item.kind = Kind(i % 3), item.level = Level(i & 1), item.name = names[i % 5];
        item.counts.assign(i % 4, i);
        item.sizes.fill(i);
        item.owned.reset(new Extra{i / 3.0});
        item.shared.reset(new Extra{double(i % 7)});
        item.check(i, item, &item, names[i % 4], Reversed(i & 1), i / 3);
    }
    return 0; // @mark:end
}
