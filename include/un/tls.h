/* TLS 1.2 as a layer: it wraps a transport, and is one. The server is always verified. */
#ifndef UN_TLS_H
#define UN_TLS_H

#include <un/port.h>

UN_BEGIN_DECLS

/* Sizes of the output buffer. It holds one record, and each record adds up to 29 bytes. */
#define UN_TLS_OUTPUT_MIN (512 + 85)
#define UN_TLS_OUTPUT_MAX BR_SSL_BUFSIZE_OUTPUT

/* The authorities to trust. They come from `brssl ta FILE.pem`, or from un_anchor_loader. */
typedef struct {
    const br_x509_trust_anchor *items;
    size_t count;
    const br_hash_class *name_hash; /* NULL, but for the POSIX port's built-in roots */
} un_anchors;

typedef struct un_tls un_tls;

/* A profile chooses the algorithms, and only those of the profiles you name are linked. Each uses
 * ECDHE with an AEAD cipher, and refuses SHA-1 signatures and RSA keys under 2,048 bits. */
typedef void un_tls_profile(un_tls *tls);

/* X25519, P-256 and P-384; ECDSA and RSA; AES-GCM first if the CPU has it, else ChaCha20. */
un_tls_profile un_tls_profile_host;
/* P-256; ECDSA and RSA; ChaCha20, then AES-128-GCM. An authority's key may be P-384, the server's
 * own may not. Secrets meet only multiplications that take constant time on a Cortex-M3. */
un_tls_profile un_tls_profile_board;
/* The same for a server whose own key is P-384. The key exchange takes several times as long. */
un_tls_profile un_tls_profile_board_p384;
/* As board, without RSA and AES, and with one slow curve implementation for everything. */
un_tls_profile un_tls_profile_smallest;

/* Need not outlive un_tls_init, but all that it points to is borrowed for the life of the layer. */
typedef struct {
    un_transport *under;
    const un_platform *platform;
    un_tls_profile *profile;
    un_anchors anchors;
    void *output;
    size_t output_size; /* UN_TLS_OUTPUT_MIN to UN_TLS_OUTPUT_MAX */
} un_tls_config;

/* About 23 KiB: keep it off the stack, and do not move it. Only `transport` is public.
 *
 * During the handshake, a call to connect takes in one small piece and gives -UN_WANT_STEP, so
 * that it checks one signature at most. A chain that was verified is remembered by its leaf for
 * an hour, in which a reconnection to the same host checks the leaf's name and dates alone.
 *
 * The end of the stream is -UN_CAUSE_CLOSED with or without close_notify, so it never proves that
 * a reply is complete. A server is verified by name: a certificate's IP addresses do not count. */
struct un_tls {
    un_transport transport;
    un_transport *under;
    const un_platform *platform;
    uint8_t phase;
    struct un_tls_validator {
        const br_x509_class *vtable;
        const br_ssl_engine_context *engine;
        uint32_t bytes_due; /* of the certificate that is arriving */
        bool in_leaf;
        bool leaf_is_known;
        uint32_t now;
        struct un_tls_memory {
            uint32_t verified_at; /* 0 while no leaf is remembered */
            uint8_t digest[br_sha256_SIZE];
        } own_memory;
        struct un_tls_memory *memory;
        br_sha256_context leaf_hash;
        br_x509_minimal_context chain;
    } validator;
    br_ec_impl curves;
    br_ssl_client_context client;
    /* Servers may ignore a request for smaller records, so this fits the largest. */
    uint8_t input[BR_SSL_BUFSIZE_INPUT];
};

/* Returns &tls->transport. An output buffer that is too small fails the first connect. */
un_transport *un_tls_init(un_tls *tls, const un_tls_config *config);

/* Trust these instead, from now on: it closes the connection and forgets the remembered leaf, so
 * call it between calls on the client. The former anchors are not read again. */
void un_tls_set_anchors(un_tls *tls, un_anchors anchors);

/* Remember leaves together with `other`, which must outlive `tls` and be used by the same thread.
 * Of many connections to one host under the same anchors, only the first then checks the chain. */
static inline void un_tls_share_memory(un_tls *tls, un_tls *other)
{
    tls->validator.memory = &other->validator.own_memory;
}

UN_END_DECLS

#endif
