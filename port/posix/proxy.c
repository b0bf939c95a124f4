#include <stdio.h>
#include <string.h>
#include <un/text.h>

#include "codec/ascii.h"
#include "posix/url.h"

enum {
    CLOSED,
    DIRECT,
    CONNECTING,
    ASKING,
    READING,
    TUNNELLING
};

#define DEFAULT_PORT 1080
#define REPLY_LIMIT 32768
#define STATUS_SIZE (sizeof "HTTP/1.1 200" - 1)

static un_proxy *proxy_of(un_transport *transport)
{
    return (un_proxy *)transport;
}

static int pass_up(un_proxy *proxy, int result)
{
    proxy->transport.detail = proxy->under->detail;
    return result;
}

/* Until the tunnel stands, a failure underneath is one to reach the proxy. */
static int blame_proxy(un_proxy *proxy, int result)
{
    return pass_up(proxy, -result <= UN_WANT_STEP ? result : -UN_CAUSE_PROXY_CONNECT);
}

static int refuse(un_proxy *proxy)
{
    proxy->transport.detail = proxy->status;
    return -UN_CAUSE_PROXY_REFUSED;
}

static bool write_request(un_proxy *proxy, const char *host, uint16_t port)
{
    char target[sizeof proxy->url.host + sizeof "[]:65535"];
    bool authenticate = proxy->credentials[0] != '\0';

    if (strlen(host) >= sizeof proxy->url.host || strpbrk(host, " \t\r\n")) {
        return false;
    }
    snprintf(target, sizeof target, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
    proxy->done = 0;
    proxy->size = (size_t)snprintf(proxy->buffer, sizeof proxy->buffer,
                                   "CONNECT %s HTTP/1.1\r\nHost: %s\r\n%s%s%s\r\n", target, target,
                                   authenticate ? "Proxy-Authorization: Basic " : "",
                                   proxy->credentials, authenticate ? "\r\n" : "");
    return true;
}

static int send_request(un_proxy *proxy)
{
    un_transport *under = proxy->under;

    while (proxy->done < proxy->size) {
        int sent = under->ops->send(under, proxy->buffer + proxy->done, proxy->size - proxy->done);

        if (sent < 0) {
            return sent;
        }
        proxy->done += (size_t)sent;
    }
    return under->ops->flush ? under->ops->flush(under) : 0;
}

/* 0 if the line is no status line. */
static uint16_t parse_status(const char *line)
{
    unsigned status = 0;

    if (memcmp(line, "HTTP/1.", 7) != 0 || line[8] != ' ') {
        return 0;
    }
    for (size_t i = 9; i < STATUS_SIZE; i++) {
        if (line[i] < '0' || line[i] > '9') {
            return 0;
        }
        status = status * 10 + (unsigned)(line[i] - '0');
    }
    return (uint16_t)status;
}

/* A byte at a time, for what follows the head is the server's. `size` counts the bytes of the
 * status line that are held, and `done` all that were read. */
static int read_reply(un_proxy *proxy)
{
    while (proxy->done < REPLY_LIMIT) {
        char c;
        int received = proxy->under->ops->receive(proxy->under, &c, 1);

        if (received < 0) {
            return blame_proxy(proxy, received);
        }
        proxy->done++;
        if (proxy->size < STATUS_SIZE) {
            proxy->buffer[proxy->size++] = c;
            proxy->line_is_empty = false;
            proxy->status = proxy->size == STATUS_SIZE ? parse_status(proxy->buffer) : 100;
            if (proxy->status < 100 || proxy->status >= 300) {
                return refuse(proxy);
            }
        } else if (c == '\n' && proxy->line_is_empty) {
            if (proxy->status >= 200) {
                proxy->phase = TUNNELLING;
                return 0;
            }
            proxy->size = 0;
        } else if (c != '\r') {
            proxy->line_is_empty = c == '\n';
        }
    }
    proxy->status = 0;
    return refuse(proxy);
}

static int proxy_connect(un_transport *transport, const char *host, uint16_t port)
{
    un_proxy *proxy = proxy_of(transport);
    un_transport *under = proxy->under;
    int result;

    if (proxy->phase == CLOSED) {
        transport->detail = 0;
        if (un_proxy_bypassed(proxy->no_proxy, host)) {
            proxy->phase = DIRECT;
        } else if (proxy->url.host[0] == '\0') {
            return -UN_CAUSE_PROXY_CONNECT;
        } else if (write_request(proxy, host, port)) {
            proxy->phase = CONNECTING;
        } else {
            return -UN_CAUSE_HOST;
        }
    }
    if (proxy->phase == DIRECT) {
        return pass_up(proxy, under->ops->connect(under, host, port));
    }
    if (proxy->phase == CONNECTING) {
        result = under->ops->connect(under, proxy->url.host, proxy->url.port);
        if (result < 0) {
            return blame_proxy(proxy, result);
        }
        proxy->phase = ASKING;
    }
    if (proxy->phase == ASKING) {
        result = send_request(proxy);
        if (result < 0) {
            return blame_proxy(proxy, result);
        }
        proxy->size = proxy->done = 0;
        proxy->phase = READING;
    }
    return proxy->phase == READING ? read_reply(proxy) : 0;
}

static int proxy_send(un_transport *transport, const void *data, size_t size)
{
    un_proxy *proxy = proxy_of(transport);

    return pass_up(proxy, proxy->under->ops->send(proxy->under, data, size));
}

static int proxy_flush(un_transport *transport)
{
    un_proxy *proxy = proxy_of(transport);

    return proxy->under->ops->flush ? pass_up(proxy, proxy->under->ops->flush(proxy->under)) : 0;
}

static int proxy_receive(un_transport *transport, void *buffer, size_t size)
{
    un_proxy *proxy = proxy_of(transport);

    return pass_up(proxy, proxy->under->ops->receive(proxy->under, buffer, size));
}

static void proxy_close(un_transport *transport)
{
    un_proxy *proxy = proxy_of(transport);

    proxy->phase = CLOSED;
    proxy->under->ops->close(proxy->under);
}

static void proxy_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    un_proxy *proxy = proxy_of(transport);

    proxy->under->ops->wait(proxy->under, events, timeout_ms);
}

