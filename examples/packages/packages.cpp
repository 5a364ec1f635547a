// Prints the order in which to install a package and what it needs.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

struct Package {
    std::string name;
    std::vector<const Package *> needs;
};

class Plan {
  public:
    void install(const Package &package) {
        if (std::count(order.begin(), order.end(), &package) > 0) return;
        install_needs(package);
        order.push_back(&package);
    }

    std::vector<const Package *> order;

  private:
    void install_needs(const Package &package) {
        for (const Package *need : package.needs) install(*need);
    }
};

int main() {
    Package zlib{"zlib", {}}, freetype{"freetype", {}}, harfbuzz{"harfbuzz", {}}, viewer{"viewer", {}};
    freetype.needs = {&harfbuzz, &zlib};
    harfbuzz.needs = {&freetype};
    viewer.needs = {&freetype};

    Plan plan;
    plan.install(viewer);
    for (const Package *package : plan.order) std::cout << package->name << '\n';
}
