#include "peer.h"

#include <lwip/dns.h>
#include <lwip/inet_chksum.h>
#include <lwip/init.h>
#include <lwip/ip.h>
#include <lwip/prot/udp.h>
#include <lwip/sys.h>
#include <lwip/timeouts.h>
#include <sanitizer/asan_interface.h>
#include <string.h>

struct peer peer;

static struct netif netif;
static ip4_addr_t address;
static uint32_t now_ms;

static struct {
    struct udp_hdr header;
    uint8_t message[128];
} queries[8];

/* The header of the peer's next segment, with its numbers in host order. */
static struct tcp_hdr next;

u32_t sys_now(void)
{
    return now_ms;
}

static void take_segment(const struct pbuf *packet)
{
    struct tcp_hdr header;

    pbuf_copy_partial(packet, &header, sizeof header, IP_HLEN);
    peer.window = lwip_ntohs(header.wnd);
    if (TCPH_FLAGS(&header) & TCP_RST) {
        peer.resets++;
    } else if (TCPH_FLAGS(&header) & TCP_SYN) {
        peer.connections++;
        next.src = header.dest;
        next.dest = header.src;
        next.ackno = lwip_ntohl(header.seqno) + 1;
    } else if (lwip_ntohl(header.seqno) == next.ackno) {
        u16_t size = pbuf_copy_partial(packet, peer.received + peer.received_size,
                                       (u16_t)(sizeof peer.received - peer.received_size),
                                       IP_HLEN + TCPH_HDRLEN_BYTES(&header));

        peer.segments += size > 0;
        peer.received_size += size;
        next.ackno += size;
    }
}

static err_t take_packet(struct netif *from, struct pbuf *packet, const ip4_addr_t *to)
{
    (void)from, (void)to;
    if (pbuf_get_at(packet, offsetof(struct ip_hdr, _proto)) == IP_PROTO_TCP) {
        take_segment(packet);
    } else {
        pbuf_copy_partial(packet, &queries[peer.queries++ % 8], sizeof *queries, IP_HLEN);
    }
    return ERR_OK;
}

static err_t start_interface(struct netif *self)
{
    self->output = take_packet;
    self->mtu = 1500;
    self->flags = NETIF_FLAG_LINK_UP;
    return ERR_OK;
}

void peer_start(void)
{
    memset(&peer, 0, sizeof peer);
    if (netif_default) {
        return;
    }

    ip4_addr_t own;

    lwip_init();
    ip4addr_aton(PEER_ADDRESS, &address);
    ip4addr_aton("192.0.2.2", &own);
    netif_set_default(netif_add(&netif, &own, NULL, &address, NULL, start_interface, ip4_input));
    netif_set_up(&netif);
    dns_setserver(0, &address);
}

void peer_pass_time(uint32_t ms)
{
    for (; ms; ms--) {
        now_ms++;
        sys_check_timeouts();
    }
}

static struct pbuf *joined(const void *head, size_t head_size, const void *tail, size_t tail_size)
{
    struct pbuf *packet = pbuf_alloc(PBUF_IP, (u16_t)(head_size + tail_size), PBUF_POOL);

    pbuf_take(packet, head, (u16_t)head_size);
    if (tail_size) {
        pbuf_take_at(packet, tail, (u16_t)tail_size, (u16_t)head_size);
    }
    return packet;
}

static void deliver(struct pbuf *packet, u8_t protocol)
{
    struct ip_hdr header = { ._ttl = 64, ._proto = protocol };

    pbuf_add_header(packet, IP_HLEN);
    IPH_VHL_SET(&header, 4, IP_HLEN / 4);
    IPH_LEN_SET(&header, lwip_htons(packet->tot_len));
    header.src.addr = address.addr;
    header.dest.addr = netif.ip_addr.addr;
    IPH_CHKSUM_SET(&header, inet_chksum(&header, IP_HLEN));
    pbuf_take(packet, &header, IP_HLEN);
    ip4_input(packet, &netif);
}

void peer_answer(unsigned query, bool found)
{
    /* For the name that was asked, not to be kept: PEER_ADDRESS. */
    static const uint8_t record[] = { 0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 192, 0, 2, 1 };
    struct udp_hdr asked = queries[query].header;
    uint8_t *message = queries[query].message;
    size_t size = lwip_ntohs(asked.len);
    struct udp_hdr header = { asked.dest, asked.src, lwip_htons((u16_t)(size + sizeof record)) };

    queries[query].header = header;
    message[2] = 0x81;
    message[3] = found ? 0x80 : 0x83;
    message[7] = found;
    deliver(joined(&queries[query], size, record, sizeof record), IP_PROTO_UDP);
}

static struct pbuf *segment(unsigned flags, unsigned option_words, const void *data, size_t size)
{
    struct tcp_hdr header = { next.src, next.dest, lwip_htonl(next.seqno), lwip_htonl(next.ackno) };

    TCPH_HDRLEN_FLAGS_SET(&header, (u16_t)(TCP_HLEN / 4 + option_words), (u16_t)(flags | TCP_ACK));
    header.wnd = PP_HTONS(8192);
    next.seqno += (u32_t)size - 4 * option_words + ((flags & (TCP_SYN | TCP_FIN)) != 0);

    struct pbuf *packet = joined(&header, sizeof header, data, size);

    header.chksum =
        inet_chksum_pseudo(packet, IP_PROTO_TCP, packet->tot_len, &address, &netif.ip_addr);
    pbuf_take(packet, &header, sizeof header);
    return packet;
}

void peer_send(unsigned flags, const void *data, size_t size)
{
    deliver(segment(flags, 0, data, size), IP_PROTO_TCP);
}

void peer_accept_with_options(const uint8_t options[4])
{
    struct pbuf *packet = segment(TCP_SYN, 1, options, 4);
    uint8_t *end = (uint8_t *)packet->payload + packet->len;

    ASAN_POISON_MEMORY_REGION(end, 16);
    deliver(packet, IP_PROTO_TCP);
    ASAN_UNPOISON_MEMORY_REGION(end, 16);
}
