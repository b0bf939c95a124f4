#include "support/tls_peer.h"

#include <string.h>

#include "codec/base64.h"
#include "support/certificates.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Decode the PEM block at *text, and move past it. */
static size_t decode_block(const char **text, uint8_t *out)
{
    static char digits[4096];
    un_base64_decoder decoder = { 0 };
    const char *start = strchr(*text, '\n');
    size_t size = strcspn(start, "-");

    *text = strchr(start + size, '\n') + 1;
    memcpy(digits, start, size);
    un_base64_decode(&decoder, digits, &size);
    memcpy(out, digits, size);
    return size;
}

static int peer_connect(un_transport *transport, const char *host, uint16_t port)
{
    tls_peer *peer = (tls_peer *)transport;
    br_ssl_engine_context *engine = &peer->server.eng;

    (void)host;
    (void)port;
    if (br_skey_decoder_key_type(&peer->key) == BR_KEYTYPE_RSA) {
        br_ssl_server_init_full_rsa(&peer->server, peer->chain, peer->chain_length,
                                    br_skey_decoder_get_rsa(&peer->key));
    } else {
        br_ssl_server_init_full_ec(&peer->server, peer->chain, peer->chain_length, BR_KEYTYPE_EC,
                                   br_skey_decoder_get_ec(&peer->key));
    }
    if (peer->suite) {
        br_ssl_engine_set_suites(engine, &peer->suite, 1);
    }
    br_ssl_engine_set_buffers_bidi(engine, peer->buffer, BR_SSL_BUFSIZE_INPUT,
                                   peer->buffer + BR_SSL_BUFSIZE_INPUT, BR_SSL_BUFSIZE_OUTPUT);
    if (peer->record_size) {
        engine->max_frag_len = (uint16_t)peer->record_size;
    }
    peer->connections++;
    br_ssl_engine_inject_entropy(engine, &peer->connections, sizeof peer->connections);
    return br_ssl_server_reset(&peer->server) ? 0 : -UN_CAUSE_CONNECT;
}

static int peer_send(un_transport *transport, const void *data, size_t size)
{
    tls_peer *peer = (tls_peer *)transport;
    size_t room;
    uint8_t *space = br_ssl_engine_recvrec_buf(&peer->server.eng, &room);

    if (peer->send_result || !space) {
        return peer->send_result ? peer->send_result : -UN_WANT_WRITE;
    }
    size = smaller(smaller(size, room), peer->piece);
    memcpy(space, data, size);
    br_ssl_engine_recvrec_ack(&peer->server.eng, size);
    return (int)size;
}

static int peer_receive(un_transport *transport, void *buffer, size_t size)
{
    tls_peer *peer = (tls_peer *)transport;
    size_t available = peer->script_size;
    uint8_t *record =
        peer->script ? NULL : br_ssl_engine_sendrec_buf(&peer->server.eng, &available);

    size = smaller(smaller(size, available), peer->piece);
    if (size == 0) {
        return peer->idle_result;
    }
    if (peer->script) {
        memcpy(buffer, peer->script, size);
        peer->script += size;
        peer->script_size -= size;
    } else if (record) {
        record[available - 1] ^= peer->damage_next_record;
        peer->damage_next_record = false;
        memcpy(buffer, record, size);
        br_ssl_engine_sendrec_ack(&peer->server.eng, size);
    }
    return (int)size;
}

static void peer_close(un_transport *transport)
{
    (void)transport;
}

static void peer_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    (void)events;
    (void)timeout_ms;
    ((tls_peer *)transport)->waits++;
}

un_transport *tls_peer_init(tls_peer *peer, const char *name)
{
    static const un_transport_ops ops = {
        peer_connect, peer_send, NULL, peer_receive, peer_close, peer_wait,
    };
    const char *text = certificate_text(name, ".pem");
    uint8_t key[4096];

    memset(peer, 0, sizeof *peer);
    peer->transport.ops = &ops;
    peer->piece = SIZE_MAX;
    peer->idle_result = -UN_WANT_READ;
    for (size_t i = 0; i < 2; i++) {
        peer->chain[i].data = peer->certificates[i];
        peer->chain[i].data_len = decode_block(&text, peer->certificates[i]);
    }
    peer->chain_length = 2;

    text = certificate_text(name, ".key");
    br_skey_decoder_init(&peer->key);
    br_skey_decoder_push(&peer->key, key, decode_block(&text, key));
    return &peer->transport;
}

size_t tls_peer_write(tls_peer *peer, const void *data, size_t size)
{
    size_t room;
    uint8_t *space = br_ssl_engine_sendapp_buf(&peer->server.eng, &room);

    size = smaller(size, room);
    if (size > 0) {
        memcpy(space, data, size);
        br_ssl_engine_sendapp_ack(&peer->server.eng, size);
        br_ssl_engine_flush(&peer->server.eng, 0);
    }
    return size;
}

size_t tls_peer_read(tls_peer *peer, void *buffer, size_t size)
{
    size_t available;
    const uint8_t *data = br_ssl_engine_recvapp_buf(&peer->server.eng, &available);

    size = smaller(size, available);
    if (size > 0) {
        memcpy(buffer, data, size);
        br_ssl_engine_recvapp_ack(&peer->server.eng, size);
    }
    return size;
}
