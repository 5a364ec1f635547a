// Gets its threads stuck in the way that its argument names, then prints "stuck".
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

struct Account {
    long balance = 0;
    std::mutex lock;
};

static Account branches[3];
static pthread_mutex_t journal = PTHREAD_MUTEX_INITIALIZER;
static std::timed_mutex lease;
static pthread_barrier_t both;

static void transfer(Account *from, Account *to) {
    std::lock_guard<std::mutex> first(from->lock);
    pthread_barrier_wait(&both);
    std::lock_guard<std::mutex> second(to->lock); // @mark:transfer
}

static void lock_journal() { pthread_mutex_lock(&journal); }

static void lock_twice(std::shared_ptr<Account> account) {
    account->lock.lock();
    account->lock.lock(); // @mark:twice
}

static void join_while_holding() {
    std::lock_guard<std::mutex> held(branches[0].lock);
    std::thread child([] { branches[0].lock.lock(); });
    child.join(); // @mark:join
}

static void hold_lease() {
    lease.lock();
    pthread_barrier_wait(&both);
    pthread_mutex_lock(&journal);
}

static void hold_journal() {
    pthread_mutex_lock(&journal);
    pthread_barrier_wait(&both);
    (void)lease.try_lock_for(std::chrono::hours(1));
}

static void idle() {
    for (;;) pause();
}

// A thread may sleep in passing, but not in two looks with no switch between them.
static std::string sleepers() {
    std::string all, line;
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
        if (task.path().filename() == std::to_string(gettid())) continue;
        for (std::ifstream status(task.path() / "status"); std::getline(status, line);) {
            if (line.rfind("State:", 0) == 0 && line.find("sleeping") == std::string::npos) return "";
            if (line.find("ctxt_switches") != std::string::npos) all += line;
        }
    }
    return all;
}

static void announce() {
    for (std::string before, now; (now = sleepers()).empty() || now != before; before = now) std::this_thread::yield();
    std::puts("stuck");
    std::fflush(stdout);
    idle();
}

int main(int, char **argv) {
    std::vector<std::thread> threads;
    pthread_barrier_init(&both, nullptr, 2);
    if (std::string(argv[1]) == "deadlocks") {
        Account *customer = new Account;
        threads.emplace_back(transfer, &branches[1], customer);
        threads.emplace_back(transfer, customer, &branches[1]);
        threads.emplace_back(lock_twice, std::make_shared<Account>());
        std::thread(lock_journal).join();
        threads.emplace_back(lock_journal);
        threads.emplace_back(join_while_holding);
    } else {
        threads.emplace_back(hold_lease);
        threads.emplace_back(hold_journal);
        for (int i = 0; i < 200; i++) threads.emplace_back(idle);
    }
    threads.emplace_back(announce);
    threads[0].join();
}
