// Stand-ins for macOS's system libraries, one for each macro. They have the function names, call
// chains, messages and layouts of Apple's published source, and do only what the fixtures need.
#include <stddef.h>
#include <stdint.h>

struct annotations { uint64_t version; const char *message; uint64_t rest[6]; };
#define ANNOTATIONS(text) __attribute__((used, section("__DATA,__crash_info"))) static volatile struct annotations crash = {5, text}

long write(int, const void *, size_t), __pthread_kill(long, int), __psynch_mutexwait(void *), __ulock_wait(int, void *, long);
long __bsdthread_create(void *, void *), __bsdthread_terminate(void), __thread_selfid(void);
_Noreturn void abort(void), exit(int);
int pthread_kill(void *, int);

// Joins texts, up to a null one, and prints them.
__attribute__((always_inline)) static inline const char *tell(const char *const *parts) {
    static char text[256];
    size_t length = 0;
    for (; *parts; parts++)
        for (const char *at = *parts; *at; at++) text[length++] = *at;
    write(2, text, length);
    return text;
}

#if KERNEL
#if __arm64__
#define CALL(name, number) __asm__(".globl _" #name "\n.p2align 2\n_" #name ": mov x16, #" #number "\nsvc #0x80\nret")
#else
#define CALL(name, number) __asm__(".globl _" #name "\n_" #name ": movl $0x2000000+" #number ", %eax\nsyscall\nret")
#endif
CALL(exit, 1);
CALL(write, 4);
CALL(__psynch_mutexwait, 301);
CALL(__pthread_kill, 328);
CALL(sched_yield, 331);
CALL(pthread_setname_np, 336); // that of proc_info, which it goes through
CALL(__bsdthread_create, 360);
CALL(__bsdthread_terminate, 361);
CALL(__thread_selfid, 372);
CALL(__ulock_wait, 515);
#endif

#if PTHREAD
struct mutex { long signature; uint32_t lock, options, priorities, padding; volatile uint64_t holder; };
struct thread {
    char start[52];
    volatile uint32_t exit_gate;
    char middle[88];
    void *(*function)(void *), *argument;
    char end[56];
    uint64_t id, slots[8];
};
_Static_assert(offsetof(struct thread, slots) == 224, "as libpthread asserts");

int pthread_kill(void *thread, int signal) { return (int)__pthread_kill(0, signal); }

__attribute__((noinline)) void _pthread_mutex_firstfit_lock_wait(struct mutex *mutex) {
    while (mutex->holder) __psynch_mutexwait(mutex);
}

__attribute__((noinline)) int _pthread_mutex_firstfit_lock_slow(struct mutex *mutex) {
    _pthread_mutex_firstfit_lock_wait(mutex);
    mutex->holder = __thread_selfid();
    return 0;
}

int pthread_mutex_lock(struct mutex *mutex) {
    mutex->signature = 0x4D55545A;
    __attribute__((musttail)) return _pthread_mutex_firstfit_lock_slow(mutex);
}

void _pthread_start(struct thread *self) {
    self->function(self->argument);
    self->exit_gate = ~0u;
    __bsdthread_terminate();
}

int pthread_create(struct thread **made, const void *attributes, void *(*function)(void *), void *argument) {
    static struct thread threads[4], *next = threads;
    struct thread *thread = *made = next++;
    thread->function = function, thread->argument = argument;
    thread->id = __bsdthread_create(_pthread_start, thread);
    thread->slots[3] = 0x1003 + 0x100 * (thread - threads); // its Mach port
    return 0;
}

__attribute__((noinline)) int _pthread_join(struct thread *thread, void **result) {
    if (thread->exit_gate != ~0u) thread->exit_gate = (uint32_t)thread->slots[3];
    while (thread->exit_gate != ~0u) __ulock_wait(0x01000002, (void *)&thread->exit_gate, thread->slots[3]);
    return 0;
}

int pthread_join(struct thread *thread, void **result) { __attribute__((musttail)) return _pthread_join(thread, result); }
#endif

#if C
ANNOTATIONS(0);

int raise(int signal) { return pthread_kill(0, signal); }

int *__error(void) {
    static int number = 35;
    return &number;
}

size_t _platform_strlen(const char *text) { return *text ? 1 + _platform_strlen(text + 1) : 0; }

int strcmp(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a - *b;
}

__attribute__((noinline)) void abort(void) {
    if (!crash.message) crash.message = "abort() called";
    pthread_kill(0, 6);
    __builtin_trap();
}

void __assert_rtn(const char *function, const char *file, int line, const char *condition) {
    char digits[] = {'0' + line / 10, '0' + line % 10, 0};
    crash.message = tell((const char *[]){"Assertion failed: (", condition, "), function ", function, ", file ", file, ", line ", digits, ".\n", 0});
    abort();
}
#endif

#if MALLOC
ANNOTATIONS(0);

void *malloc(size_t size) {
    crash.message = "BUG IN CLIENT OF LIBMALLOC: memory corruption of free block";
    __builtin_trap();
}

__attribute__((noinline)) void malloc_vreport(const char *problem) {
    crash.message = tell((const char *[]){"program(4321,0x1f0000000) malloc: *** error for object 0x10: ", problem, 0});
    abort();
}

void free(void *block) { malloc_vreport("pointer being freed was not allocated\n"); }
#endif

#if CXXABI
ANNOTATIONS(0);

// The type_info and the virtual table of two kinds of type_info.
static const void *const class_type[2] = {0, "N10__cxxabiv117__class_type_infoE"};
static const void *const derived_type[2] = {0, "N10__cxxabiv121__vmi_class_type_infoE"};
const void *const _ZTVN10__cxxabiv117__class_type_infoE[4] = {0, class_type};
const void *const _ZTVN10__cxxabiv121__vmi_class_type_infoE[4] = {0, derived_type};

void *__cxa_allocate_exception(size_t size) {
    static long object[8];
    return object;
}

__attribute__((noinline)) void abort_message(const char *type) {
    crash.message = tell((const char *[]){"libc++abi: ", "terminating due to uncaught exception of type ", type, 0}) + 11;
    write(2, "\n", 1);
    abort();
}

// The mangled name of a short class is one digit and the name. On arm64, the pointer's top bit is a flag.
void __cxa_throw(void *object, uintptr_t *type, void *destructor) { abort_message((const char *)(type[1] << 1 >> 1) + 1); }
#endif

#if DYLD
ANNOTATIONS("dyld's note on its configuration");

void start(int count, char **arguments, int (*main)(int, char **)) { exit(main(count, arguments)); }
#endif
