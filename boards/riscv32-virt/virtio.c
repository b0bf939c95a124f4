#include "virtio.h"

struct virtio_registers {
    uint32_t magic, version, kind, vendor;
    uint32_t device_features, device_features_page, reserved_18[2];
    uint32_t driver_features, driver_features_page, reserved_28[2];
    uint32_t queue_select, queue_size_max, queue_size, reserved_3c[2];
    uint32_t queue_ready, reserved_48[2];
    uint32_t queue_notify, reserved_54[7];
    uint32_t status, reserved_74[3];
    struct {
        uint32_t low, high, reserved[2];
    } buffers, offered, used;
    uint32_t reserved_b0[20];
    uint8_t config[256];
};

enum {
    FIRST_DEVICE = 0x10001000,
    DEVICE_SPACING = 0x1000,
    DEVICE_COUNT = 8,
    MODERN_VERSION = 2,
    FEATURE_MODERN = 1, /* on the second page */
    STATUS_DRIVER_FOUND = 3,
    STATUS_RUNNING = 4,
    STATUS_FEATURES_AGREED = 8,
    BUFFER_TO_FILL = 2
};

static void fence(void)
{
    __asm__ volatile("fence" ::: "memory");
}

static virtio_device *find(uint32_t kind)
{
    for (uintptr_t i = 0; i < DEVICE_COUNT; i++) {
        virtio_device *device =
            &REGISTER(struct virtio_registers, FIRST_DEVICE + i * DEVICE_SPACING);

        if (device->version == MODERN_VERSION && device->kind == kind) {
            return device;
        }
    }
    return NULL;
}

static bool agree(virtio_device *device, uint32_t features)
{
    device->status = 0;
    device->status = STATUS_DRIVER_FOUND;
    device->device_features_page = 0;
    device->driver_features_page = 0;
    device->driver_features = features;
    device->driver_features_page = 1;
    device->driver_features = FEATURE_MODERN;
    device->status |= STATUS_FEATURES_AGREED;
    return (device->device_features & features) == features &&
           device->status & STATUS_FEATURES_AGREED;
}

virtio_device *virtio_start(uint32_t kind, uint32_t features, virtio_queue *queues, uint16_t count)
{
    virtio_device *device = find(kind);

    if (!device || !agree(device, features)) {
        return NULL;
    }
    for (uint16_t i = 0; i < count; i++) {
        queues[i].device = device;
        queues[i].index = i;
        device->queue_select = i;
        device->queue_size = VIRTIO_SLOTS;
        device->buffers.low = (uintptr_t)queues[i].buffers;
        device->offered.low = (uintptr_t)&queues[i].offered;
        device->used.low = (uintptr_t)&queues[i].used;
        device->queue_ready = 1;
    }
    device->status |= STATUS_RUNNING;
    return device;
}

uint8_t virtio_config_byte(virtio_device *device, size_t offset)
{
    return device->config[offset];
}

void virtio_offer(virtio_queue *queue, uint16_t slot, void *buffer, size_t size, bool to_fill)
{
    queue->buffers[slot].address = (uintptr_t)buffer;
    queue->buffers[slot].size = size;
    queue->buffers[slot].flags = to_fill ? BUFFER_TO_FILL : 0;
    queue->offered.slots[queue->offered.count % VIRTIO_SLOTS] = slot;
    fence();
    queue->offered.count++;
    fence();
    queue->device->queue_notify = queue->index;
}

bool virtio_take(virtio_queue *queue, uint16_t *slot, size_t *size)
{
    if (queue->taken == queue->used.count) {
        return false;
    }
    fence();
    *slot = (uint16_t)queue->used.entries[queue->taken % VIRTIO_SLOTS].slot;
    *size = queue->used.entries[queue->taken % VIRTIO_SLOTS].size;
    queue->taken++;
    return true;
}
