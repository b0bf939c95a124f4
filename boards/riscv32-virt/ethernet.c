/* virtio-net, with no offloads. */
#include <lwip/pbuf.h>

#include "virtio.h"

enum {
    VIRTIO_NETWORK = 1,
    FEATURE_ADDRESS = 1 << 5
};

enum {
    INCOMING,
    OUTGOING,
    QUEUE_COUNT
};

typedef struct {
    uint8_t header[12]; /* all zero without offloads */
    uint8_t frame[1514];
} packet;

static virtio_queue queues[QUEUE_COUNT];
static packet packets[QUEUE_COUNT][VIRTIO_SLOTS];

static void await_frame(uint16_t slot)
{
    virtio_offer(&queues[INCOMING], slot, &packets[INCOMING][slot], sizeof(packet), true);
}

bool board_ethernet_start(uint8_t address[6])
{
    virtio_device *device = virtio_start(VIRTIO_NETWORK, FEATURE_ADDRESS, queues, QUEUE_COUNT);

    if (!device) {
        return false;
    }
    for (size_t i = 0; i < 6; i++) {
        address[i] = virtio_config_byte(device, i);
    }
    for (unsigned slot = 0; slot < VIRTIO_SLOTS; slot++) {
        await_frame((uint16_t)slot);
    }
    return true;
}

void board_ethernet_send(const struct pbuf *frame)
{
    static uint16_t slots_used;
    uint16_t slot = slots_used;
    size_t size;

    if (slots_used < VIRTIO_SLOTS) {
        slots_used++;
    } else {
        while (!virtio_take(&queues[OUTGOING], &slot, &size)) {
            board_sleep();
        }
    }

    packet *out = &packets[OUTGOING][slot];

    size = pbuf_copy_partial(frame, out->frame, sizeof out->frame, 0);
    virtio_offer(&queues[OUTGOING], slot, out, sizeof out->header + size, false);
}

struct pbuf *board_ethernet_receive(void)
{
    uint16_t slot;
    size_t size;

    if (!virtio_take(&queues[INCOMING], &slot, &size)) {
        return NULL;
    }

    const packet *in = &packets[INCOMING][slot];
    struct pbuf *frame = pbuf_alloc(PBUF_RAW, (u16_t)(size - sizeof in->header), PBUF_RAM);

    if (frame) {
        (void)pbuf_take(frame, in->frame, frame->tot_len);
    }
    await_frame(slot);
    return frame;
}
