#include <stdio.h>
int f(int r, int c, int m[r][c]) {
  int small[r], big[r * 4];
  for (int i = 0; i < r; i++) small[i] = i + 1;
  for (int i = 0; i < r * 4; i++) big[i] = 10 + i;
  printf("%d %d %zu %d\n", m[1][0], m[1][2], sizeof small, big[7]); // @mark:here
  return 0;
}
int main(void) { int g[2][3] = {{1, 2, 3}, {4, 5, 6}}; return f(2, 3, g); }

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= m[1][0]  ->  4
//= m[1][2]  ->  6
//= small  ->  \[1, 2\]
//= sizeof(small)  ->  8
//= big[7]  ->  17
