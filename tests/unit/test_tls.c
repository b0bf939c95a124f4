#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "codec/ascii.h"
#include "posix/roots.h"
#include "support/certificates.h"
#include "support/tls_peer.h"

#define DAY 86400

static tls_peer peer;
static un_tls tls;
static un_transport *const top = &tls.transport;
static uint8_t output[UN_TLS_OUTPUT_MAX];
static uint32_t now;
static bool has_entropy;
static int checks, most_checks_in_a_step;

static uint32_t unix_time(void *context)
{
    (void)context;
    return now;
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    memset(buffer, 7, size);
    return has_entropy;
}

static uint32_t counting_verify(const br_ec_impl *curves, const void *hash, size_t hash_size,
                                const br_ec_public_key *key, const void *signature, size_t size)
{
    checks++;
    return br_ecdsa_i31_vrfy_asn1(curves, hash, hash_size, key, signature, size);
}

static void counting_profile(un_tls *layer)
{
    un_tls_profile_host(layer);
    br_ssl_engine_set_ecdsa(&layer->client.eng, counting_verify);
    br_x509_minimal_set_ecdsa(&layer->validator.chain, &br_ec_all_m31, counting_verify);
}

static void prepare_with(const char *chain, un_tls_profile *profile, size_t output_size)
{
    static const un_platform platform = { NULL, unix_time, entropy, NULL, NULL };
    un_tls_config config = {
        .under = tls_peer_init(&peer, chain),
        .platform = &platform,
        .profile = profile,
        .anchors = certificate_anchors(strcmp(chain, "rsa") == 0 ? "rsa-root" : "ec-root"),
        .output = output,
        .output_size = output_size,
    };

    now = certificate_time();
    has_entropy = true;
    memset(&tls, 0xa5, sizeof tls);
    assert_ptr_equal(un_tls_init(&tls, &config), top);
}

static void prepare(const char *chain)
{
    prepare_with(chain, counting_profile, UN_TLS_OUTPUT_MIN);
}

/* The cause that a new connection ends with. */
static int connect_to(const char *host)
{
    int result;

    top->ops->close(top);
    checks = most_checks_in_a_step = 0;
    do {
        int before = checks;

        result = top->ops->connect(top, host, 443);
        if (checks - before > most_checks_in_a_step) {
            most_checks_in_a_step = checks - before;
        }
    } while (result == -UN_WANT_STEP);
    return -result;
}

static void assert_connects(const char *host, int expected_checks)
{
    assert_int_equal(connect_to(host), 0);
    assert_int_equal(checks, expected_checks);
}

static void assert_receives(const char *expected)
{
    char text[64];

    assert_int_equal(top->ops->receive(top, text, sizeof text), strlen(expected));
    assert_memory_equal(text, expected, strlen(expected));
}

static int receive_failure(void)
{
    char byte;

    return -top->ops->receive(top, &byte, 1);
}

/* Both directions at once, with neither side reading until it must. */
static void assert_moves_both_ways(size_t size)
{
    static uint8_t data[100000];
    static uint8_t at_server[sizeof data];
    static uint8_t at_client[sizeof data];
    size_t sent = 0;
    size_t written = 0;
    size_t read = 0;
    size_t received = 0;

    for (size_t i = 0; i < size; i++) {
        data[i] = (uint8_t)(i * 31 + i / 251);
    }
    while (read < size || received < size) {
        int result =
            sent < size ? top->ops->send(top, data + sent, size - sent) : top->ops->flush(top);

        assert_true(result >= 0 || result == -UN_WANT_WRITE);
        sent += result > 0 ? (size_t)result : 0;
        written += tls_peer_write(&peer, data + written, size - written);
        read += tls_peer_read(&peer, at_server + read, size - read);
        result = top->ops->receive(top, at_client + received, 1000);
        assert_true(result > 0 || result == -UN_WANT_READ || result == -UN_WANT_STEP);
        received += result > 0 ? (size_t)result : 0;
    }
    assert_memory_equal(at_server, data, size);
    assert_memory_equal(at_client, data, size);
}