static const un_transport_ops proxy_ops = {
    proxy_connect, proxy_send, proxy_flush, proxy_receive, proxy_close, proxy_wait,
};

/* USER[:PASSWORD] to base64. As in curl, a percent sign that starts no escape stands for itself. */
static const char *parse_credentials(un_proxy *proxy, un_span text)
{
    char plain[(sizeof proxy->credentials - 1) / 4 * 3];
    size_t size = 0;

    for (const char *at = text.start; at < text.end; at++) {
        bool escaped =
            *at == '%' && text.end - at > 2 && un_hex_value(at[1]) >= 0 && un_hex_value(at[2]) >= 0;

        if (size == sizeof plain - 1) {
            return "has a user name and password of over 764 bytes";
        }
        plain[size++] = (char)(escaped ? un_hex_value(at[1]) * 16 + un_hex_value(at[2]) : *at);
        at += escaped ? 2 : 0;
    }
    if (un_span_find(text, ":") == text.end) {
        plain[size++] = ':';
    }
    proxy->credentials[un_base64_encode(proxy->credentials, plain, size)] = '\0';
    return NULL;
}

static const char *parse_url(un_proxy *proxy, const char *text)
{
    un_span rest = un_span_trimmed(text);

    if (!un_span_skip(&rest, "http://") && strstr(rest.start, "://")) {
        return "must start with http://: SOCKS, and TLS to the proxy itself, are not supported";
    }

    /* The last @ ends the password, so no part of one is ever taken for the host. */
    const char *at_sign = strrchr(rest.start, '@');

    if (at_sign) {
        const char *problem = parse_credentials(proxy, (un_span){ rest.start, at_sign });

        if (problem) {
            return problem;
        }
        rest.start = at_sign + 1;
    }
    rest.end = un_span_find(rest, "/");
    return un_url_parse_authority(&proxy->url, rest);
}

const char *un_proxy_init(un_proxy *proxy, un_transport *under, const char *url,
                          const char *no_proxy)
{
    proxy->transport = (un_transport){ .ops = &proxy_ops };
    proxy->url = (un_url){ .port = DEFAULT_PORT };
    proxy->under = under;
    proxy->no_proxy = no_proxy;
    proxy->phase = CLOSED;
    proxy->credentials[0] = '\0';

    const char *problem = parse_url(proxy, url);

    if (problem) {
        proxy->url.host[0] = '\0';
    }
    return problem;
}
