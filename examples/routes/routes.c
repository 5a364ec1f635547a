// Closes stations on a railway line, and prints what is left of it.
#include <stdio.h>
#include <string.h>

struct station {
    const char *name;
    struct station *previous, *next;
};

static void close_station(struct station *station) {
    station->previous->next = station->next;
    station->next->previous = station->previous;
}

static void apply_closures(struct station *line, int count, char **names) {
    for (struct station *station = line->next; station != NULL; station = station->next) {
        for (int i = 0; i < count; i++) {
            if (strcmp(station->name, names[i]) == 0) close_station(station);
        }
    }
}

int main(int argc, char **argv) {
    struct station line[] = {{.name = "Depot"}, {.name = "Market"}, {.name = "Museum"}, {.name = "Harbour"}};
    for (int i = 1; i < 4; i++) {
        line[i].previous = &line[i - 1];
        line[i - 1].next = &line[i];
    }
    apply_closures(line, argc - 1, argv + 1);
    for (const struct station *station = line; station != NULL; station = station->next) puts(station->name);
    return 0;
}
