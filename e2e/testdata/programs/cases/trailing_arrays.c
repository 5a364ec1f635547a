#include <stdlib.h>
#include <string.h>
#include <stdio.h>
struct tuple { int n; long item[1]; };
struct bytes { int n; char s[1]; };
struct flex { int n; long item[]; };
struct sds { int len; char buf[]; };
struct zero { int n; long item[0]; };
int main(void) {
    struct tuple *t = malloc(64); t->n = 3; t->item[0] = 10; t->item[1] = 11; t->item[2] = 12;
    struct bytes *b = malloc(64); b->n = 5; strcpy(b->s, "hello");
    struct flex *f = malloc(64); f->n = 3; f->item[0] = 10; f->item[1] = 11; f->item[2] = 12;
    struct sds *s = malloc(64); s->len = 5; strcpy(s->buf, "hello");
    struct zero *z = (struct zero *)f;
    puts("here"); // @mark:here
    return z->n;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= b->s == "hello"  ->  true
//= t->item[2]  ->  12
//= f->item[2]  ->  12
//= s->buf  ->  .*"hello"
//= s->buf == "hello"  ->  true
