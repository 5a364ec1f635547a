#include <complex.h>
#include <stdio.h>
int main(void) {
  __float128 q = 2.5Q;
  long double huge = 1e400L, tiny = 1e-400L;
  long double complex z = 5 + 6 * I;
  printf("%g %Lg %Lg %Lg\n", (double)q, huge, tiny, cimagl(z)); // @mark:here
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= q  ->  2\.5
//= huge  ->  1(\.0*)?e\+?400
//= tiny  ->  1(\.0*)?e-400
//= z  ->  5(\.0)? \+ 6(\.0)?i
