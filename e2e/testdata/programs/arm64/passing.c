// A value of each class in AAPCS64, as a result and as an argument. Return addresses are signed.
#include <stdio.h>

struct quad { double a, b, c, d; };
struct trio { float a, b[2]; };
struct mixed { float ratio; long count; };
struct large { long a, b, c; };
_Thread_local int per_thread = 4;

struct quad shifted(struct quad q, int by) { q.d += by; return q; }
struct trio doubled(struct trio t) { t.b[1] *= 2; return t; }
struct mixed counted(struct mixed m) { m.count++; return m; }
struct large raised(struct large l, long by) { l.c += by; printf("%ld\n", l.c); return l; }
__int128 widened(int small, __int128 wide) { return (wide << 64) + small; }
long double third(long double x) { return x / 3; }

int main(void) {
    static _Thread_local short calls = 9;
    char high = 200;
    struct quad q = shifted((struct quad){1, 2, 3, 4}, 5);
    struct trio t = doubled((struct trio){1, {2, 3}});
    struct mixed m = counted((struct mixed){0.5f, 7});
    struct large l = raised((struct large){1, 2, 3}, 4);
    __int128 w = widened(1, 1);
    long double x = third(1);
    return per_thread + calls; // @mark:end
}

//% -mbranch-protection=standard
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["shifted", "doubled", "counted", "raised", "widened", "third", "@end"]}
//+ q = \{a = 1.0, b = 2.0, c = 3.0, d = 4.0\}.* by = 5
//> step_out
//+ Returned: \{a = 1.0, b = 2.0, c = 3.0, d = 9.0\}
//> continue_execution
//> step_out
//+ Returned: \{a = 1.0, b = \[2.0, 6.0\]\}
//> continue_execution
//> step_out
//+ Returned: \{ratio = 0.5, count = 8\}
//> continue_execution
//+ l = \{a = 1, b = 2, c = 3\}.*#1 main at
//> debugger_readRegisters
//+ \nx1 = 0x4\n.*\nx30 = .*\nsp = .*\npc = 0x
//- \n[wzvp]0 =
//> debugger_readRegisters {"frame": 1}
//+ \nx19 = .*Not saved in this frame .*: x0 x1 x2
//> evaluate_expression {"expressions": ["$x0", "$x19"], "frame": 1}
//+ \$x0 was not saved in this frame\n\$x19 = 0x
//> step_out
//+ Returned: \{a = 1, b = 2, c = 7\}
//> continue_execution
//> step_out
//+ Returned: 18446744073709551617
//> continue_execution
//> step_out
//+ Returned: 0\.3{30}
//= third(1.5)  ->  0.5
//> disassemble {"count": 2}
//+ bl 0x\w+ ; third
//> continue_execution
//+ x = 0\.3{30}
//= shifted(q, 1).d  ->  10.0
//= doubled(t).b[1]  ->  12.0
//= counted(m).count  ->  9
//= raised(l, 10).c  ->  17
//= l.c  ->  7
//= widened(2, 2)  ->  36893488147419103234
//= third(1.5)  ->  0.5
//= high + 0  ->  200
//= (char)200 == high && high == '\xc8'  ->  true
//= per_thread  ->  4
//= calls  ->  9
