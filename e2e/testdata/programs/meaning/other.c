// A second unit for calls.c, with namesakes of its statics.
enum phase { SOLID = 5, LIQUID };
static int private = 2, only_here = 3;
static int which(void) { return 2; }
int shared = 4;
enum phase phase = LIQUID;
int other(void) { return private + only_here + which(); }
