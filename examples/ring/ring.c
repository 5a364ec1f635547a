// Passes packets from a bursty producer to a steady consumer through a ring buffer.
#include <assert.h>
#include <stdio.h>

enum { SLOTS = 8 };

struct ring {
    unsigned head, tail;
    short packets[SLOTS];
};

static unsigned used(const struct ring *ring) { return ring->head - ring->tail; }

static void push(struct ring *ring, short packet) {
    assert(used(ring) < SLOTS);
    ring->packets[ring->head] = packet;
    ring->head = (ring->head + 1) % SLOTS;
}

static short pop(struct ring *ring) {
    short packet = ring->packets[ring->tail];
    ring->tail = (ring->tail + 1) % SLOTS;
    return packet;
}

static void receive_burst(struct ring *ring, int burst) {
    for (int i = 0; i < 3; i++) push(ring, (short)(100 * burst + i));
}

int main(void) {
    struct ring ring = {0};
    long checksum = 0;
    for (int burst = 1; burst <= 10; burst++) {
        receive_burst(&ring, burst);
        while (used(&ring) > 1) checksum += pop(&ring);
    }
    printf("checksum %ld\n", checksum);
    return 0;
}
