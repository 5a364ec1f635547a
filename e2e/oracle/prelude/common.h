/* What generated C and C++ programs share: random values, and printing. */
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

#ifdef __aarch64__ /* where long double is that very format */
#define __float128 long double
#endif

FILE *truth;
uint64_t random_state;
volatile int stays;

OPAQUE void put(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputc('\t', truth);
    vfprintf(truth, format, arguments);
    va_end(arguments);
}
OPAQUE void begin(char **argv) { truth = fopen(argv[1], "w"); random_state = strtoull(argv[2], NULL, 10); }
OPAQUE void before(int probe) { fprintf(truth, "\nbefore\t%d", probe); }
OPAQUE void after(int probe) { fprintf(truth, "\nafter\t%d", probe); }
OPAQUE void returned(int site) { fprintf(truth, "\nreturned\t%d", site); }
OPAQUE void reach(int site) { fprintf(truth, "\nreach\t%d\n", site); fflush(truth); }
OPAQUE void stay(void) { stays = stays + 1; __asm__ volatile("" ::: "memory"); }

OPAQUE uint64_t next(void) {
    uint64_t z = random_state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

OPAQUE int below(int limit) { return (int)(next() % limit); }

OPAQUE unsigned __int128 random_integer(int bits) {
    unsigned __int128 high = next(), top = (unsigned __int128)1 << (bits - 1);
    switch (below(8)) {
    case 0: return top - below(2);
    case 1: return below(3) - 1;
    case 2: case 3: return below(200) - 100;
    default: return high << 64 | next();
    }
}

OPAQUE long double random_float(void) {
    static const long double edges[] = {0.0L, -0.0L, __builtin_infl(), -__builtin_infl(), __builtin_nanl(""), 1e-42L, 1e-310L, 1e30L, 1e300L, 1e4000L, 0.1L};
    switch (below(6)) {
    case 0: return edges[below(11)];
    case 1: case 2: return (below(2000) - 1000) / 8.0L;
    default: return (long double)(int64_t)next() / (1ull << below(64)) / 3;
    }
}

OPAQUE void random_bytes(void *place, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)place)[i] = (unsigned char)next();
}

OPAQUE char *random_text(void) {
    static const char *const pieces[] = {"a", "tea", "Z", " ", "0", "7", "é", "日本", "😀", "\"", "\\", "\n", "\t", "'", ", ", "}", "<", "\x01", "\xff"};
    int count = below(12) ? below(9) : below(200), kinds = below(2) ? 6 : 19;
    char *text = (char *)calloc(count + 1, 6);
    while (count--) strcat(text, pieces[below(kinds)]);
    return text;
}

OPAQUE void put_bytes(const char *kind, const void *bytes, size_t size) {
    put("%s:", kind);
    for (size_t i = 0; i < size; i++) fprintf(truth, "%02x", ((const unsigned char *)bytes)[i]);
}

OPAQUE void put_unsigned(unsigned __int128 n) { put("int:0x%lx%016lx", (uint64_t)(n >> 64), (uint64_t)n); }
OPAQUE void put_signed(__int128 n) {
    unsigned __int128 size = n < 0 ? -(unsigned __int128)n : n;
    put("int:%s0x%lx%016lx", n < 0 ? "-" : "", (uint64_t)(size >> 64), (uint64_t)size);
}
OPAQUE void put_bool(bool b) { put("word:%s", b ? "true" : "false"); }
OPAQUE void put_byte(int c) { put("byte:%d", c); }
OPAQUE void put_float(float x) { put_bytes("float", &x, 4); }
OPAQUE void put_double(double x) { put_bytes("float", &x, 8); }
OPAQUE void put_extended(long double x) { put_bytes("float", &x, __LDBL_MANT_DIG__ == 64 ? 10 : 16); }
OPAQUE void put_quadruple(__float128 x) { put_bytes("float", &x, 16); }

int twice(int n) { return 2 * n; }
int negated(int n) { return -n; }

