// Ordinary work for scripts/bench: calls total_of for ever, with argv[1] rounds each time.
#include <stdlib.h>

struct item {
    const char *name;
    int price;
    int quantity;
};

static long total_of(const struct item *items, int count, int rounds) {
    char label[16] = "basket";
    double discount = 0.25;
    struct item last = items[0];
    long total = 0; // @mark:start
    for (int i = 0; i < rounds; i++) { // @mark:loop
        last = items[i % count]; // @mark:pick
        total += last.price * last.quantity; // @mark:add
    }
    return total * (1 - discount) + label[0];
}

int main(int argc, char **argv) {
    struct item items[] = {{"tea", 3, 2}, {"jam", 6, 1}, {"egg", 1, 6}};
    while (argc > 1) {
        total_of(items, 3, atoi(argv[1]));
    }
}