static void each_profile_talks_to_its_servers(void **state)
{
    (void)state;
    static const struct {
        un_tls_profile *profile;
        const char *chain;
        uint16_t suite;
    } rows[] = {
        { un_tls_profile_host, "p256", BR_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 },
        { un_tls_profile_host, "p384", BR_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 },
        { un_tls_profile_host, "rsa", BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 },
        { un_tls_profile_board, "p256", BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 },
        { un_tls_profile_board, "rsa", BR_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 },
        { un_tls_profile_board_p384, "p384", 0 },
        { un_tls_profile_smallest, "p256", 0 },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        prepare_with(rows[i].chain, rows[i].profile, i % 2 ? UN_TLS_OUTPUT_MAX : UN_TLS_OUTPUT_MIN);
        peer.suite = rows[i].suite;
        assert_int_equal(connect_to("localhost"), 0);
        assert_true(top->verified);
        assert_moves_both_ways(90000);
    }
}

static void a_step_checks_one_signature_however_the_bytes_are_split(void **state)
{
    (void)state;
    for (size_t piece = 1; piece <= 65; piece++) {
        prepare("p256");
        peer.piece = piece;
        peer.record_size = piece % 2 ? 0 : 200 + piece;
        assert_connects("localhost", 3);
        assert_int_equal(most_checks_in_a_step, 1);
        assert_moves_both_ways(700);
    }
}

static void a_bad_certificate_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *chain, *host;
        int days;
        un_cause cause;
    } rows[] = {
        { "untrusted", "localhost", 0, UN_CAUSE_TLS_UNTRUSTED },
        { "p256", "elsewhere", 0, UN_CAUSE_TLS_WRONG_HOST },
        { "p256", "127.0.0.1", 0, UN_CAUSE_TLS_WRONG_HOST },
        { "wildcard", "a.b.un.test", 0, UN_CAUSE_TLS_WRONG_HOST },
        { "p256", "localhost", 63, UN_CAUSE_TLS_EXPIRED },
        { "p256", "localhost", -3, UN_CAUSE_TLS_EXPIRED },
        { "p256", "LocalHost.", 61, UN_CAUSE_NONE },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        prepare(rows[i].chain);
        now += (uint32_t)(rows[i].days * DAY);
        assert_int_equal(connect_to(rows[i].host), rows[i].cause);
        assert_int_equal(connect_to(rows[i].host), rows[i].cause);
    }
    prepare("p256");
    peer.chain_length = 1;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_UNTRUSTED);
    assert_int_equal(top->detail, BR_ERR_X509_NOT_TRUSTED);
    assert_int_equal(top->ops->send(top, "secret", 6), -UN_CAUSE_CLOSED);
    peer.chain[0].data_len = 100;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_CERTIFICATE);
}

static void a_bad_handshake_is_refused_with_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
        un_cause cause;
    } rows[] = {
        { "HTTP/1.1 400 Bad Request\r\n", 26, UN_CAUSE_TLS_PROTOCOL },
        { "\x15\x03\x03\x00\x02\x02\x46", 7, UN_CAUSE_TLS_VERSION },
        { "\x15\x03\x03\x00\x02\x02\x28", 7, UN_CAUSE_TLS_NO_CIPHER },
        { "\x16\x03\x01\x00\x06\x02\x00\x00\x26\x03\x01", 11, UN_CAUSE_TLS_VERSION },
        { "\x15\x03\x03\x00\x02\x02\x50", 7, UN_CAUSE_TLS_ALERT },
        { "\x16\x03", 2, UN_CAUSE_CLOSED },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        prepare("p256");
        peer.script = rows[i].bytes;
        peer.script_size = rows[i].size;
        peer.idle_result = -UN_CAUSE_CLOSED;
        assert_int_equal(connect_to("localhost"), rows[i].cause);
    }
    prepare("p256");
    peer.suite = BR_TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_NO_CIPHER);
}

