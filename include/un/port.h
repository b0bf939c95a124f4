/* What a port provides: a byte stream to a server, two clocks and entropy. */
#ifndef UN_PORT_H
#define UN_PORT_H

#include <stddef.h>
#include <un/crypto.h>
#include <un/error.h>

UN_BEGIN_DECLS

/* Faster base64 for the bulk of a file. Each converts as many whole groups from the start as suits
 * it, maybe none, and gives the count of bytes taken. `decode` stops before any byte that is no
 * digit; its `out` is at or before `in`, and it may write over all that it takes. */
typedef struct {
    size_t (*encode)(char *out, const uint8_t *in, size_t size);
    size_t (*decode)(char *out, const char *in, size_t size);
} un_base64_unit;

/* Borrowed for the life of whatever is given it. May be const, and shared between clients. */
typedef struct {
    /* Milliseconds from any origin. It never steps back, and may wrap. */
    uint32_t (*now_ms)(void *context);
    /* Seconds since 1970 in UTC, or 0 while the time is not known. */
    uint32_t (*unix_time)(void *context);
    /* Fill the buffer with unpredictable bytes, or return false. */
    bool (*entropy)(void *context, void *buffer, size_t size);
    /* A faster SHA-256 whose context fits br_sha256_context; NULL means BearSSL's. */
    const br_hash_class *sha256;
    void *context;
    /* May be NULL. Used only with UN_ROOMY. */
    const un_base64_unit *base64;
} un_platform;

typedef struct un_transport un_transport;

/* Only `wait` may block. A negative result is a negated un_cause: a failure, or "not yet":
 *   -UN_WANT_READ, -UN_WANT_WRITE, -UN_WANT_EITHER   call again when the link is ready so
 *   -UN_WANT_STEP                                    a slice of work is done; call again at once
 * A layer such as TLS passes up what the transport under it wants. */
typedef struct {
    /* Called with the same arguments until it gives 0 (connected) or fails. `host` is a name, or
     * an address without brackets, and is borrowed until close. */
    int (*connect)(un_transport *transport, const char *host, uint16_t port);
    /* The count of bytes taken, at least 1. */
    int (*send)(un_transport *transport, const void *data, size_t size);
    /* 0 once all that send took is on its way. NULL if send holds nothing back. */
    int (*flush)(un_transport *transport);
    /* The count of bytes stored, at least 1; -UN_CAUSE_CLOSED after the peer's last byte. What
     * arrived before a failed send can still be received: it is often the reason. */
    int (*receive)(un_transport *transport, void *buffer, size_t size);
    /* Drop the connection at once, in any state, closed included. */
    void (*close)(un_transport *transport);
    /* Sleep until the link is ready for `events` (UN_WANT_READ and UN_WANT_WRITE bits, maybe none)
     * or timeout_ms have passed. It may return early. */
    void (*wait)(un_transport *transport, unsigned events, uint32_t timeout_ms);
} un_transport_ops;

/* The first member of a port's own connection struct. One connection at a time. */
struct un_transport {
    const un_transport_ops *ops;
    int detail;    /* the port's own code for its last failure, for un_error.detail */
    bool verified; /* the peer's identity is checked, as by TLS */
};

/* The platform's time in *now, or the reason not to trust it. */
un_cause un_platform_time(const un_platform *platform, uint32_t *now);

UN_END_DECLS

#endif
