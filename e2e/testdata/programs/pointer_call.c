static int twice(int n) {
    return 2 * n; // @mark:inside
}

int (*volatile chosen)(int) = twice;

int main(void) {
    int result = chosen(3); // @mark:call
    return result - 6;
}
