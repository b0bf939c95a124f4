/* Drives BearSSL's engine, which does no I/O itself, over the transport underneath. */
#include "net/tls_validator.h"

#include <string.h>

enum {
    CLOSED,
    CONNECTING,
    HANDSHAKING,
    OPEN
};

#define RECORD_HEADER_SIZE 5
/* Shorter than any signature, so that a piece cannot set off two checks. */
#define HANDSHAKE_PIECE 64
/* Ends a step even if the server sends records without data for ever. */
#define READS_PER_STEP 8

/* Errors are below 128, and so are the alerts that we tell apart. */
#define ALERT(number) (128 + (number))

static const struct {
    uint8_t error;
    uint8_t cause;
} causes[] = {
    { BR_ERR_OK, UN_CAUSE_CLOSED },
    { BR_ERR_X509_NOT_TRUSTED, UN_CAUSE_TLS_UNTRUSTED },
    { BR_ERR_X509_BAD_SIGNATURE, UN_CAUSE_TLS_UNTRUSTED },
    { BR_ERR_X509_DN_MISMATCH, UN_CAUSE_TLS_UNTRUSTED },
    { BR_ERR_X509_NOT_CA, UN_CAUSE_TLS_UNTRUSTED },
    { BR_ERR_X509_BAD_SERVER_NAME, UN_CAUSE_TLS_WRONG_HOST },
    { BR_ERR_X509_EXPIRED, UN_CAUSE_TLS_EXPIRED },
    { BR_ERR_WRONG_KEY_USAGE, UN_CAUSE_TLS_CERTIFICATE },
    { BR_ERR_BAD_CIPHER_SUITE, UN_CAUSE_TLS_NO_CIPHER },
    { BR_ERR_INVALID_ALGORITHM, UN_CAUSE_TLS_NO_CIPHER },
    { ALERT(BR_ALERT_HANDSHAKE_FAILURE), UN_CAUSE_TLS_NO_CIPHER },
    { ALERT(BR_ALERT_INSUFFICIENT_SECURITY), UN_CAUSE_TLS_NO_CIPHER },
    { ALERT(BR_ALERT_PROTOCOL_VERSION), UN_CAUSE_TLS_VERSION },
};

static un_tls *tls_of(un_transport *transport)
{
    return (un_tls *)transport;
}

/* Why the engine has stopped, as a transport's result. */
static int engine_failure(un_tls *tls)
{
    int error = br_ssl_engine_last_error(&tls->client.eng);

    tls->transport.detail = error;
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        if (causes[i].error ==
            (error < BR_ERR_RECV_FATAL_ALERT ? error : ALERT(error - BR_ERR_RECV_FATAL_ALERT))) {
            return -causes[i].cause;
        }
    }
    /* Bytes that are no TLS at all give this error too, but leave the version unset. */
    if (error == BR_ERR_UNSUPPORTED_VERSION && tls->client.eng.version_in != 0) {
        return -UN_CAUSE_TLS_VERSION;
    }
    if (error >= BR_ERR_RECV_FATAL_ALERT) {
        return -UN_CAUSE_TLS_ALERT;
    }
    return error > BR_ERR_X509_OK ? -UN_CAUSE_TLS_CERTIFICATE : -UN_CAUSE_TLS_PROTOCOL;
}

static int pass_up(un_tls *tls, int result)
{
    tls->transport.detail = tls->under->detail;
    return result;
}

/* 0 once the transport underneath has taken every finished record. */
static int send_records(un_tls *tls)
{
    const unsigned char *record;
    size_t size;

    while ((record = br_ssl_engine_sendrec_buf(&tls->client.eng, &size)) != NULL) {
        int sent = tls->under->ops->send(tls->under, record, size);

        if (sent < 0) {
            return pass_up(tls, sent);
        }
        br_ssl_engine_sendrec_ack(&tls->client.eng, (size_t)sent);
    }
    return 0;
}

/* -UN_WANT_STEP if the engine got some bytes, `limit` at most. */
static int receive_records(un_tls *tls, size_t limit)
{
    size_t size;
    unsigned char *space = br_ssl_engine_recvrec_buf(&tls->client.eng, &size);

    if (!space) {
        return engine_failure(tls);
    }

    int received = tls->under->ops->receive(tls->under, space, size < limit ? size : limit);

    if (received < 0) {
        return pass_up(tls, received);
    }
    if (space >= tls->input + RECORD_HEADER_SIZE) {
        un_tls_validator_feed(&tls->validator, space, (size_t)received);
    }
    br_ssl_engine_recvrec_ack(&tls->client.eng, (size_t)received);
    return -UN_WANT_STEP;
}

static int tls_flush(un_transport *transport)
{
    un_tls *tls = tls_of(transport);

    br_ssl_engine_flush(&tls->client.eng, 0);

    int result = send_records(tls);

    if (result == 0 && tls->under->ops->flush) {
        result = pass_up(tls, tls->under->ops->flush(tls->under));
    }
    return result;
}

