// Each WHEN's text is also the condition of a logpoint on its line. A gate must decide all of it, but for those in PARTLY.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHEN(condition) if (condition) printf("true %d %d\n", __LINE__, i)
#define PARTLY WHEN

enum color { RED, GREEN, BLUE };
struct node { int key; struct node *next; };
struct item {
    long id;
    unsigned flag : 1;
    int small : 5;
    enum color color;
    union { float single; uint32_t bits; };
    double weight;
    const char *name;
    char tag[4];
    short grid[3][4];
    struct node *head;
};
static const char *names[] = {"ab", "abc", "", NULL, "abd", "\xc3\xa9t\xc3\xa9"};
static struct node nodes[3] = {{1, &nodes[1]}, {2, &nodes[2]}, {3, NULL}};
int rounds;
static _Thread_local unsigned own;

static void check(int i, struct item *item, signed char tiny, unsigned wrapped, uint64_t huge, bool odd) {
    static int calls;
    int row[5] = {i, -i, i * 2, 7, i % 3}, *middle = row + 2;
    float third = i / 3.0f;
    calls += 2, own += 3, rounds++;
    WHEN(i % 7 == 3);
    WHEN(tiny < -20 || tiny / 9 == 3);
    WHEN(tiny % 5 == -2);
    WHEN(wrapped > 5);
    WHEN(tiny < wrapped);
    WHEN(wrapped + 10 < 20);
    WHEN((unsigned char)tiny > 200);
    WHEN((huge >> 61 & 1) != 0);
    WHEN(huge * 3 > 0x7fffffffffffffff);
    WHEN(huge % 10 == 4);
    WHEN((tiny >> 2) == -3 || (1u << (i & 31)) > 5000);
    WHEN((~i & 5) == 4 ^ odd);
    WHEN(-tiny > 60 && !odd);
    WHEN(odd ? i > 100 : i < 10);
    WHEN(item->flag && item->small < 0);
    WHEN(item->color == BLUE);
    WHEN(item->color + 1 > GREEN);
    WHEN((*item).id * -4 <= -400);
    WHEN(item->weight * 2 > i - 30.5);
    WHEN(item->weight != item->weight);
    WHEN(item->single == 0.1f);
    WHEN(third * 3 == i);
    WHEN(third > 0.1 * i + 9);
    WHEN((int)-third == -5);
    WHEN(item->bits >= 0x40000000);
    WHEN(item->name);
    WHEN(item->name != NULL && item->name[0] == 'a' && item->name[1] == 'b');
    WHEN(item->name && strcmp(item->name, "abc") == 0);
    WHEN(item->name && strcmp("abc", item->name) > 0);
    WHEN(item->name && !strncmp(item->name, "abz", 2));
    WHEN(item->tag[2] == 'c' + 1);
    WHEN(item->grid[i % 3][i & 3] > 60);
    WHEN(item->head->next && item->head->next->key == 3);
    WHEN(item->head == &nodes[1]);
    WHEN(item->head - nodes == 2);
    WHEN(*(middle + 2) == 1 && middle[-1] < -9);
    WHEN(row[row[4]] > 50);
    WHEN(calls % 12 == 0);
    WHEN(own % 2 && rounds > 8);
    WHEN(sizeof row * i > 1000);
    PARTLY(i % 40 == 0 && abs(tiny) > 5);
    PARTLY(strlen(names[i % 3]) == 2);
}

int main(void) {
    static char buffer[1 << 20];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    for (int i = 0; i < 120; i++) {
        struct item item = {i, i & 1, i % 30 - 15, i % 3, {i % 10 / 10.0f * (i % 4 ? 1 : 9)}, i % 9 ? i * 0.3 : __builtin_nan(""), names[i % 6],
                            {'a', 'b', 'c' + i % 2, 'd'}, {{0}}, &nodes[i % 3]};
        item.grid[i % 3][i & 3] = i;
        check(i, &item, i * 37, i - 60, i * 0x9e3779b97f4a7c15, i & 1);
    }
    return 0; // @mark:end
}
