/* virtio-rng: the host's random numbers. */
#include "virtio.h"

#define VIRTIO_ENTROPY 4

bool board_entropy(void *buffer, size_t size)
{
    static virtio_queue queue;
    uint8_t *next = buffer;

    if (!queue.device && !virtio_start(VIRTIO_ENTROPY, 0, &queue, 1)) {
        return false;
    }
    while (size) {
        uint16_t slot;
        size_t filled;

        virtio_offer(&queue, 0, next, size, true);
        while (!virtio_take(&queue, &slot, &filled)) {
            board_sleep();
        }
        next += filled;
        size -= filled;
    }
    return true;
}
