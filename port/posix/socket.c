/* Only BSD socket calls are made here, and time comes from the platform. */
#include <un/socket.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "posix/resolve.h"

/* A system without these has no exec, or no signals. */
#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

#define FIRST_ATTEMPT_MS 500
#define LONGEST_ATTEMPT_MS 16000
#define KEEPALIVE_SECONDS 30

/* IPv4 and IPv6 for the name as given, then both for the absolute name, which still resolves where
 * a search domain makes musl give up. */
#define PLAIN_LOOKUPS 2
#define ALL_LOOKUPS 4

static un_socket *socket_of(un_transport *transport)
{
    return (un_socket *)transport;
}

static uint32_t now_ms(const un_socket *sock)
{
    return sock->platform->now_ms(sock->platform->context);
}

static void close_descriptor(un_socket *sock)
{
    if (sock->fd >= 0) {
        close(sock->fd);
        sock->fd = -1;
    }
}

static void socket_close(un_transport *transport)
{
    un_socket *sock = socket_of(transport);

    close_descriptor(sock);
    sock->connected = sock->resolved = false;
    sock->lookups = sock->count = sock->current = 0;
    sock->attempt_ms = FIRST_ATTEMPT_MS;
    sock->ahead_start = sock->ahead_end = 0;
}

static void set_option(int fd, int level, int name, int value)
{
    setsockopt(fd, level, name, &value, sizeof value);
}

