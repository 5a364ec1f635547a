// A server on loopback that forks for each connection, and answers a number with its square.
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static int serve(int client) {
    char request[32] = "";
    read(client, request, sizeof request - 1);
    int number = atoi(request);
    if (number < 0) abort();
    dprintf(client, "%d", number * number); // @mark:answer
    return 0;
}

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 8)) return 1;
    getsockname(listener, (struct sockaddr *)&address, &size);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // one test attaches to it
    signal(SIGCHLD, SIG_IGN);
    printf("process %d has port %d\n", getpid(), ntohs(address.sin_port));
    fflush(stdout);
    for (;;) {
        int client = accept(listener, NULL, NULL);
        if (!fork()) _exit(serve(client));
        close(client);
    }
}
