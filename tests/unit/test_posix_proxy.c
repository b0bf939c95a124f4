#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <un/posix.h>

#include "codec/ascii.h"

/* A link that moves one byte at a time, and is ready only every other time. */
static struct {
    un_transport transport;
    int connect_result;
    const char *reply;
    bool ready;
    char peer[300];
    char sent[2048];
} wire;

static un_proxy proxy;
static un_transport *const top = &proxy.transport;

static int wire_connect(un_transport *transport, const char *host, uint16_t port)
{
    transport->detail = 111;
    snprintf(wire.peer, sizeof wire.peer, "%s %u", host, port);
    wire.ready = !wire.ready;
    return wire.ready ? wire.connect_result : -UN_WANT_WRITE;
}

static int wire_send(un_transport *transport, const void *data, size_t size)
{
    (void)transport;
    (void)size;
    wire.ready = !wire.ready;
    if (!wire.ready) {
        return -UN_WANT_WRITE;
    }
    wire.sent[strlen(wire.sent)] = *(const char *)data;
    return 1;
}

static int wire_receive(un_transport *transport, void *buffer, size_t size)
{
    (void)transport;
    (void)size;
    wire.ready = !wire.ready;
    if (!wire.ready || !*wire.reply) {
        return wire.ready ? -UN_CAUSE_CLOSED : -UN_WANT_READ;
    }
    *(char *)buffer = *wire.reply++;
    return 1;
}

static const char *prepare(const char *url, const char *reply)
{
    static const un_transport_ops ops = { wire_connect, wire_send, NULL, wire_receive };

    memset(&wire, 0, sizeof wire);
    memset(&proxy, 0xa5, sizeof proxy);
    wire.transport.ops = &ops;
    wire.reply = reply;
    return un_proxy_init(&proxy, &wire.transport, url, "direct.test");
}

static int connect_to(const char *host)
{
    int cause;

    do {
        cause = -top->ops->connect(top, host, 443);
    } while (cause == UN_WANT_READ || cause == UN_WANT_WRITE);
    return cause;
}

static void the_url_gives_the_proxy_and_its_credentials(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        { "proxy.test", "proxy.test 1080", NULL },
        { " HTTP://proxy.test:3128/\r\n", "proxy.test 3128", NULL },
        { "http://ann@[::1]:8", "::1 8", "YW5uOg==" },
        { "a%40b:p%3A%2f@proxy.test:8", "proxy.test 8", "YUBiOnA6Lw==" },
        { "http://a:p@/%zz%4@proxy.test", "proxy.test 1080", "YTpwQC8lenolNA==" },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        char header[128] = "";
        char request[256];

        if (rows[i][2]) {
            snprintf(header, sizeof header, "Proxy-Authorization: Basic %s\r\n", rows[i][2]);
        }
        snprintf(request, sizeof request, "CONNECT [::2]:443 HTTP/1.1\r\nHost: [::2]:443\r\n%s\r\n",
                 header);
        assert_null(prepare(rows[i][0], "HTTP/1.1 200 OK\r\n\r\n"));
        assert_int_equal(connect_to("::2"), 0);
        assert_string_equal(wire.peer, rows[i][1]);
        assert_string_equal(wire.sent, request);
    }
}

