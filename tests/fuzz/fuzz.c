#include "fuzz.h"

static struct {
    const uint8_t *data;
    size_t size, piece;
    uint32_t now_ms;
    bool used;
} peer;

char *fuzz_copy(const void *data, size_t size, size_t extra)
{
    char *copy = calloc(size + extra, 1);

    REQUIRE(copy);
    return memcpy(copy, data, size);
}

bool fuzz_fold(void *digest, const void *data, size_t size)
{
    uint64_t *sum = digest;

    for (size_t i = 0; i < size; i++) {
        *sum = (*sum + 1 + ((const uint8_t *)data)[i]) * 0x100000001b3;
    }
    return true;
}

size_t fuzz_piece_size(const uint8_t *data, size_t size)
{
    uint64_t sum = 0;

    fuzz_fold(&sum, data, size);
    return 1 + (sum >> 32) % (sum & 1 ? 64 : 3);
}

static int peer_connect(un_transport *transport, const char *host, uint16_t port)
{
    (void)transport, (void)host, (void)port;
    return peer.used ? -UN_CAUSE_TLS_UNTRUSTED : 0;
}

static int peer_send(un_transport *transport, const void *data, size_t size)
{
    (void)transport, (void)data;
    return (int)size;
}

static int peer_receive(un_transport *transport, void *buffer, size_t size)
{
    (void)transport;
    size = size < peer.piece ? size : peer.piece;
    size = size < peer.size ? size : peer.size;
    memcpy(buffer, peer.data, size);
    peer.data += size;
    peer.size -= size;
    return size ? (int)size : -UN_CAUSE_CLOSED;
}

static void peer_close(un_transport *transport)
{
    (void)transport;
    peer.used = true;
}

static void peer_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    (void)transport, (void)events;
    peer.now_ms += timeout_ms;
}

static uint32_t now_ms(void *context)
{
    (void)context;
    return peer.now_ms;
}

static uint32_t unix_time(void *context)
{
    (void)context;
    return 1800000000;
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    memset(buffer, 0, size);
    return true;
}

un_client *fuzz_client(const uint8_t *data, size_t size, size_t piece)
{
    static const un_transport_ops ops = { peer_connect, peer_send,  NULL,
                                          peer_receive, peer_close, peer_wait };
    static const un_platform platform = { now_ms, unix_time, entropy, NULL, NULL };
    static un_transport transport = { &ops, 0, true };
    static char work[2048];
    static un_client client;
    const un_server server = { &transport, "host", 443, NULL };
    const un_config config = { &platform, server, server, "public", "secret", work, sizeof work };

    memset(&peer, 0, sizeof peer);
    peer.data = data;
    peer.size = size;
    peer.piece = piece;
    un_init(&client, &config);
    return &client;
}
