// Heats a room to its target, which should stay at 21 degrees but drifts.
#include <stdio.h>

enum { WINDOW = 6 };

static struct {
    int next;
    int readings[WINDOW];
    int target;
} controller = {.target = 21};

static void remember(int degrees) {
    if (controller.next > WINDOW) controller.next = 0;
    controller.readings[controller.next++] = degrees;
}

static int should_heat(int degrees) {
    remember(degrees);
    return degrees < controller.target;
}

int main(void) {
    int room = 9;
    for (int minute = 0; minute < 30; minute++) room += should_heat(room) ? 1 : -1;
    printf("the room is at %d degrees, and the target is %d\n", room, controller.target);
    return 0;
}
