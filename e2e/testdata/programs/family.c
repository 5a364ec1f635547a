// Starts children in the ways that its arguments name, in turn.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *self;
int total;

static void work(int n) {
    total += n; // @mark:work
}

static int child(void) {
    for (int n = 1; n <= 4; n++) work(n);
    return 10; // @mark:child
}

static void reap(const char *how, pid_t pid) {
    int status;
    waitpid(pid, &status, 0);
    printf("%s: %s %d\n", how, WIFEXITED(status) ? "code" : "signal", WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

static pid_t spawn(char *act) {
    pid_t pid;
    posix_spawn(&pid, self, NULL, NULL, (char *[]){"again", act, NULL}, environ);
    return pid;
}

static void *forks(void *unused) {
    for (int i = 0; i < 10; i++) {
        int status;
        pid_t pid = i % 2 ? spawn("child") : fork();
        if (!pid) _exit(child());
        waitpid(pid, &status, 0);
        if (status != 10 << 8) printf("harmed: %#x\n", status);
    }
    return unused;
}

// Returns once a process that stays for ever has printed its pid.
static void linger(int as_daemon) {
    int ready[2];
    char byte;
    pipe(ready);
    pid_t pid = fork();
    if (!pid) {
        if (as_daemon && (setsid(), fork())) _exit(0);
        printf("%s %d\n", as_daemon ? "daemon" : "lingering", getpid());
        close(ready[1]);
        for (;;) pause();
    }
    close(ready[1]);
    read(ready[0], &byte, 1);
    if (as_daemon) waitpid(pid, NULL, 0);
}

static void act(const char *name) {
    pid_t pid;
    if (!strcmp(name, "child")) {
        exit(child());
    } else if (!strcmp(name, "abort")) {
        abort();
    } else if (!strcmp(name, "work")) {
        work(100);
    } else if (!strcmp(name, "fork")) {
        pid = fork(); // @mark:fork
        if (!pid) _exit(child()); // @mark:forked
        reap(name, pid);
    } else if (!strcmp(name, "vfork")) {
        if (!(pid = vfork())) _exit(child());
        reap(name, pid);
    } else if (!strcmp(name, "exec")) {
        if (!(pid = fork())) execl(self, "again", "child", NULL);
        reap(name, pid);
    } else if (!strcmp(name, "spawn")) {
        pid = spawn("child"); // @mark:spawn
        reap(name, pid);
    } else if (!strcmp(name, "spawn-abort")) {
        reap(name, spawn("abort"));
    } else if (!strcmp(name, "unheard")) { // the kernel reaps the child, and sends no SIGCHLD
        signal(SIGCHLD, SIG_IGN);
        if (!fork()) raise(SIGBUS);
        wait(NULL);
        signal(SIGCHLD, SIG_DFL);
    } else if (!strcmp(name, "unreaped")) {
        if (!(pid = fork())) raise(SIGFPE);
        waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    } else if (!strcmp(name, "threads")) {
        pthread_t threads[4];
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, forks, NULL);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
        puts("threads: done");
    } else if (!strcmp(name, "linger") || !strcmp(name, "daemon")) {
        linger(name[0] == 'd');
    } else if (!strcmp(name, "read")) {
        getchar();
    }
}

int main(int argc, char **argv) {
    self = realpath("/proc/self/exe", NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) act(argv[i]);
    return 0; // @mark:end
}
