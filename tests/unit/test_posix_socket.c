#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "posix/resolve.h"

#define PATIENCE_MS 10000

static un_socket sock;
static un_transport *const top = &sock.transport;
static uint32_t now;
static uint16_t port;

/* What each lookup finds: the last bytes of addresses in 127.0.0.0/8, or for IPv6, ::1. */
static const char *found[2][2];
static int lookups;

size_t un_resolve(const char *host, int family, bool absolute, un_address *addresses, size_t room)
{
    const char *ends = found[absolute][family == AF_INET6];
    size_t count = 0;

    (void)host;
    lookups++;
    for (; ends && ends[count] && count < room; count++) {
        un_address ipv4 = { 4, { 127, 0, 0, (uint8_t)ends[count] } };
        un_address ipv6 = { 16, { [15] = 1 } };

        addresses[count] = family == AF_INET ? ipv4 : ipv6;
    }
    return count;
}

static uint32_t now_ms(void *context)
{
    (void)context;
    return now;
}

static void prepare(const char *ipv4)
{
    static const un_platform platform = { now_ms };

    memset(found, 0, sizeof found);
    found[0][0] = ipv4;
    lookups = 0;
    port = 0;
    now = UINT32_MAX - 100;
    memset(&sock, 0xa5, sizeof sock);
    un_socket_init(&sock, &platform);
}

static struct sockaddr_in loopback(uint8_t end)
{
    return (struct sockaddr_in){ AF_INET, htons(port), { htonl(0x7f000000U | end) } };
}

/* A socket on 127.0.0.END that refuses connections. All of a test's sockets share a port. */
static int bound(uint8_t end)
{
    struct sockaddr_in address = loopback(end);
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(bind(fd, (struct sockaddr *)&address, size), 0);
    getsockname(fd, (struct sockaddr *)&address, &size);
    port = ntohs(address.sin_port);
    return fd;
}

static int listening(uint8_t end)
{
    int fd = bound(end);

    listen(fd, 0);
    return fd;
}

