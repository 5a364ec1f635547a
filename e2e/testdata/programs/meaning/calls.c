// Each ROW prints an expression and its value. The debugger must give the same in the caller of the next stop().
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW(...) printf("%s\t%.21Lg\n", #__VA_ARGS__, (long double)(__VA_ARGS__))
void stop(void) {
    puts("stop"); // @mark:stop
}

#define LIMIT 40
#define NEGATIVE -1
#define DIRTY (1 << 3)
#define KIND(x) ((x) & 7)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define FIELD(name) first.name##_count
#define TEXT(x) #x
#define SUM(...) total(__VA_ARGS__)
#define CHECKED(p) ((void)0, (p))
#define OWNER(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
#define CHANGED 1

typedef struct list { struct list *next; int item_count; } list;
struct point { float x, y; };
enum color { RED, GREEN };
static int private = 1;
extern int shared;
int other(void);

static int which(void) { return 1; }
int len(const char *text) { return strlen(text); }
int paint(enum color color) { return color; }
int count(list *node) { return node ? 1 + count(node->next) : 0; }
double half(double x) { return x / 2; }
float third(float x) { return x / 3; }
long double wider(long double x) { return x * 2; }
int low_byte(unsigned char byte) { return byte; }
struct point flipped(struct point p) { return (struct point){p.y, p.x}; }
long many(int a, int b, int c, int d, int e, int f, int g, double h, long i) { return a + b + c + d + e + f + g * 100 + h + i * 1000; }
double total(int n, ...) {
    va_list rest;
    double sum = 0;
    va_start(rest, n);
    while (n--) sum += va_arg(rest, double);
    va_end(rest);
    return sum;
}

int main(void) {
    list last = {0, 3}, first = {&last, 1}, *list = &first;
    void *payload = "hello", *opaque = &first;
    int new = 2, class = 1, flags = DIRTY | 1, *inner = &last.item_count;
    float single = 0.1f;
    struct point point = {1, 2}, same = point;
    enum color color = RED;
    long double huge = 1e400L, tenth = 0.1L;
    _Float128 quad = 2.5;
    double (*function)(double) = half;
    ROW(len(payload)); ROW(paint(1)); ROW(count(opaque)); ROW(strlen(payload)); ROW(new + class + list->item_count); ROW(half(3));
    ROW(third(3)); ROW(low_byte(flags + 256)); ROW(paint(1.9)); ROW(flipped(point).x); ROW(many(1, 2, 3, 4, 5, 6, 7, 8, 9));
    ROW(total(2, single * 5, 2.0)); ROW(function(5)); ROW((*function)(7)); ROW(sqrt(new + 2)); ROW(floor(new + 0.5)); ROW(atoi("12"));
    ROW(memcmp(payload, "hello", 5)); ROW(snprintf(NULL, 0, "%d %g", 100, 1.5)); ROW(wider(huge) > huge); ROW(wider(1));
    ROW(huge / 1e399L > 9); ROW(tenth == 0.1); ROW(tenth == 0.1L); ROW(tenth * 3); ROW(quad * 2); ROW((int)quad); ROW(-huge < 0);
    ROW(16777217 == 16777216.0f); ROW(single + 16777217 == 16777216); ROW(RED - 1); ROW(color - 1); ROW(1 / (single - single) > huge);
    ROW(private); ROW(which()); ROW(shared); ROW(other());
    ROW(LIMIT); ROW(-NEGATIVE); ROW(flags & DIRTY); ROW(KIND(flags)); ROW(MAX(new, MAX(class, LIMIT))); ROW(FIELD(item));
    ROW(sizeof TEXT(a + b)); ROW(SUM(1, 2.5)); ROW(CHECKED(list)->item_count); ROW(OWNER(inner, struct list, item_count) == &last); ROW(CHANGED);
    fopen("/no/such", "r");
    ROW(errno == ENOENT);
    stop();
#undef CHANGED
#define CHANGED 2
    ROW(CHANGED);
    stop();
    return same.x;
}
