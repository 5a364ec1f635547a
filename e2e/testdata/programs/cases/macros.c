#include <errno.h>
#include <stdio.h>
#define LIMIT 40
int main(void) {
  fopen("/no/such", "r");
  printf("%d %d\n", errno == ENOENT, LIMIT); // @mark:here
}

//% -g3
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= errno == ENOENT  ->  true|1
//= LIMIT  ->  40
