#include "support/shell_peer.h"

#include <stdlib.h>

#include "net/websocket.h"
#include "support/unit.h"

enum {
    AT_HEAD,
    AT_LINE,
    AT_SUPERVISOR,
    AT_FRAMES
};

shell_peer peer;

void peer_append(peer_bytes *bytes, const void *data, size_t size)
{
    assert_true(bytes->size + size < sizeof bytes->data);
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
}

void peer_frame(peer_bytes *bytes, unsigned first, const void *payload, size_t size)
{
    const uint8_t head[] = { (uint8_t)first, size < 126 ? (uint8_t)size : 126, (uint8_t)(size >> 8),
                             (uint8_t)size };

    peer_append(bytes, head, size < 126 ? 2 : 4);
    peer_append(bytes, payload, size);
}

static void drop_front(peer_bytes *bytes, size_t size)
{
    bytes->size -= size;
    memmove(bytes->data, bytes->data + size, bytes->size + 1);
}

static void accept_upgrade(void)
{
    char head[160];

    /* The answer to a nonce of sixteen 0x5a bytes, which is all that our entropy gives. */
    snprintf(head, sizeof head,
             "HTTP/1.1 101 Switching Protocols\r\nsec-websocket-accept: %s\r\n\r\n",
             peer.accept ? peer.accept : "1nwQI3IBoftOh+fG2YorpTWcrHs=");
    peer.head = peer.incoming;
    peer.incoming.size = 0;
    peer.stage = AT_LINE;
    peer_append(&peer.outgoing, head, strlen(head));
    peer_append(&peer.outgoing, peer.greeting.data, peer.greeting.size);
}

static void supervise(void)
{
    char *rest = peer.typed.data + peer.parsed;
    size_t size = peer.typed.size - peer.parsed;

    if (peer.stage == AT_LINE && rest[size - 1] == '\n') {
        peer_frame(&peer.outgoing, 0x82, rest, size);
        PEER_FRAME(&peer.outgoing, 0x82, "\0\0g\0go\1");
        peer.supervisor_size = strtoul(strstr(rest, "decompress(r(") + 13, NULL, 10);
        peer.parsed += size;
        peer.stage = AT_SUPERVISOR;
    } else if (peer.stage == AT_SUPERVISOR && size == 256 + peer.supervisor_size) {
        if (peer.changed_value >= 0) {
            rest[peer.changed_value] ^= 1;
        }
        peer_frame(&peer.outgoing, 0x82, rest, 256);
        PEER_FRAME(&peer.outgoing, 0x82, "C\0\0\5/root");
        peer.parsed += size;
        peer.stage = AT_FRAMES;
    }
    while (peer.stage == AT_FRAMES && peer.parsed < peer.typed.size) {
        const uint8_t *frame = (const uint8_t *)peer.typed.data + peer.parsed;

        peer.parsed += 4U + (size_t)(frame[2] << 8 | frame[3]);
        peer.commands += frame[0] == 'R';
        if (frame[0] == 'I' && !frame[2] && !frame[3]) {
            peer_append(&peer.outgoing, peer.answer.data, peer.answer.size);
        }
    }
}

static bool take_frame(void)
{
    uint8_t *frame = (uint8_t *)peer.incoming.data;
    size_t start = frame[1] == (0x80 | 126) ? 8 : 6;
    size_t size = start == 8 ? (size_t)(frame[2] << 8 | frame[3]) : frame[1] & 0x7fU;

    if (peer.incoming.size < start || peer.incoming.size < start + size) {
        return false;
    }
    assert_true(frame[0] & frame[1] & 0x80);
    for (size_t i = 0; i < size; i++) {
        frame[start + i] ^= frame[start - 4 + i % 4];
    }

    unsigned opcode = frame[0] & 0x7fU;

    peer_append(opcode == UN_WS_TEXT   ? &peer.text
                : opcode == UN_WS_PONG ? &peer.pong
                                       : &peer.typed,
                frame + start, size);
    peer.said_goodbye |= opcode == UN_WS_CLOSE;
    peer.pings += opcode == UN_WS_PING;
    if (opcode == UN_WS_PING && peer.answers_pings) {
        PEER_FRAME(&peer.outgoing, 0x8a, "");
    } else if (opcode == UN_WS_BINARY && peer.supervises) {
        supervise();
    }
    drop_front(&peer.incoming, start + size);
    return true;
}

/* The bytes that may move now, or the fault's result. */
static int allow(size_t size, un_cause when_stalled)
{
    assert_true(peer.open);
    if (peer.fault && peer.moved == peer.fault_at) {
        return peer.fault == SIM_STALL ? -(int)when_stalled
               : peer.fault == SIM_CUT ? -UN_CAUSE_CLOSED
                                       : -UN_CAUSE_BROKEN;
    }
    size = size < peer.piece ? size : peer.piece;
    if (peer.fault && size > peer.fault_at - peer.moved) {
        size = peer.fault_at - peer.moved;
    }
    peer.moved += size;
    return size ? (int)size : -(int)when_stalled;
}

static int peer_connect(un_transport *transport, const char *host, uint16_t port)
{
    (void)transport, (void)host, (void)port;
    peer.open = true;
    peer.connections++;
    peer.stage = AT_HEAD;
    peer.incoming.size = peer.outgoing.size = peer.delivered = 0;
    return 0;
}

static int peer_send(un_transport *transport, const void *data, size_t size)
{
    int count = allow(size, UN_WANT_WRITE);

    (void)transport;
    if (count > 0) {
        peer_append(&peer.incoming, data, (size_t)count);
        if (peer.stage == AT_HEAD && strstr(peer.incoming.data, "\r\n\r\n")) {
            accept_upgrade();
        }
        while (peer.stage != AT_HEAD && take_frame()) {
        }
    }
    return count;
}

static int peer_receive(un_transport *transport, void *buffer, size_t size)
{
    size_t waiting = peer.outgoing.size - peer.delivered;
    int count = allow(size < waiting ? size : waiting, UN_WANT_READ);

    (void)transport;
    if (count > 0) {
        memcpy(buffer, peer.outgoing.data + peer.delivered, (size_t)count);
        peer.delivered += (size_t)count;
    }
    return count;
}

static void peer_close(un_transport *transport)
{
    (void)transport;
    peer.open = false;
}

static void peer_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    (void)transport, (void)events;
    peer.now_ms += timeout_ms;
    assert_true(timeout_ms < 1000000 && peer.now_ms < 10000000);
}

static uint32_t now_ms(void *context)
{
    (void)context;
    return peer.now_ms;
}

static uint32_t unix_time(void *context)
{
    (void)context;
    return SIM_TIME;
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    memset(buffer, 0x5a, size);
    return true;
}

un_client *peer_reset(size_t piece)
{
    static const un_transport_ops ops = { peer_connect, peer_send,  NULL,
                                          peer_receive, peer_close, peer_wait };
    const un_config config = {
        .platform = &peer.platform,
        .api = { &peer.transport, UN_API_HOST, 443 },
        .public_key = "unsb-pk-xxxx-xxxx-xxxx-xxxx",
        .secret_key = SIM_SECRET,
        .work = peer.work,
        .work_size = sizeof peer.work,
    };

    memset(&peer, 0, sizeof peer);
    peer.transport = (un_transport){ &ops, .verified = true };
    peer.platform = (un_platform){ now_ms, unix_time, entropy };
    peer.piece = piece;
    peer.changed_value = -1;
    assert_int_equal(un_init(&peer.client, &config), UN_OK);
    return &peer.client;
}
