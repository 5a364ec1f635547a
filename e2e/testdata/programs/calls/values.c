// Calls with each kind of argument and result.
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifndef CLAMPED
#define CLAMPED 0
#endif

enum colour { RED, GREEN };
struct point { int x; double y; };
struct box { long left, top, right; };

static jmp_buf back;
static int ticks;

int clamp(int value, int low, int high) {
    if (value < low) return low;
    if (value > high) return CLAMPED; // @mark:bug
    return value;
}

void tick(void) { ticks++; }

const char *name(enum colour colour, bool is_loud) { return colour == GREEN && is_loud ? "GREEN" : NULL; }

double scale(float by, struct point point) { return by * point.x + point.y; }

struct box grow(struct box box, unsigned char by) {
    box.right += by;
    return box;
}

struct point mirror(struct point point) { return (struct point){-point.x, -point.y}; }

long seventh(int a, int b, int c, int d, int e, int f, long g) { return a + b + c + d + e + f + g; }

size_t measure(const char *text, char mark) { return text == (char *)8 ? 0 : strlen(text) + (mark == 'x'); }

int apply(int (*function)(int, int, int), int value) { return function(value, 0, 9); }

int drain(int count) {
    do {
        count--;
    } while (count > 0);
    return count;
}

void leave(int code) { longjmp(back, code); }

void nest(int code) { leave(code + 1); }

int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

int main(void) {
    int sum = clamp(300, 0, 255);
    for (int i = 0; i < 50; i++) tick();
    name(GREEN, true);
    name(RED, false);
    scale(1.5f, (struct point){2, 0.25});
    grow((struct box){1, 2, 3}, 200);
    mirror((struct point){2, 0.25});
    seventh(1, 2, 3, 4, 5, 6, -7000000000);
    measure("two\nlines", 'x');
    measure((char *)8, 0);
    apply(clamp, -4);
    drain(3);
    if (!setjmp(back)) nest(4);
    sum += factorial(3); // @mark:factorial
    printf("%d %d\n", sum, ticks);
    return 0;
}