static void the_reply_decides_and_nothing_past_it_is_read(void **state)
{
    (void)state;
    static char endless[40000] = "HTTP/1.1 200 ";
    static const struct {
        const char *reply;
        un_cause cause;
        int detail;
    } rows[] = {
        { "HTTP/1.0 200 Connection established\r\nVia: x\r\n\r\n!", UN_CAUSE_NONE },
        { "HTTP/1.1 204\n\n!", UN_CAUSE_NONE },
        { "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\n!", UN_CAUSE_NONE },
        { "HTTP/1.1 407 Who are you\r\n", UN_CAUSE_PROXY_REFUSED, 407 },
        { "HTTP/1.1 302 Found\r\n\r\n", UN_CAUSE_PROXY_REFUSED, 302 },
        { "SSH-2.0-OpenSSH\r\n", UN_CAUSE_PROXY_REFUSED, 0 },
        { "HTTP/1.1 2x0 OK\r\n\r\n", UN_CAUSE_PROXY_REFUSED, 0 },
        { "HTTP/1.1 200 OK\r\n", UN_CAUSE_PROXY_CONNECT, 111 },
        { endless, UN_CAUSE_PROXY_REFUSED, 0 },
    };

    memset(endless + 13, 'a', sizeof endless - 14);
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        prepare("proxy.test", rows[i].reply);
        assert_int_equal(connect_to("api.test"), rows[i].cause);
        if (rows[i].cause == UN_CAUSE_NONE) {
            assert_string_equal(wire.reply, "!");
        } else {
            assert_int_equal(top->detail, rows[i].detail);
        }
    }
}

static void a_failure_blames_whom_it_should(void **state)
{
    (void)state;
    prepare("proxy.test", "");
    wire.connect_result = -UN_CAUSE_DNS;
    assert_int_equal(connect_to("api.test"), UN_CAUSE_PROXY_CONNECT);

    prepare("proxy.test", "");
    wire.connect_result = -UN_CAUSE_DNS;
    assert_int_equal(connect_to("api.direct.test"), UN_CAUSE_DNS);
    assert_string_equal(wire.peer, "api.direct.test 443");

    prepare("proxy.test", "");
    assert_int_equal(connect_to("api.test\r\nX: y"), UN_CAUSE_HOST);
}

static void a_proxy_with_a_bad_url_is_never_gone_around(void **state)
{
    (void)state;
    static char long_password[1000];
    const char *urls[] = { "socks5://proxy.test", "https://proxy.test", "http://", "a:b@",
                           "proxy.test:http",     long_password };

    snprintf(long_password, sizeof long_password, "a:%0900d@proxy.test", 0);
    for (size_t i = 0; i < UN_COUNT(urls); i++) {
        assert_non_null(prepare(urls[i], ""));
        assert_int_equal(connect_to("api.test"), UN_CAUSE_PROXY_CONNECT);
        assert_string_equal(wire.peer, "");
    }
}

static void no_proxy_is_read_as_curl_reads_it(void **state)
{
    (void)state;
    static const struct {
        const char *list, *host;
        bool bypassed;
    } rows[] = {
        { NULL, "a.test", false },
        { "*", "a.test", true },
        { "*,b.test", "a.test", false },
        { "*.test", "a.test", false },
        { "b.test, A.Test", "a.test.", true },
        { "b.test a.test.", "x.a.test", true },
        { ".a.test", "a.test", true },
        { "a.test", "xa.test", false },
        { "x.a.test", "a.test", false },
        { ",,.,", "a.test", false },
        { "127.0.0.1", "127.0.0.1", true },
        { "0.0.1", "127.0.0.1", false },
        { "10.128.0.0/9", "10.255.0.1", true },
        { "10.128.0.0/9", "10.127.0.1", false },
        { "10.0.0.1/33,10.0.0.1/,10.0.0.1/-1", "10.0.0.1", false },
        { "0:0::1", "::1", true },
        { "fd00::/8", "fd12::1", true },
        { "0.0.0.0/0", "::1", false },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        if (un_proxy_bypassed(rows[i].list, rows[i].host) != rows[i].bypassed) {
            fail_msg("%s in %s", rows[i].host, rows[i].list);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_url_gives_the_proxy_and_its_credentials),
        cmocka_unit_test(the_reply_decides_and_nothing_past_it_is_read),
        cmocka_unit_test(a_failure_blames_whom_it_should),
        cmocka_unit_test(a_proxy_with_a_bad_url_is_never_gone_around),
        cmocka_unit_test(no_proxy_is_read_as_curl_reads_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