static void nothing_is_sent_without_a_name_the_time_entropy_and_a_buffer(void **state)
{
    (void)state;
    char long_name[300] = "";

    prepare("p256");
    assert_int_equal(connect_to(""), UN_CAUSE_HOST);
    assert_int_equal(connect_to("."), UN_CAUSE_HOST);
    assert_int_equal(connect_to(memset(long_name, 'a', 256)), UN_CAUSE_HOST);
    has_entropy = false;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_NO_ENTROPY);
    now = 0;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_NO_TIME);
    assert_int_equal(peer.connections, 0);
    prepare_with("p256", un_tls_profile_host, UN_TLS_OUTPUT_MIN - 1);
    assert_int_equal(connect_to("localhost"), UN_CAUSE_CONFIG);
}

static void a_leaf_is_remembered_for_an_hour(void **state)
{
    (void)state;
    prepare("p256");
    assert_connects("localhost", 3);
    now += 3599;
    assert_connects("localhost", 1);
    assert_moves_both_ways(100);
    now += 1;
    assert_connects("localhost", 3);
    now -= 1;
    assert_connects("localhost", 3);
}

static void a_remembered_leaf_still_expires(void **state)
{
    (void)state;
    prepare("p256");
    now += 62 * DAY - 600;
    assert_connects("localhost", 3);
    now += 1200;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_EXPIRED);
}

static void no_changed_byte_passes_for_the_remembered_leaf(void **state)
{
    (void)state;
    prepare("p256");
    assert_connects("localhost", 3);
    peer.chain_length = 1;
    for (size_t i = 0; i < peer.chain[0].data_len; i++) {
        peer.chain[0].data[i] ^= 1;
        assert_in_range(connect_to("localhost"), UN_CAUSE_TLS_UNTRUSTED, UN_CAUSE_TLS_CERTIFICATE);
        peer.chain[0].data[i] ^= 1;
    }
    assert_connects("localhost", 1);
}

static void another_host_or_other_anchors_forget_the_leaf(void **state)
{
    (void)state;
    prepare("wildcard");
    assert_connects("a.un.test", 3);
    assert_connects("b.un.test", 3);
    un_tls_set_anchors(&tls, certificate_anchors("rsa-root"));
    assert_int_equal(receive_failure(), UN_CAUSE_CLOSED);
    assert_int_equal(connect_to("b.un.test"), UN_CAUSE_TLS_UNTRUSTED);
    un_tls_set_anchors(&tls, certificate_anchors("ec-root"));
    assert_connects("b.un.test", 3);
}

static void an_anchor_is_found_by_the_digest_of_its_name(void **state)
{
    br_x509_trust_anchor root = *certificate_anchors("ec-root").items;
    uint8_t digest[br_sha256_SIZE];
    br_sha256_context hash;

    (void)state;
    br_sha256_init(&hash);
    br_sha256_update(&hash, root.dn.data, root.dn.len);
    br_sha256_out(&hash, digest);
    root.dn = (br_x500_name){ digest, UN_NAME_DIGEST_SIZE };

    prepare("p256");
    un_tls_set_anchors(&tls, un_builtin_roots());
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_UNTRUSTED);
    un_tls_set_anchors(&tls, (un_anchors){ &root, 1, un_builtin_roots().name_hash });
    assert_connects("localhost", 3);
    root.pkey = certificate_anchors("untrusted-root").items->pkey;
    now += DAY;
    assert_int_equal(connect_to("localhost"), UN_CAUSE_TLS_UNTRUSTED);
}

static void a_shared_leaf_counts_only_under_the_same_anchors(void **state)
{
    static un_tls other;
    un_anchors right = certificate_anchors("ec-root");
    un_anchors choices[] = { right, certificate_anchors("rsa-root"), { right.items, 0 } };

    (void)state;
    for (size_t i = 0; i < UN_COUNT(choices); i++) {
        prepare("p256");
        un_tls_set_anchors(&tls, right);
        un_tls_share_memory(&tls, &other);
        memset(&other, 0, sizeof other);
        assert_connects("localhost", 3);

        prepare("p256");
        un_tls_set_anchors(&tls, choices[i]);
        un_tls_share_memory(&tls, &other);
        assert_int_equal(connect_to("localhost"), i == 0 ? 0 : UN_CAUSE_TLS_UNTRUSTED);
        assert_int_equal(checks, 1);
    }
}

