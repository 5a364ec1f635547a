// Reads KEY=VALUE settings, and prints the address that a server would listen on.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct setting {
    char key[32];
    char value[64];
    struct setting *next;
};

static struct setting *load(FILE *file) {
    struct setting *head = NULL, entry;
    while (fscanf(file, " %31[^=]=%63[^\n]", entry.key, entry.value) == 2) {
        entry.next = head;
        head = malloc(sizeof entry);
        *head = entry;
    }
    return head;
}

static const struct setting *find(const struct setting *list, const char *key) {
    while (list != NULL && strcmp(list->key, key) != 0) list = list->next;
    return list;
}

static int get_number(const struct setting *settings, const char *key) {
    const struct setting *found = find(settings, key);
    return found->value[0] == '\0' ? 0 : atoi(found->value);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (file == NULL) {
        fprintf(stderr, "usage: config FILE\n");
        return 2;
    }
    struct setting *settings = load(file);
    fclose(file);
    printf("%d workers\n", get_number(settings, "workers"));
    printf("listening on port %d\n", get_number(settings, "port"));
    return 0;
}
