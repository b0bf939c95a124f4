/* A transport with BearSSL's own server at the far end, all in memory. */
#ifndef UN_TESTS_TLS_PEER_H
#define UN_TESTS_TLS_PEER_H

#include <un/port.h>

typedef struct {
    un_transport transport;

    /* For the test to set. */
    size_t piece;       /* the most bytes that one call moves */
    size_t record_size; /* the most that the server puts in a record, if not 0 */
    int send_result;    /* if not 0, what send gives */
    int idle_result;    /* what receive gives when the server has nothing to say */
    const char *script; /* if set, received instead of the server's bytes */
    size_t script_size;
    uint16_t suite; /* if not 0, the only one that the server has */
    bool damage_next_record;
    br_x509_certificate chain[2];
    size_t chain_length;

    /* For the test to read. */
    int connections, waits;
    br_ssl_server_context server;

    uint8_t certificates[2][2048];
    br_skey_decoder_context key;
    uint8_t buffer[BR_SSL_BUFSIZE_BIDI];
} tls_peer;

/* Serve the chain and key of that name from make_certificates.py. */
un_transport *tls_peer_init(tls_peer *peer, const char *name);

/* Application data, on the server's side. Each returns how much it moved. */
size_t tls_peer_write(tls_peer *peer, const void *data, size_t size);
size_t tls_peer_read(tls_peer *peer, void *buffer, size_t size);

#endif
