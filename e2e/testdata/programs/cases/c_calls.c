#include <stdio.h>
#include <string.h>
#define FLAG_DIRTY (1 << 3)
#define KIND(x) ((x) & 7)
typedef struct list { struct list *next; int v; } list;
enum color { RED, GREEN };
int len(const char *s) { return strlen(s); }
int paint(enum color c) { return c; }
int count(list *l) {
    int n = 0;
    for (; l; l = l->next) n++;
    return n;
}
int main(void) {
    list c = {0, 3}, b = {&c, 2}, a = {&b, 1};
    void *payload = "hello", *vl = &a;
    int new = 2, class = 1, flags = FLAG_DIRTY | 1;
    list *list = &a;
    printf("%d %d %d %d\n", len(payload), paint(1), count(vl), new + class + KIND(flags) + list->v); // @mark:here
    fflush(stdout);
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= len(payload)  ->  5
//= paint(1)  ->  1
//= count(vl)  ->  3
//= strlen(payload)  ->  5
//= new + class  ->  3
