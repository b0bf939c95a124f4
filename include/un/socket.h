/* A transport on non-blocking BSD sockets, for POSIX systems and for an RTOS that has them. */
#ifndef UN_SOCKET_H
#define UN_SOCKET_H

#include <poll.h>
#include <un/port.h>

UN_BEGIN_DECLS

#define UN_SOCKET_ADDRESSES 16 /* half for each family */

typedef struct {
    uint8_t size; /* 4 or 16 */
    uint8_t bytes[16];
} un_address;

/* A name's IPv4 addresses are tried in turn, then its IPv6 ones. Each gets half a second, and twice
 * as long in each later round. Looking a name up blocks, within the resolver's own timeout. */
typedef struct {
    un_transport transport; /* its detail is an errno */
    int fd;                 /* -1 while closed; it changes from one address to the next */

    /* Private. */
    const un_platform *platform;
    bool connected;
    bool resolved;
    uint8_t lookups, count, current;
    uint32_t attempt_started_ms, attempt_ms;
    un_address addresses[UN_SOCKET_ADDRESSES];
    size_t ahead_start, ahead_end;
    uint8_t ahead[4096];
} un_socket;

/* Returns &sock->transport. */
un_transport *un_socket_init(un_socket *sock, const un_platform *platform);

/* For a caller that polls by itself: the entry that waits for `events` (UN_WANT_READ and
 * UN_WANT_WRITE bits). Lowers *timeout_ms (negative: none) if bytes were read ahead, or if the turn
 * of another address comes sooner. */
struct pollfd un_socket_poll_entry(const un_socket *sock, unsigned events, int *timeout_ms);

UN_END_DECLS

#endif
