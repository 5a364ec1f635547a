// Totals orders, given as "SKU,QUANTITY" lines on standard input.
#include <iostream>
#include <map>
#include <string>

namespace shop {

class Catalog {
  public:
    int cents(const std::string &sku, int quantity) const { return prices_.at(sku) * quantity; }

  private:
    std::map<std::string, int> prices_{{"INK-7", 1250}, {"PAD-2", 399}, {"PEN-1", 150}};
};

int line_total(const Catalog &catalog, const std::string &line) {
    const auto comma = line.find(',');
    return catalog.cents(line.substr(0, comma), std::stoi(line.substr(comma + 1)));
}

}  // namespace shop

int main() {
    const shop::Catalog catalog;
    int total = 0;
    for (std::string line; std::getline(std::cin, line);) total += shop::line_total(catalog, line);
    std::cout << "total: " << total << " cents\n";
}
