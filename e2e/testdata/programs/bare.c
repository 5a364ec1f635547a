// Needs no C library, so it builds for any processor.
int next(int x) { return x + 1; }
void rest(void) {}

void _start(void) {
    int two = next(1);
    rest();
    __builtin_trap();
}
