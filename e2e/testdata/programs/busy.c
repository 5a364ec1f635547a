int main(void) {
    volatile long n = 0; // @mark:begin
    for (;;) {
        n++; // @mark:pass
    }
}