/* With its queue full, Linux leaves further attempts unanswered. */
static int silent(uint8_t end)
{
    struct pollfd queue = { listening(end), POLLIN, 0 };
    struct sockaddr_in address = loopback(end);
    int filler = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(connect(filler, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(poll(&queue, 1, PATIENCE_MS), 1);
    return queue.fd;
}

static int step(void)
{
    int result;

    while ((result = top->ops->connect(top, "name", port)) == -UN_WANT_STEP) {
    }
    return -result;
}

static int connect_fully(void)
{
    int cause;

    while ((cause = step()) == UN_WANT_WRITE) {
        top->ops->wait(top, UN_WANT_WRITE, PATIENCE_MS);
    }
    return cause;
}

/* The server's end of a new connection. */
static int connected_peer(void)
{
    prepare("\1");

    int server = listening(1);

    assert_int_equal(connect_fully(), 0);
    return accept(server, NULL, NULL);
}

static int due_in(unsigned events)
{
    int timeout_ms = -1;

    un_socket_poll_entry(&sock, events, &timeout_ms);
    return timeout_ms;
}

static int receive(char *buffer, size_t size)
{
    top->ops->wait(top, UN_WANT_READ, PATIENCE_MS);
    return top->ops->receive(top, buffer, size);
}

static void a_connection_has_its_options_and_costs_one_lookup(void **state)
{
    (void)state;
    int value = 0;
    socklen_t size = sizeof value;

    connected_peer();
    assert_int_equal(lookups, 1);
    assert_true(fcntl(sock.fd, F_GETFD) & FD_CLOEXEC);
    assert_true(getsockopt(sock.fd, IPPROTO_TCP, TCP_NODELAY, &value, &size) == 0 && value);
    assert_true(getsockopt(sock.fd, SOL_SOCKET, SO_KEEPALIVE, &value, &size) == 0 && value);
    assert_int_equal(un_socket_poll_entry(&sock, 0, &value).fd, -1);

    int fd = sock.fd;

    top->ops->close(top);
    top->ops->close(top);
    assert_int_equal(fcntl(fd, F_GETFD), -1);
    assert_int_equal(top->ops->send(top, "x", 1), -UN_CAUSE_CLOSED);
}

static void bytes_read_ahead_are_delivered_in_order_before_the_end(void **state)
{
    (void)state;
    int peer = connected_peer();
    char text[8] = "";

    assert_int_equal(top->ops->receive(top, text, 1), -UN_WANT_READ);
    assert_int_equal(write(peer, "abcdef", 6), 6);
    close(peer);
    assert_int_equal(receive(text, 2), 2);
    assert_int_equal(due_in(UN_WANT_READ), 0);
    assert_int_equal(receive(text + 2, 3), 3);
    assert_int_equal(receive(text + 5, 2), 1);
    assert_string_equal(text, "abcdef");
    assert_int_equal(due_in(UN_WANT_READ), -1);
    assert_int_equal(receive(text, 1), -UN_CAUSE_CLOSED);
}

static void a_reply_survives_the_reset_that_fails_a_send(void **state)
{
    (void)state;
    static const char upload[65536];
    int peer = connected_peer();
    char text[8];
    int result;

    while ((result = top->ops->send(top, upload, sizeof upload)) > 0) {
    }
    assert_int_equal(result, -UN_WANT_WRITE);
    assert_int_equal(write(peer, "413", 3), 3);
    close(peer);
    while (top->ops->send(top, upload, sizeof upload) != -UN_CAUSE_BROKEN) {
        top->ops->wait(top, UN_WANT_WRITE, PATIENCE_MS);
    }
    assert_int_equal(top->ops->send(top, "x", 1), -UN_CAUSE_BROKEN);
    assert_int_equal(top->detail, EPIPE);
    assert_int_equal(receive(text, sizeof text), 3);
}

static void failures_tell_no_name_from_no_listener(void **state)
{
    (void)state;
    prepare("");
    assert_int_equal(connect_fully(), UN_CAUSE_DNS);
    assert_int_equal(lookups, 4);

    prepare("\1\2");
    bound(1);
    bound(2);
    assert_int_equal(connect_fully(), UN_CAUSE_CONNECT);
    assert_int_equal(top->detail, ECONNREFUSED);
    assert_int_equal(lookups, 2);
    assert_int_equal(sock.fd, -1);
}

static void the_absolute_name_is_tried_when_the_name_fails(void **state)
{
    (void)state;
    prepare("");
    found[1][0] = "\1";
    listening(1);
    assert_int_equal(connect_fully(), 0);
}

static void ipv6_is_tried_after_ipv4(void **state)
{
    (void)state;
    prepare("\1");
    found[0][1] = "\1";
    bound(1);

    struct sockaddr_in6 address = { AF_INET6, htons(port), 0, IN6ADDR_LOOPBACK_INIT };
    int server = socket(AF_INET6, SOCK_STREAM, 0);

    if (bind(server, (struct sockaddr *)&address, sizeof address) != 0) {
        skip(); /* this machine has no IPv6 */
    }
    listen(server, 1);
    assert_int_equal(connect_fully(), 0);
}

static void a_silent_address_costs_half_a_second(void **state)
{
    (void)state;
    prepare("\1\2\3");
    silent(1);
    bound(2);
    listening(3);
    assert_int_equal(step(), UN_WANT_WRITE);
    now += 499;
    assert_int_equal(step(), UN_WANT_WRITE);
    assert_int_equal(due_in(UN_WANT_WRITE), 1);
    now += 1;
    assert_int_equal(connect_fully(), 0);
}

static void slow_addresses_get_longer_turns_and_the_last_has_no_limit(void **state)
{
    (void)state;
    static const int turns_ms[] = { 500, 500, 1000, 1000, 2000 };

    prepare("\1\2");
    silent(1);

    int second = silent(2);

    for (size_t i = 0; i < sizeof turns_ms / sizeof *turns_ms; i++) {
        assert_int_equal(step(), UN_WANT_WRITE);
        assert_int_equal(due_in(UN_WANT_WRITE), turns_ms[i]);
        now += (uint32_t)turns_ms[i];
    }
    shutdown(second, SHUT_RDWR);
    while (step() == UN_WANT_WRITE && sock.count == 2) {
    }
    assert_int_equal(due_in(UN_WANT_WRITE), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_connection_has_its_options_and_costs_one_lookup),
        cmocka_unit_test(bytes_read_ahead_are_delivered_in_order_before_the_end),
        cmocka_unit_test(a_reply_survives_the_reset_that_fails_a_send),
        cmocka_unit_test(failures_tell_no_name_from_no_listener),
        cmocka_unit_test(the_absolute_name_is_tried_when_the_name_fails),
        cmocka_unit_test(ipv6_is_tried_after_ipv4),
        cmocka_unit_test(a_silent_address_costs_half_a_second),
        cmocka_unit_test(slow_addresses_get_longer_turns_and_the_last_has_no_limit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
