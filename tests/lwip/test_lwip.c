/* The lwIP port under NO_SYS, against each order of events that the raw API allows. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <lwip/stats.h>
#include <lwip/tcp.h>
#include <string.h>
#include <un/lwip.h>

#include "peer.h"

#define CALL(name, ...) tcp->ops->name(tcp, __VA_ARGS__)

static un_lwip state;
static un_transport *tcp;
static uint32_t last_timeout_ms;
static void (*on_poll)(void);
static uint8_t pattern[8000];
static uint8_t buffer[4096];

static void poll_network(uint32_t timeout_ms)
{
    last_timeout_ms = timeout_ms;
    if (on_poll) {
        on_poll();
    }
    on_poll = NULL;
}

static int set_up(void **unused)
{
    (void)unused;
    for (size_t i = 0; i < sizeof pattern; i++) {
        pattern[i] = (uint8_t)(i % 251);
    }
    peer_start();
    tcp = un_lwip_init(&state, poll_network);
    return 0;
}

/* Whatever happened, a close gives everything back at once. */
static int tear_down(void **unused)
{
    (void)unused;
    tcp->ops->close(tcp);
    tcp->ops->close(tcp);
    return lwip_stats.mem.used || lwip_stats.memp[MEMP_TCP_PCB]->used ||
           lwip_stats.memp[MEMP_TCP_SEG]->used || lwip_stats.memp[MEMP_PBUF_POOL]->used;
}

static void establish(const char *host)
{
    assert_int_equal(CALL(connect, host, 443), -UN_WANT_WRITE);
    peer_send(TCP_SYN, NULL, 0);
    assert_int_equal(CALL(connect, host, 443), 0);
}

static void a_name_is_resolved_once_and_then_connected(void **unused)
{
    (void)unused;
    assert_int_equal(CALL(connect, "a.test", 443), -UN_WANT_WRITE);
    assert_int_equal(CALL(connect, "a.test", 443), -UN_WANT_WRITE);
    assert_int_equal(peer.queries, 1);
    peer_answer(0, true);
    establish("a.test");
    assert_int_equal(peer.connections, 1);
}

static void an_unknown_name_and_a_silent_resolver_fail(void **unused)
{
    (void)unused;
    assert_int_equal(CALL(connect, "b.test", 443), -UN_WANT_WRITE);
    peer_answer(0, false);
    assert_int_equal(CALL(connect, "b.test", 443), -UN_CAUSE_DNS);
    tcp->ops->close(tcp);
    assert_int_equal(CALL(connect, "c.test", 443), -UN_WANT_WRITE);
    peer_pass_time(20000);
    assert_int_equal(CALL(connect, "c.test", 443), -UN_CAUSE_DNS);
}

static void a_late_answer_is_not_taken_for_another_name(void **unused)
{
    (void)unused;
    assert_int_equal(CALL(connect, "d.test", 443), -UN_WANT_WRITE);
    tcp->ops->close(tcp);
    assert_int_equal(CALL(connect, "e.test", 443), -UN_WANT_WRITE);
    peer_answer(0, true);
    tcp->ops->close(tcp);
    peer_answer(1, true);
    assert_int_equal(peer.connections, 0);
}

static void a_name_asked_twice_opens_one_connection(void **unused)
{
    (void)unused;
    assert_int_equal(CALL(connect, "f.test", 443), -UN_WANT_WRITE);
    tcp->ops->close(tcp);
    assert_int_equal(CALL(connect, "F.test", 443), -UN_WANT_WRITE);
    peer_answer(0, true);
    establish("F.test");
    assert_int_equal(peer.connections, 1);
}

static void a_refused_connection_fails_and_the_next_works(void **unused)
{
    (void)unused;
    assert_int_equal(CALL(connect, PEER_ADDRESS, 443), -UN_WANT_WRITE);
    peer_send(TCP_RST, NULL, 0);
    assert_int_equal(CALL(connect, PEER_ADDRESS, 443), -UN_CAUSE_CONNECT);
    assert_int_equal(tcp->detail, ERR_RST);
    tcp->ops->close(tcp);
    establish(PEER_ADDRESS);
}

static void no_free_pcb_fails_the_connection(void **unused)
{
    struct tcp_pcb *others[MEMP_NUM_TCP_PCB];

    (void)unused;
    for (size_t i = 0; i < MEMP_NUM_TCP_PCB; i++) {
        others[i] = tcp_new();
    }
    assert_int_equal(CALL(connect, PEER_ADDRESS, 443), -UN_CAUSE_CONNECT);
    assert_int_equal(tcp->detail, ERR_MEM);
    for (size_t i = 0; i < MEMP_NUM_TCP_PCB; i++) {
        tcp_close(others[i]);
    }
}

