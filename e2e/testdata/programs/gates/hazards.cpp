// What can happen to a thread in or near a gate. The first argument chooses.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define APART __attribute__((noinline))
std::atomic<long> sum;
volatile long sink, ticks;
volatile bool is_going = true;
struct Node { long key; };

APART void visit(long worker, long n, Node *node) {
    sum += n; // @mark:visit
    sink = worker + (long)node;
}

APART void on_tick(int) {
    ticks = ticks + 1; // @mark:tick
}

APART void may_throw(long n) {
    if (n % 100 == 99) throw std::runtime_error("now");
}

APART void throw_at_times() {
    may_throw(sink);
}

APART void guarded(long n) {
    try {
        throw_at_times(); // @mark:call
    } catch (const std::exception &) {
        sum += n;
    }
}

// The label is within the first five bytes of the line, and only a computed jump leads to it.
APART void enter_midway(long n) {
    asm volatile("cmp $3000, %0; jne 1f; lea 2f(%%rip), %%rcx; jmp *%%rcx; 1:" : : "r"(n) : "rcx", "cc");
    asm volatile("nop; nop; 2: nop; nop; nop"); // @mark:midway
    sum += n;
}

// The system calls that make room for a gate run from the code 15 bytes on.
APART void follow_closely(long n) {
    asm volatile(".rept 16; nop; .endr"); // @mark:leader
    asm volatile(".rept 16; nop; .endr"); // @mark:follower
    sum += n;
}

static void work(long worker, long count) {
    Node node{7};
    for (long n = 0; n < count && is_going; n++)
        visit(worker, n, &node);
}

// A computed jump leads into the last five bytes, where the probe of its return is.
APART void leave_midway(long n) {
    sum += n;
    asm volatile("lea 1f(%%rip), %%rcx; add $7, %%rcx; jmp *%%rcx; 1: .rept 8; nop; .endr" : : : "rcx", "cc");
}

static void work_and_jump(long worker, long count) {
    Node node{7};
    for (long n = 0; n < count; n++) visit(worker, n, &node), leave_midway(n);
}

static void start_timer(long microseconds) {
    std::signal(SIGALRM, on_tick);
    itimerval often{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &often, nullptr);
}

int main(int, char **argv) {
    auto is = [&](const char *how) { return std::strstr(argv[1], how) != nullptr; };
    long count = std::atol(argv[2]);
    Node node{7};
    if (is("timer")) start_timer(is("jumps") ? 3000 : 500); // @mark:begin
    if (is("input")) std::getchar();
    if (is("threads")) {
        std::vector<std::thread> threads;
        for (long worker = 1; worker <= 4; worker++) threads.emplace_back(is("jumps") ? work_and_jump : work, worker, count);
        for (auto &thread : threads) thread.join();
    } else if (is("throw")) {
        for (long n = 0; n < count; n++) sink = n, guarded(n);
    } else if (is("midway")) {
        for (long n = 0; n < count; n++) enter_midway(n);
    } else if (is("close")) {
        for (long n = 0; n < count; n++) follow_closely(n);
    } else {
        work(0, count);
    }
    if (is("fork")) {
        if (fork() == 0) {
            visit(-1, 0, (Node *)0x123456780000);
            work(-1, count);
            _exit(42);
        }
        int status;
        wait(&status);
        std::printf("child %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
        work(0, count);
    }
    if (is("exec") && count > 1000) execl(argv[0], argv[0], argv[1], std::to_string(count - 1000).c_str(), nullptr);
    if (is("wild")) visit(0, -1, (Node *)0x123456780000), visit(0, -2, &node);
    if (is("crash")) sink = *(volatile long *)nullptr; // @mark:crash
    if (is("kill")) raise(SIGKILL);
    std::signal(SIGALRM, SIG_IGN);
    std::printf("sum %ld\n", sum.load()); // @mark:end
}
