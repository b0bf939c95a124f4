/* Virtio 1.0 devices on the memory-mapped transport, polled, with one buffer to a request. */
#ifndef VIRTIO_H
#define VIRTIO_H

#include "board.h"

#define VIRTIO_SLOTS 8

typedef volatile struct virtio_registers virtio_device;

typedef struct {
    /* Shared with the device. */
    struct {
        uint64_t address;
        uint32_t size;
        uint16_t flags, next;
    } buffers[VIRTIO_SLOTS] __attribute__((aligned(16)));
    struct {
        uint16_t flags, count, slots[VIRTIO_SLOTS], event;
    } offered;
    volatile struct {
        uint16_t flags, count;
        struct {
            uint32_t slot, size;
        } entries[VIRTIO_SLOTS];
        uint16_t event;
    } used;

    virtio_device *device;
    uint16_t index, taken;
} virtio_queue;

/* Start the first device of a kind, with zeroed queues. NULL if there is none with the features. */
virtio_device *virtio_start(uint32_t kind, uint32_t features, virtio_queue *queues, uint16_t count);

uint8_t virtio_config_byte(virtio_device *device, size_t offset);

/* Lend the device a buffer to read or to fill, under a slot that is not on loan. */
void virtio_offer(virtio_queue *queue, uint16_t slot, void *buffer, size_t size, bool to_fill);

/* Take back the next buffer that the device is done with, and the count of bytes that it wrote. */
bool virtio_take(virtio_queue *queue, uint16_t *slot, size_t *size);

#endif
