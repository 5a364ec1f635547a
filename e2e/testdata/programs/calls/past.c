// A bad value that is copied twice, a block that is used after its free, and memory that is written very often.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct note { long id, spare, owner; };

static long limit, saved, total;

static void configure(long wanted) {
    limit = wanted - 8; // @mark:origin
}

static void save(void) {
    saved = limit; // @mark:copy
}

static struct note *new_note(long owner) {
    struct note *note = malloc(sizeof *note); // @mark:allocate
    note->owner = owner;
    return note;
}

static void drop(struct note *note) {
    free(note); // @mark:free
}

int main(int argc, char **argv) {
    long rounds = argc > 1 ? atol(argv[1]) : 10;
    configure(20);
    if (rounds == 4) puts("four"); // @mark:four
    save();
    configure(8);
    save();
    struct note *first = new_note(1);
    drop(first);
    first->owner = 2; // @mark:stale
    struct note *second = calloc(1, sizeof *second);
    struct note *third = new_note(3);
    struct note *reused = NULL;
    for (long i = 0; i < rounds; i++) {
        total += i; // @mark:add
        free(reused);
        reused = malloc(100);
        reused->owner = i; // @mark:reuse
    }
    printf("%ld %ld %ld\n", total, second->owner, third->owner);
    return (int)(100 / saved); // @mark:crash
}