static un_cause start_handshake(un_tls *tls, const char *host)
{
    const un_platform *platform = tls->platform;
    br_ssl_engine_context *engine = &tls->client.eng;
    char *scratch = (char *)tls->input;
    const size_t seed_size = 32;
    uint32_t now;
    un_cause cause = un_platform_time(platform, &now);

    if (cause != UN_CAUSE_NONE) {
        return cause;
    }
    un_tls_validator_restart(&tls->validator, now);

    if (engine->obuf == engine->ibuf || engine->obuf_len < UN_TLS_OUTPUT_MIN) {
        return UN_CAUSE_CONFIG;
    }

    if (!platform->entropy(platform->context, scratch, seed_size)) {
        return UN_CAUSE_NO_ENTROPY;
    }
    br_ssl_engine_inject_entropy(engine, scratch, seed_size);
    memset(scratch, 0, seed_size);

    /* Certificates hold no final dot. An empty name would turn BearSSL's name check off. */
    size_t length = 0;

    for (; host[length] && (host[length] != '.' || host[length + 1]); length++) {
        if (length == sizeof engine->server_name - 1) {
            return UN_CAUSE_HOST;
        }
        scratch[length] = host[length];
    }
    scratch[length] = '\0';
    if (length == 0) {
        return UN_CAUSE_HOST;
    }
    return br_ssl_client_reset(&tls->client, scratch, 0) ? UN_CAUSE_NONE : UN_CAUSE_CONFIG;
}

static int tls_connect(un_transport *transport, const char *host, uint16_t port)
{
    un_tls *tls = tls_of(transport);
    int result;

    if (tls->phase == CLOSED) {
        transport->detail = 0;

        un_cause cause = start_handshake(tls, host);

        if (cause != UN_CAUSE_NONE) {
            return -(int)cause;
        }
        tls->phase = CONNECTING;
    }
    if (tls->phase == CONNECTING) {
        result = tls->under->ops->connect(tls->under, host, port);
        if (result < 0) {
            return pass_up(tls, result);
        }
        tls->phase = HANDSHAKING;
    }
    if (br_ssl_engine_current_state(&tls->client.eng) & BR_SSL_SENDAPP) {
        tls->phase = OPEN;
        return 0;
    }
    result = tls_flush(transport);
    return result ? result : receive_records(tls, HANDSHAKE_PIECE);
}

static int tls_send(un_transport *transport, const void *data, size_t size)
{
    un_tls *tls = tls_of(transport);
    int result = tls->phase == OPEN ? send_records(tls) : -UN_CAUSE_CLOSED;
    size_t room;

    if (result < 0) {
        return result;
    }

    unsigned char *space = br_ssl_engine_sendapp_buf(&tls->client.eng, &room);

    if (!space) {
        return engine_failure(tls);
    }
    if (size > room) {
        size = room;
    }
    memcpy(space, data, size);
    br_ssl_engine_sendapp_ack(&tls->client.eng, size);
    return (int)size;
}

static int tls_receive(un_transport *transport, void *buffer, size_t size)
{
    un_tls *tls = tls_of(transport);
    const unsigned char *data;
    size_t available;

    if (tls->phase != OPEN) {
        return -UN_CAUSE_CLOSED;
    }
    for (int reads = 1; (data = br_ssl_engine_recvapp_buf(&tls->client.eng, &available)) == NULL;
         reads++) {
        int result = receive_records(tls, SIZE_MAX);

        if (result != -UN_WANT_STEP || reads == READS_PER_STEP) {
            return result;
        }
    }
    if (size > available) {
        size = available;
    }
    memcpy(buffer, data, size);
    br_ssl_engine_recvapp_ack(&tls->client.eng, size);
    return (int)size;
}

static void tls_close(un_transport *transport)
{
    un_tls *tls = tls_of(transport);

    tls->phase = CLOSED;
    tls->under->ops->close(tls->under);
}

static void tls_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    un_tls *tls = tls_of(transport);
    size_t available;
    bool holds_data = tls->phase == OPEN && br_ssl_engine_recvapp_buf(&tls->client.eng, &available);

    if (!holds_data || !(events & UN_WANT_READ)) {
        tls->under->ops->wait(tls->under, events, timeout_ms);
    }
}

static const un_transport_ops tls_ops = {
    tls_connect, tls_send, tls_flush, tls_receive, tls_close, tls_wait,
};

un_transport *un_tls_init(un_tls *tls, const un_tls_config *config)
{
    br_ssl_engine_context *engine = &tls->client.eng;
    const br_hash_class *sha256 =
        config->platform->sha256 ? config->platform->sha256 : &br_sha256_vtable;

    memset(tls, 0, offsetof(un_tls, input));
    tls->transport.ops = &tls_ops;
    tls->transport.verified = true;
    tls->under = config->under;
    tls->platform = config->platform;
    un_tls_validator_init(&tls->validator, engine, sha256);
    un_tls_validator_trust(&tls->validator, config->anchors);

    br_ssl_engine_set_versions(engine, BR_TLS12, BR_TLS12);
    br_ssl_engine_set_all_flags(engine, BR_OPT_NO_RENEGOTIATION);
    br_ssl_engine_set_hash(engine, br_sha256_ID, sha256);
    br_ssl_engine_set_prf_sha256(engine, br_tls12_sha256_prf);
    br_ssl_engine_set_x509(engine, &tls->validator.vtable);
    config->profile(tls);

    /* Two arrays: BearSSL's own way to split one lets the output overlap the input. */
    br_ssl_engine_set_buffers_bidi(engine, tls->input, sizeof tls->input, config->output,
                                   config->output_size);
    /* However small our records are, do not ask the server for small ones. */
    engine->log_max_frag_len = 14;
    return &tls->transport;
}

void un_tls_set_anchors(un_tls *tls, un_anchors anchors)
{
    tls_close(&tls->transport);
    un_tls_validator_trust(&tls->validator, anchors);
}
