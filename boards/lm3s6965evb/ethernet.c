/* The Stellaris Ethernet controller, polled. Frames pass through a FIFO of 32-bit words, each after
 * a 16-bit length. */
#include <lwip/pbuf.h>
#include <lwip/prot/ethernet.h>

#include "lm3s6965.h"

#define SYSTEM_USER(index) REGISTER(uint32_t, 0x400fe1e0 + 4 * (index))
#define MAC_RCTL REGISTER(uint32_t, 0x40048008)
#define MAC_TCTL REGISTER(uint32_t, 0x4004800c)
#define MAC_DATA REGISTER(uint32_t, 0x40048010)
#define MAC_IA0 REGISTER(uint32_t, 0x40048014)
#define MAC_IA1 REGISTER(uint32_t, 0x40048018)
#define MAC_NP REGISTER(uint32_t, 0x40048034)
#define MAC_TR REGISTER(uint32_t, 0x40048038)

enum {
    RCGC2_MAC_AND_PHY = 1 << 28 | 1 << 30,
    RCTL_ON_WITH_CRC_CHECK = 0x09,
    TCTL_ON_WITH_PADDING_CRC_AND_DUPLEX = 0x0f,
    TR_SEND = 1,
    LENGTH_SIZE = 2,
    CRC_SIZE = 4
};

bool board_ethernet_start(uint8_t address[6])
{
    SYSTEM_RCGC2 |= RCGC2_MAC_AND_PHY;

    /* The factory leaves three bytes of the address in each of two registers. */
    const uint32_t halves[] = { SYSTEM_USER(0), SYSTEM_USER(1) };

    for (unsigned i = 0; i < 6; i++) {
        address[i] = (uint8_t)(halves[i / 3] >> i % 3 * 8);
    }
    MAC_IA0 = (halves[0] & 0xffffff) | halves[1] << 24;
    MAC_IA1 = halves[1] >> 8 & 0xffff;
    MAC_TCTL = TCTL_ON_WITH_PADDING_CRC_AND_DUPLEX;
    MAC_RCTL = RCTL_ON_WITH_CRC_CHECK;
    return true;
}

void board_ethernet_send(const struct pbuf *frame)
{
    uint32_t word = frame->tot_len - (uint32_t)SIZEOF_ETH_HDR;
    unsigned shift = LENGTH_SIZE * 8;

    while (MAC_TR & TR_SEND) {
    }
    for (const struct pbuf *part = frame; part; part = part->next) {
        const uint8_t *bytes = part->payload;

        for (size_t i = 0; i < part->len; i++, shift += 8) {
            if (shift == 32) {
                MAC_DATA = word;
                word = shift = 0;
            }
            word |= (uint32_t)bytes[i] << shift;
        }
    }
    MAC_DATA = word;
    MAC_TR = TR_SEND;
}

/* The length is stored too, and then hidden: that leaves the IP header aligned. */
struct pbuf *board_ethernet_receive(void)
{
    if (!MAC_NP) {
        return NULL;
    }

    uint32_t word = MAC_DATA;
    uint16_t size = (uint16_t)word; /* with the length itself and the CRC */
    size_t words = (size + 3U) / 4;
    struct pbuf *frame = pbuf_alloc(PBUF_RAW, size - CRC_SIZE, PBUF_RAM);

    for (size_t i = 1; i < words; i++, word = MAC_DATA) {
        if (frame) {
            ((uint32_t *)frame->payload)[i - 1] = word;
        }
    }
    if (frame) {
        pbuf_remove_header(frame, LENGTH_SIZE);
    }
    return frame;
}