static void chains_are_read_in_any_size_and_reopen_the_window(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    for (size_t piece = 1; piece <= TCP_WND; piece += 97) {
        for (size_t at = 0; at < TCP_WND; at += TCP_MSS) {
            peer_send(0, pattern + at, TCP_MSS);
        }
        assert_int_equal(peer.window, 0);
        for (size_t at = 0; at < TCP_WND; at += piece) {
            assert_int_equal(CALL(receive, buffer + at, piece), LWIP_MIN(piece, TCP_WND - at));
        }
        assert_memory_equal(buffer, pattern, TCP_WND);
        assert_int_equal(CALL(receive, buffer, 1), -UN_WANT_READ);
        assert_true(peer.window > TCP_WND - TCP_MSS);
    }
}

static void bytes_come_before_the_end(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    peer_send(TCP_FIN, "last", 4);
    assert_int_equal(CALL(receive, buffer, 3), 3);
    assert_int_equal(CALL(receive, buffer, 3), 1);
    assert_int_equal(CALL(receive, buffer, 3), -UN_CAUSE_CLOSED);
}

static void bytes_come_before_a_reset(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    peer_send(0, "413", 3);
    peer_send(TCP_RST, NULL, 0);
    assert_int_equal(CALL(send, "x", 1), -UN_CAUSE_BROKEN);
    assert_int_equal(tcp->ops->flush(tcp), -UN_CAUSE_BROKEN);
    assert_int_equal(CALL(receive, buffer, sizeof buffer), 3);
    assert_int_equal(CALL(receive, buffer, sizeof buffer), -UN_CAUSE_BROKEN);
}

static void send_fin(void)
{
    peer_send(TCP_FIN, NULL, 0);
}

static void an_end_that_waits_in_the_driver_is_seen(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    on_poll = send_fin;
    assert_int_equal(CALL(receive, buffer, 1), -UN_CAUSE_CLOSED);
}

static void sent_bytes_are_copied_and_gathered(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    for (size_t at = 0; at < sizeof pattern;) {
        size_t size = LWIP_MIN(100, sizeof pattern - at);
        int taken = CALL(send, memcpy(buffer, pattern + at, size), size);

        memset(buffer, 0, size);
        if (taken == -UN_WANT_WRITE) {
            peer_send(0, NULL, 0);
        } else {
            at += (size_t)taken;
        }
    }
    assert_int_equal(tcp->ops->flush(tcp), 0);
    assert_int_equal(peer.received_size, sizeof pattern);
    assert_memory_equal(peer.received, pattern, sizeof pattern);
    assert_true(peer.segments < sizeof pattern / 100 / 2);
}

static void no_memory_means_later(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);

    void *hoard = mem_malloc(MEM_SIZE - 64);

    assert_int_equal(CALL(send, pattern, sizeof pattern), -UN_WANT_WRITE);
    mem_free(hoard);
    CALL(wait, UN_WANT_WRITE, 1000);
    peer_pass_time(1000);
    CALL(wait, UN_WANT_WRITE, 1000);
    assert_int_equal(last_timeout_ms, 0);
    assert_int_equal(CALL(send, pattern, sizeof pattern), TCP_MSS);
}

static void wait_sleeps_only_when_nothing_is_ready(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    peer_send(0, "x", 1);
    for (int i = 0; i < 2; i++) {
        CALL(wait, UN_WANT_READ, 70);
        assert_int_equal(last_timeout_ms, 0);
    }
    CALL(wait, 0, 70);
    assert_int_equal(last_timeout_ms, 70);
}

static void a_closed_link_says_so(void **unused)
{
    (void)unused;
    establish(PEER_ADDRESS);
    peer_send(0, "unread", 6);
    assert_int_equal(CALL(send, "unsent", 6), 6);
    tcp->ops->close(tcp);
    assert_int_equal(peer.resets, 1);
    assert_int_equal(CALL(send, "x", 1), -UN_CAUSE_CLOSED);
    assert_int_equal(CALL(receive, buffer, 1), -UN_CAUSE_CLOSED);
}

/* The build patches lwIP for this. */
static void an_option_cut_short_is_not_read_past(void **unused)
{
    static const uint8_t options[4] = { 1, 1, 1, 2 };

    (void)unused;
    assert_int_equal(CALL(connect, PEER_ADDRESS, 443), -UN_WANT_WRITE);
    peer_accept_with_options(options);
    assert_int_equal(CALL(connect, PEER_ADDRESS, 443), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_name_is_resolved_once_and_then_connected),
        TEST(an_unknown_name_and_a_silent_resolver_fail),
        TEST(a_late_answer_is_not_taken_for_another_name),
        TEST(a_name_asked_twice_opens_one_connection),
        TEST(a_refused_connection_fails_and_the_next_works),
        TEST(no_free_pcb_fails_the_connection),
        TEST(chains_are_read_in_any_size_and_reopen_the_window),
        TEST(bytes_come_before_the_end),
        TEST(bytes_come_before_a_reset),
        TEST(an_end_that_waits_in_the_driver_is_seen),
        TEST(sent_bytes_are_copied_and_gathered),
        TEST(no_memory_means_later),
        TEST(wait_sleeps_only_when_nothing_is_ready),
        TEST(a_closed_link_says_so),
        TEST(an_option_cut_short_is_not_read_past),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
