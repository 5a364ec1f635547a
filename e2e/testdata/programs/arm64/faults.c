// Faults of which QEMU's stub gives only the signal. The address in each pattern is the one that the program used.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static sigjmp_buf recovery;
static void recover(int number) { siglongjmp(recovery, number); }
static int load(int *place, long index) { return place[index]; } // @mark:load
#define TRY(statement) if (!sigsetjmp(recovery, 1)) statement

int main(int argc, char **argv) {
    char *page = mmap((void *)0x20000000, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    void (*callback)(void) = NULL;
    volatile int zero = 0;
    signal(SIGSEGV, recover);
    signal(SIGBUS, recover);
    signal(SIGILL, recover);
    TRY(load((int *)0x123456780000, 2));
    TRY(load((int *)0xab00000000000010, 0));
    TRY(page[5] = 1);
    TRY(zero = *(long *)(page + 4092));
    TRY(zero = strlen(argv[argc])); // @mark:length
    TRY(callback()); // @mark:call
    TRY(((void (*)(void))page)());
    TRY(__asm__ volatile("ldaxr x0, [%0]" : : "r"(page + 1) : "x0"));
    TRY(__asm__("udf #1"));
    TRY(raise(SIGSEGV));
    int quotient = 7 / zero;
    __asm__("brk #0xf000");
    if (quotient == 0) __builtin_trap(); // @mark:trap
}

//% -w
//> start_debugging {"fileFullPath": "@program", "stopOnEntry": false}
//+ SIGSEGV, there is no readable memory at 0x123456780008 .*load at \S*@load
//> continue_execution
//+ SIGSEGV, null pointer access at 0x10\b
//> continue_execution
//+ SIGSEGV, no permission for this access to 0x20000005\b
//> continue_execution
//+ SIGSEGV, there is no readable memory at 0x20001000\b
//> continue_execution
//+ SIGSEGV, null pointer access at 0x0\b.*main at \S*@length
//> continue_execution
//+ SIGSEGV, jump to 0x0, where there is no code.*main at \S*@call
//> continue_execution
//+ SIGSEGV, jump to 0x20000000, where there is no code
//> continue_execution
//+ SIGBUS, misaligned access to 0x20000001\b
//> continue_execution
//+ SIGILL, illegal instruction
//> continue_execution
//+ SIGSEGV, raised by the program
//> continue_execution
//+ Stopped: SIGTRAP \(.*quotient = 0
//> continue_execution
//+ SIGTRAP, a trap that the compiler or a library put here.*@trap
//> continue_execution
//+ Killed by SIGTRAP
