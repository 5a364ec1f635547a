#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct account {
    char owner[8];
    int balance;
};

int audits, first, second, third, fourth;

static void deposit(struct account *account, int amount) {
    account->balance += amount; // @mark:deposit
}

static void rename_owner(struct account *account, const char *name) {
    size_t length = strlen(name);
    memcpy(account->owner, name, length); // @mark:overflow
}

static int sum_to(int n) {
    int sum = 0;
    for (int i = 1; i <= n; i++) { // @mark:loop
        sum += i; // @mark:add
    }
    return sum; // @mark:sum
}

int main(int argc, char **argv) {
    int rounds = 0;
    if (scanf("%d", &rounds) != 1) rounds = argc > 1 ? atoi(argv[1]) : 0;
    struct account *account = calloc(1, sizeof *account);
    for (int round = 0; round < rounds; round++) { // @mark:rounds
        deposit(account, 10);
        audits = audits + 1; // @mark:audit
    }
    rename_owner(account, "Bartholomew");
    int total = sum_to(3); // @mark:renamed
    deposit(account, total);
    FILE *random = fopen("/dev/urandom", "r");
    long ticket = 0;
    fread(&ticket, sizeof ticket, 1, random);
    printf("%d\n", account->balance + audits); // @mark:end
    return 0;
}
