// Builds a playlist with an encore, plays it, and frees it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct track {
    char *title;
    int seconds;
};

struct playlist {
    int length;
    struct track tracks[4];
};

static void add(struct playlist *list, const char *title, int seconds) {
    list->tracks[list->length++] = (struct track){strdup(title), seconds};
}

static void repeat(struct playlist *list, int index) { list->tracks[list->length++] = list->tracks[index]; }

static void clear(struct playlist *list) {
    for (int i = 0; i < list->length; i++) {
        free(list->tracks[i].title);
    }
    list->length = 0;
}

int main(void) {
    struct playlist evening = {0};
    add(&evening, "So What", 562);
    add(&evening, "Naima", 261);
    add(&evening, "Footprints", 449);
    repeat(&evening, 1);
    int seconds = 0;
    for (int i = 0; i < evening.length; i++) seconds += evening.tracks[i].seconds;
    printf("%d tracks, %d minutes\n", evening.length, seconds / 60);
    clear(&evening);
    return 0;
}
