// What a generated program sees of its runtime. log.go reads the same layout.
#include <setjmp.h>

enum { THREADS = 9, PASSES = 512 };

struct thread {
    int id, tid;
    int n; // how many passes it has logged
    unsigned x;
};

struct log {
    int pid, ticks, calls;
    struct thread threads[THREADS];
    int passes[THREADS][PASSES];
};

// Plain stores, so that a step sees no call in them. PASS begins a line, and BACK follows a call within one.
#define LOG(back) (shared->passes[me->id][me->n] = __LINE__ | depth << 16 | back << 24, me->n++)
#define PASS LOG(0)
#define BACK LOG(1)

// out is where a throw or longjmp would be caught, or null.
typedef void function(struct thread *me, int depth, void *out);

#ifdef __cplusplus
extern "C" {
#endif
extern struct log *shared;
extern jmp_buf catchers[THREADS][32][4];
int printf(const char *, ...);
void start_timer(void (*handler)(int), int microseconds);
void spawn(function *work, int count);
void meet(void);
void join(void);
#ifdef __cplusplus
}
#endif
