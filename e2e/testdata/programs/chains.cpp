#include <cstdint>
#include <cstdio>
#include <list>
#include <memory>
#include <string>
#include <vector>

struct Node { int key; const char *name; Node *next; };
struct Owned { int key; std::unique_ptr<Owned> next; };
struct Tree { int key; Tree *child[2]; };
struct Text { int len; char first; };
struct Base { virtual ~Base() = default; char mark = 'm'; };
struct Mixed : Base { double ratio = 0; unsigned low : 3, high : 9; short last = 0; };
enum Color { RED = 1, BLUE = 17 };

// The program's own function keeps its name.
int layout(int n) { return n + 100; }

int main() {
  Node c{3, "c", nullptr}, b{2, "b", &c}, a{1, "a", &b}, *head = &a, *empty = nullptr;
  Node ring[3] = {{10, "x", &ring[1]}, {11, "y", &ring[2]}, {12, "z", &ring[1]}};
  Node self{7, "self", &self}, broken{8, "broken", (Node *)16};
  std::vector<Node> many(2500);
  for (int i = 0; i < 2500; i++) many[i] = {i, "", i < 2499 ? &many[i + 1] : nullptr};
  Owned owned{1, std::make_unique<Owned>(Owned{2, nullptr})};
  Tree leaf{5, {}}, root{4, {nullptr, &leaf}};
  Node *pointers[3] = {&a, nullptr, &c};
  Text texts[2] = {{4, 'p'}, {6, 'q'}};
  std::list<Text> listed(texts, texts + 2);
  std::vector<std::string> words{"one", "a word too long to fit in its string"};
  Mixed mixed;
  mixed.low = 5, mixed.high = 300;
  Color color = BLUE;
  char buffer[4] = "hi";
  int minus = -2;
  uint64_t hash = 0xcbf29ce484222325, mask = 0xff00000000, count = 1234567890123;
  int total = 0;
  for (Node *node = head; node; node = node->next) {  // @mark:stop
    total += node->key;  // @mark:loop
  }
  words[1][0] = 'A', words.push_back("more"), a.key = 50;
  printf("%d %zu %zu %d\n", total, sizeof(Node), sizeof(Mixed), layout(1));  // @mark:changed
}