static void a_handshake_can_be_dropped_at_any_step(void **state)
{
    (void)state;
    int result = -UN_WANT_STEP;

    for (int steps = 1; result != 0; steps++) {
        prepare("p256");
        for (int i = 0; i < steps; i++) {
            result = top->ops->connect(top, "localhost", 443);
        }
        assert_int_equal(connect_to("localhost"), 0);
    }
}

static void receiving_works_while_sending_is_blocked_or_broken(void **state)
{
    (void)state;
    static const int results[] = { -UN_WANT_WRITE, -UN_CAUSE_BROKEN };

    for (size_t i = 0; i < UN_COUNT(results); i++) {
        prepare("p256");
        assert_connects("localhost", 3);
        peer.send_result = results[i];
        peer.transport.detail = 32;
        assert_int_equal(top->ops->send(top, tls.input, 4000), 512);
        assert_int_equal(top->ops->send(top, "more", 4), results[i]);
        assert_int_equal(top->detail, 32);
        tls_peer_write(&peer, "too large", 9);
        assert_receives("too large");
    }
}

static void the_stream_ends_after_its_last_byte(void **state)
{
    (void)state;
    for (int notify = 0; notify <= 1; notify++) {
        prepare("p256");
        assert_connects("localhost", 3);
        tls_peer_write(&peer, "last", 4);
        if (notify) {
            br_ssl_engine_close(&peer.server.eng);
        } else {
            peer.idle_result = -UN_CAUSE_CLOSED;
        }
        assert_receives("last");
        assert_int_equal(receive_failure(), UN_CAUSE_CLOSED);
    }
}

static void a_damaged_record_delivers_nothing(void **state)
{
    (void)state;
    prepare("p256");
    assert_connects("localhost", 3);
    tls_peer_write(&peer, "text", 4);
    peer.damage_next_record = true;
    assert_int_equal(receive_failure(), UN_CAUSE_TLS_PROTOCOL);
    assert_int_equal(top->detail, BR_ERR_BAD_MAC);
}

static void wait_does_not_sleep_on_data_that_is_decrypted_already(void **state)
{
    (void)state;
    char byte;

    prepare("p256");
    assert_connects("localhost", 3);
    tls_peer_write(&peer, "ab", 2);
    assert_int_equal(top->ops->receive(top, &byte, 1), 1);
    top->ops->wait(top, UN_WANT_READ, 1000);
    assert_int_equal(peer.waits, 0);
    assert_receives("b");
    top->ops->wait(top, UN_WANT_READ, 1000);
    assert_int_equal(peer.waits, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_talks_to_its_servers),
        cmocka_unit_test(a_step_checks_one_signature_however_the_bytes_are_split),
        cmocka_unit_test(a_bad_certificate_is_refused_with_the_cause),
        cmocka_unit_test(a_bad_handshake_is_refused_with_the_cause),
        cmocka_unit_test(nothing_is_sent_without_a_name_the_time_entropy_and_a_buffer),
        cmocka_unit_test(a_leaf_is_remembered_for_an_hour),
        cmocka_unit_test(a_remembered_leaf_still_expires),
        cmocka_unit_test(no_changed_byte_passes_for_the_remembered_leaf),
        cmocka_unit_test(another_host_or_other_anchors_forget_the_leaf),
        cmocka_unit_test(an_anchor_is_found_by_the_digest_of_its_name),
        cmocka_unit_test(a_shared_leaf_counts_only_under_the_same_anchors),
        cmocka_unit_test(a_handshake_can_be_dropped_at_any_step),
        cmocka_unit_test(receiving_works_while_sending_is_blocked_or_broken),
        cmocka_unit_test(the_stream_ends_after_its_last_byte),
        cmocka_unit_test(a_damaged_record_delivers_nothing),
        cmocka_unit_test(wait_does_not_sleep_on_data_that_is_decrypted_already),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
