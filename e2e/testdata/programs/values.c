// One of each kind of C value, for e2e/testdata/values/values.c.tsv.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum color { RED, GREEN = 5, BLUE };
enum mode { READ = 1, WRITE = 2, APPEND = 4 };
struct point { int x, y; };
struct samples { int count; int *values; };
struct node { int value; struct node *next; };
struct flags { unsigned ready : 1; int level : 4; unsigned code : 11; };
union word { uint32_t whole; uint8_t bytes[4]; };
struct tagged { int kind; union { int number; unsigned bits; }; };
struct packet { int length; char payload[]; };
typedef struct { struct point from, to; } segment;

int counter = 14;
static const char *greeting = "hello";
static int million[1000000];

static int add(int a, int b) { return a + b; }
static double half(double x) { return x / 2; }

static int forever(void) {
  for (volatile int spin = 1; spin;) {
  }
  return 0;
}

int main(void) {
  static int calls = 7;
  int n = 3, negative = -7;
  unsigned big = 4000000000u;
  long long wide = -9000000000LL;
  uint8_t byte = 200;
  double ratio = 2.5;
  float tenth = 0.1f;
  long double precise = 1.25L;
  bool yes = true;
  char letter = 'a', newline = '\n';
  const char *text = "tea", *escaped = "a\tb\"c\\\n\xff é", *no_text = NULL;
  char name[16] = "bob";
  char *long_text = memset(calloc(5001, 1), 'x', 5000);
  int numbers[3] = {1, 2, 3}, zeros[64] = {0}, grid[2][2] = {{1, 2}, {3, 4}};
  const char *words[2] = {"one", "two"};
  enum color color = GREEN, odd_color = 42;
  enum mode mode = READ | APPEND;
  struct point point = {1, 2}, *p = &point, *bad = (struct point *)0x10, *nothing = NULL;
  struct samples empty = {0, NULL}, *samples = &empty;
  struct node last = {2, NULL}, first = {1, &last}, *list = &first;
  struct flags flags = {1, -3, 1000};
  union word word = {0x01020304};
  struct tagged tagged = {1, {9}};
  struct packet *packet = calloc(1, sizeof *packet + 4);
  segment line = {{1, 2}, {3, 4}};
  int *number = &numbers[1];
  void *opaque = &point;
  int (*operation)(int, int) = add, (*stuck)(void) = forever;
  for (int i = 0; i < 1000000; i++) million[i] = i;
  strcpy(packet->payload, "abc");
  counter += 0; // @mark:stop
  int later = operation(n, (int)half(ratio));
  return later + calls + (greeting == NULL) - 11;
}
