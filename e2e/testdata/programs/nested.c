static int weigh(int n) {
    static const int weights[] = {3, 5, 7};
    static int calls;
    return weights[n % 3] + ++calls; // @mark:weigh
}

static void add(int *total, int n) { *total += weigh(n); }

static int sum(int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        add(&total, i); // @mark:add
    }
    return total;
}

static int report(void) { return sum(3); }

int main(void) { return report(); }
