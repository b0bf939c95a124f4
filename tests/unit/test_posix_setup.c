/* Nothing here connects. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include <cmocka.h>

#include "codec/ascii.h"
#include "posix/resolve.h"
#include "posix/roots.h"
#include "support/certificates.h"

static un_posix posix;

static void clean_environment(void)
{
    static const char *const names[] = {
        "https_proxy", "HTTPS_PROXY", "http_proxy",    "all_proxy",         "ALL_PROXY",
        "no_proxy",    "NO_PROXY",    "SSL_CERT_FILE", "UNSANDBOX_API_URL", "UNSANDBOX_PORTAL_URL",
    };

    for (size_t i = 0; i < UN_COUNT(names); i++) {
        unsetenv(names[i]);
    }
    memset(&posix, 0xa5, sizeof posix);
}

static void assert_refused(const un_posix_options *options, const char *words)
{
    assert_int_equal(un_posix_init(&posix, options), UN_ERR_ARGUMENT);
    if (!strstr(posix.problem, words) || strstr(posix.problem, "hunter2")) {
        fail_msg("wanted '%s' in: %s", words, posix.problem);
    }
    un_disconnect(&posix.client);
}

static void urls_are_parsed_or_refused_in_words(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        { "https://a.test", "1 a.test 443 " },
        { " HTTP://a.test:8080/v1/x//\r\n", "0 a.test 8080 /v1/x" },
        { "https://[::1]:65535/", "1 ::1 65535 " },
        { "a.test", "must start with https:// or http://" },
        { "https://", "has no host" },
        { "https://:1", "has no host" },
        { "https://a.test:", "has a port" },
        { "https://a.test:0", "has a port" },
        { "https://a.test:65536", "has a port" },
        { "https://a.test:4294967297", "has a port" },
        { "https://a\r\nb", "has a character that no host" },
        { "https://a.test/b c", "has a character in its path" },
        { "https://[::1", "has a malformed IPv6" },
        { "https://[::1]x", "has a malformed IPv6" },
        { "https://[1.2.3.4]", "has a malformed IPv6" },
        { "https://u:p@a.test", "must not have a user" },
        { "https://a.test/?q", "must not have a query" },
    };
    un_url url;
    char text[512];

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        const char *problem = un_url_parse(&url, rows[i][0]);

        if (problem) {
            snprintf(text, strlen(rows[i][1]) + 1, "%s", problem);
        } else {
            snprintf(text, sizeof text, "%d %s %u %s", url.secure, url.host, url.port, url.path);
        }
        assert_string_equal(text, rows[i][1]);
    }
    snprintf(text, sizeof text, "https://%0255d", 0);
    assert_string_equal(un_url_parse(&url, text), "has a host name of over 254 characters");
    snprintf(text, sizeof text, "https://a/%0127d", 0);
    assert_string_equal(un_url_parse(&url, text), "has a path of over 127 characters");
}

static void options_come_before_variables_and_those_before_defaults(void **state)
{
    (void)state;
    const un_config *config = &posix.client.config;
    un_posix_options options = { .public_key = "given", .api_url = "http://localhost:1/x" };

    clean_environment();
    setenv("UNSANDBOX_PUBLIC_KEY", "pk", 1);
    setenv("UNSANDBOX_SECRET_KEY", "sk", 1);
    setenv("UNSANDBOX_PORTAL_URL", "", 1);
    setenv("UNSANDBOX_API_URL", "https://localhost:2", 1);
    assert_int_equal(un_posix_init(&posix, NULL), UN_OK);
    assert_string_equal(config->secret_key, "sk");
    assert_string_equal(config->portal.host, UN_PORTAL_HOST);
    assert_true(config->api.port == 2 && config->api.transport->verified);

    assert_int_equal(un_posix_init(&posix, &options), UN_OK);
    assert_null(config->secret_key);
    assert_string_equal(config->api.base_path, "/x");
    assert_ptr_equal(config->api.transport, &posix.socket);

    setenv("UNSANDBOX_PORTAL_URL", "https://ann:hunter2@localhost", 1);
    assert_refused(NULL, "UNSANDBOX_PORTAL_URL must not have a user");
}

static void proxy_variables_rank_as_in_curl(void **state)
{
    (void)state;
    static const char *const rising[] = { "ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy" };

    clean_environment();
    for (size_t i = 0; i < UN_COUNT(rising); i++) {
        setenv(rising[i], rising[i], 1);
        assert_int_equal(un_posix_init(&posix, NULL), UN_OK);
        assert_ptr_equal(posix.tls.under, &posix.https_proxy);
        assert_string_equal(posix.https_proxy.url.host, rising[i]);
    }
    setenv("https_proxy", "socks5://ann:hunter2@localhost", 1);
    assert_refused(NULL, "https_proxy must start with http://");
    setenv("NO_PROXY", UN_API_HOST, 1);
    assert_int_equal(un_posix_init(&posix, NULL), UN_OK);
}

static void a_named_ca_file_replaces_the_bundle_and_is_read_once(void **state)
{
    (void)state;
    un_anchors first;
    un_anchors second;

    clean_environment();
    assert_true(un_posix_roots(NULL, &first, posix.problem));
    assert_true(first.count > 50);
    setenv("SSL_CERT_FILE", certificate_path("ec-root", ".pem"), 1);
    assert_true(un_posix_roots(NULL, &first, posix.problem));
    assert_true(un_posix_roots(certificate_path("rsa-root", ".pem"), &second, posix.problem));
    assert_true(first.count == 1 && first.items->pkey.key_type == BR_KEYTYPE_EC);
    assert_true(second.count == 1 && second.items->pkey.key_type == BR_KEYTYPE_RSA);
    assert_true(un_posix_roots(NULL, &second, posix.problem));
    assert_ptr_equal(first.items, second.items);
}

static void an_unusable_ca_file_is_an_error(void **state)
{
    (void)state;
    clean_environment();
    assert_refused(&(un_posix_options){ .ca_file = certificate_path("p256", ".key") }, "no PEM");
    assert_refused(&(un_posix_options){ .ca_file = "/" }, "the CA file '/': Is a directory");
    assert_refused(&(un_posix_options){ .ca_file = "/dev/zero" }, "over 16 MiB");
    setenv("SSL_CERT_FILE", certificate_path("missing", ""), 1);
    assert_refused(NULL, "cannot use SSL_CERT_FILE");
}

static void localhost_and_literals_need_no_resolver(void **state)
{
    (void)state;
    un_address address;

    assert_int_equal(un_resolve("LocalHost", AF_INET, false, &address, 1), 1);
    assert_memory_equal(address.bytes, "\177\0\0\1", 4);
    assert_int_equal(un_resolve("localhost.", AF_INET6, false, &address, 1), 1);
    assert_true(address.size == 16 && address.bytes[15] == 1);
    assert_int_equal(un_resolve("::1", AF_INET, false, &address, 1), 0);
}

static void the_platforms_sha256_agrees_with_bearssls_at_every_split(void **state)
{
    (void)state;
    const un_platform *platform = un_posix_platform();
    uint8_t data[256];

    if (!platform->sha256) {
        skip(); /* this CPU has no SHA instructions */
        return;
    }
    assert_true(platform->entropy(NULL, data, sizeof data));
    for (size_t size = 0; size <= sizeof data; size++) {
        for (size_t split = 0; split <= size; split++) {
            const br_hash_class *classes[] = { &br_sha256_vtable, platform->sha256 };
            uint8_t digests[2][br_sha256_SIZE];

            for (size_t i = 0; i < 2; i++) {
                br_sha256_context hash;

                classes[i]->init(&hash.vtable);
                hash.vtable->update(&hash.vtable, data, split);
                hash.vtable->update(&hash.vtable, data + split, size - split);
                hash.vtable->out(&hash.vtable, digests[i]);
            }
            assert_memory_equal(digests[0], digests[1], br_sha256_SIZE);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(urls_are_parsed_or_refused_in_words),
        cmocka_unit_test(options_come_before_variables_and_those_before_defaults),
        cmocka_unit_test(proxy_variables_rank_as_in_curl),
        cmocka_unit_test(a_named_ca_file_replaces_the_bundle_and_is_read_once),
        cmocka_unit_test(an_unusable_ca_file_is_an_error),
        cmocka_unit_test(localhost_and_literals_need_no_resolver),
        cmocka_unit_test(the_platforms_sha256_agrees_with_bearssls_at_every_split),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
