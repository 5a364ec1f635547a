#include <stdio.h>
#include <string.h>

struct item {
    const char *name;
    int price;
    int quantity;
};

struct cart {
    struct item items[3];
    int count;
    struct cart *next;
};

int discount = 5;
static char banner[16] = "Cart v1";

static int line_total(const struct item *item) {
    int amount = item->price * item->quantity; // @mark:amount
    return amount; // @mark:return-amount
}

static int cart_total(struct cart *cart) {
    int total = 0; // @mark:first
    for (int i = 0; i < cart->count; i++) {
        total += line_total(&cart->items[i]); // @mark:accumulate
    }
    // @mark:comment
    int due = total - discount; // @mark:due
    return due; // @mark:return-due
}

int main(void) {
    struct cart cart = {{{"tea", 3, 2}, {"jam", 4, 1}, {"bread", 2, 5}}, 3, NULL}; // @mark:main
    puts(banner);
    int due = cart_total(&cart); // @mark:call
    printf("due %d\n", due); // @mark:print
    fprintf(stderr, "done\n");
    return 3; // @mark:exit
}