/* Begin to connect to the current address. Gives an errno, or 0. */
static int start_attempt(un_socket *sock, uint16_t port)
{
    const un_address *address = &sock->addresses[sock->current];
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer;
    socklen_t peer_size = address->size == 4 ? sizeof peer.v4 : sizeof peer.v6;

    memset(&peer, 0, sizeof peer);
    if (address->size == 4) {
        peer.v4.sin_family = AF_INET;
        peer.v4.sin_port = htons(port);
        memcpy(&peer.v4.sin_addr, address->bytes, sizeof peer.v4.sin_addr);
    } else {
        peer.v6.sin6_family = AF_INET6;
        peer.v6.sin6_port = htons(port);
        memcpy(&peer.v6.sin6_addr, address->bytes, sizeof peer.v6.sin6_addr);
    }

    sock->attempt_started_ms = now_ms(sock);
    sock->fd = socket(peer.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (sock->fd < 0 || fcntl(sock->fd, F_SETFL, O_NONBLOCK) != 0) {
        return errno;
    }
    set_option(sock->fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(sock->fd, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef TCP_KEEPIDLE
    set_option(sock->fd, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS);
    set_option(sock->fd, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_SECONDS);
#endif
    return connect(sock->fd, &peer.any, peer_size) == 0 || errno == EINPROGRESS ? 0 : errno;
}

/* 0 once connected, EINPROGRESS, or the errno of the failure. */
static int attempt_outcome(const un_socket *sock)
{
    struct pollfd entry = { sock->fd, POLLOUT, 0 };
    int error = 0;
    socklen_t size = sizeof error;

    if (poll(&entry, 1, 0) <= 0) {
        return EINPROGRESS;
    }
    return getsockopt(sock->fd, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

static bool has_lookups_left(const un_socket *sock)
{
    return sock->lookups < (sock->resolved ? PLAIN_LOOKUPS : ALL_LOOKUPS) ||
           sock->lookups == ALL_LOOKUPS - 1;
}

/* The last address that is left has as long as the caller cares to wait. */
static uint32_t attempt_time_left(const un_socket *sock)
{
    uint32_t spent = now_ms(sock) - sock->attempt_started_ms;

    if (sock->count == 1 && !has_lookups_left(sock)) {
        return UINT32_MAX;
    }
    return spent < sock->attempt_ms ? sock->attempt_ms - spent : 0;
}

static void drop_address(un_socket *sock, int error)
{
    un_address *dropped = &sock->addresses[sock->current];

    /* That a machine has no IPv6 says less than why IPv4 failed. */
    if (sock->transport.detail == 0) {
        sock->transport.detail = error;
    }
    sock->count--;
    memmove(dropped, dropped + 1, (size_t)(sock->count - sock->current) * sizeof *dropped);
}

/* Every address has had its turn: look for more, or begin another round. */
static int find_addresses(un_socket *sock, const char *host)
{
    if (has_lookups_left(sock)) {
        size_t found =
            un_resolve(host, sock->lookups % 2 ? AF_INET6 : AF_INET, sock->lookups >= PLAIN_LOOKUPS,
                       sock->addresses + sock->count, UN_SOCKET_ADDRESSES / 2);

        sock->lookups++;
        sock->count = (uint8_t)(sock->count + found);
        sock->resolved = sock->resolved || found > 0;
    } else if (sock->count == 0) {
        return sock->resolved ? -UN_CAUSE_CONNECT : -UN_CAUSE_DNS;
    } else {
        sock->current = 0;
        sock->attempt_ms *= sock->attempt_ms < LONGEST_ATTEMPT_MS ? 2 : 1;
    }
    return -UN_WANT_STEP;
}

static int socket_connect(un_transport *transport, const char *host, uint16_t port)
{
    un_socket *sock = socket_of(transport);
    int error = 0;

    if (sock->connected) {
        return 0;
    }
    if (sock->lookups == 0) {
        transport->detail = 0;
    }
    if (sock->current == sock->count) {
        return find_addresses(sock, host);
    }
    if (sock->fd < 0) {
        error = start_attempt(sock, port);
    }
    if (error == 0) {
        error = attempt_outcome(sock);
    }
    if (error == 0) {
        sock->connected = true;
        transport->detail = 0;
        return 0;
    }
    if (error != EINPROGRESS) {
        drop_address(sock, error);
    } else if (attempt_time_left(sock) == 0) {
        sock->current++;
    } else {
        return -UN_WANT_WRITE;
    }
    close_descriptor(sock);
    return -UN_WANT_STEP;
}

static int failure(un_socket *sock, un_cause not_yet)
{
    if (errno == EAGAIN || errno == EINTR) {
        return -(int)not_yet;
    }
    sock->transport.detail = errno;
    return -UN_CAUSE_BROKEN;
}

static size_t at_most(size_t size, size_t limit)
{
    return size < limit ? size : limit;
}

static int socket_send(un_transport *transport, const void *data, size_t size)
{
    un_socket *sock = socket_of(transport);

    if (!sock->connected) {
        return -UN_CAUSE_CLOSED;
    }

    ssize_t sent = send(sock->fd, data, at_most(size, INT_MAX), MSG_NOSIGNAL);

    return sent < 0 ? failure(sock, UN_WANT_WRITE) : (int)sent;
}

/* TLS asks for each record's 5-byte header alone. So one call fills the caller's buffer, with no
 * copy, and reads a little ahead. */
static int socket_receive(un_transport *transport, void *buffer, size_t size)
{
    un_socket *sock = socket_of(transport);

    if (!sock->connected) {
        return -UN_CAUSE_CLOSED;
    }
    if (sock->ahead_start < sock->ahead_end) {
        size = at_most(size, sock->ahead_end - sock->ahead_start);
        memcpy(buffer, sock->ahead + sock->ahead_start, size);
        sock->ahead_start += size;
        return (int)size;
    }

    struct iovec parts[] = { { buffer, at_most(size, INT_MAX) },
                             { sock->ahead, sizeof sock->ahead } };
    ssize_t received = readv(sock->fd, parts, 2);

    if (received <= 0) {
        return received == 0 ? -UN_CAUSE_CLOSED : failure(sock, UN_WANT_READ);
    }
    size = at_most((size_t)received, parts[0].iov_len);
    sock->ahead_start = 0;
    sock->ahead_end = (size_t)received - size;
    return (int)size;
}

struct pollfd un_socket_poll_entry(const un_socket *sock, unsigned events, int *timeout_ms)
{
    /* poll reports a hang-up even when asked for nothing, which would make an idle wait spin. */
    struct pollfd entry = { events ? sock->fd : -1, 0, 0 };
    uint32_t due_ms = UINT32_MAX;

    entry.events =
        (short)((events & UN_WANT_READ ? POLLIN : 0) | (events & UN_WANT_WRITE ? POLLOUT : 0));
    if ((events & UN_WANT_READ) && sock->ahead_start < sock->ahead_end) {
        due_ms = 0;
    } else if (entry.fd >= 0 && !sock->connected) {
        due_ms = attempt_time_left(sock);
    }
    if (due_ms < (uint32_t)*timeout_ms) {
        *timeout_ms = (int)due_ms;
    }
    return entry;
}

static void socket_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    int timeout = (int)at_most(timeout_ms, INT_MAX);
    struct pollfd entry = un_socket_poll_entry(socket_of(transport), events, &timeout);

    poll(&entry, 1, timeout);
}

static const un_transport_ops socket_ops = {
    socket_connect, socket_send, NULL, socket_receive, socket_close, socket_wait,
};

un_transport *un_socket_init(un_socket *sock, const un_platform *platform)
{
    sock->transport = (un_transport){ .ops = &socket_ops };
    sock->platform = platform;
    sock->fd = -1;
    socket_close(&sock->transport);
    return &sock->transport;
}
