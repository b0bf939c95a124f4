#include "posix/url.h"

#include <string.h>
#include <strings.h>

#include "posix/resolve.h"

#define SPACES " \t\r\n"
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

un_span un_span_trimmed(const char *text)
{
    un_span span = { text + strspn(text, SPACES), text + strlen(text) };

    while (span.end > span.start && strchr(SPACES, span.end[-1])) {
        span.end--;
    }
    return span;
}

bool un_span_skip(un_span *span, const char *prefix)
{
    size_t size = strlen(prefix);

    if ((size_t)(span->end - span->start) < size || strncasecmp(span->start, prefix, size) != 0) {
        return false;
    }
    span->start += size;
    return true;
}

const char *un_span_find(un_span span, const char *characters)
{
    while (span.start < span.end && !strchr(characters, *span.start)) {
        span.start++;
    }
    return span.start;
}

static bool copy(char *out, size_t room, un_span span)
{
    size_t size = (size_t)(span.end - span.start);

    if (size >= room) {
        return false;
    }
    memcpy(out, span.start, size);
    out[size] = '\0';
    return true;
}

static bool consists_of(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

static const char *parse_port(un_url *url, un_span digits)
{
    uint32_t port = 0;

    while (digits.start < digits.end && *digits.start >= '0' && *digits.start <= '9' &&
           port <= UINT16_MAX) {
        port = port * 10 + (uint32_t)(*digits.start++ - '0');
    }
    if (digits.start < digits.end || port == 0 || port > UINT16_MAX) {
        return "has a port that is not a number from 1 to 65535";
    }
    url->port = (uint16_t)port;
    return NULL;
}

const char *un_url_parse_authority(un_url *url, un_span authority)
{
    bool bracketed = un_span_skip(&authority, "[");
    un_span host = { authority.start, un_span_find(authority, bracketed ? "]" : ":") };
    un_span rest = { host.end, authority.end };
    un_address address;

    if (host.start == host.end) {
        return "has no host";
    }
    if (!copy(url->host, sizeof url->host - 1, host)) {
        return "has a host name of over 254 characters";
    }
    if (bracketed) {
        if (!un_span_skip(&rest, "]") || !un_address_parse(&address, url->host) ||
            address.size != 16) {
            return "has a malformed IPv6 address";
        }
    } else if (!consists_of(url->host, LETTERS_AND_DIGITS "-._")) {
        return "has a character that no host name has";
    }
    if (rest.start == rest.end) {
        return NULL;
    }
    return un_span_skip(&rest, ":") ? parse_port(url, rest) : "has a malformed IPv6 address";
}

const char *un_url_parse(un_url *url, const char *text)
{
    un_span rest = un_span_trimmed(text);

    url->secure = un_span_skip(&rest, "https://");
    if (!url->secure && !un_span_skip(&rest, "http://")) {
        return "must start with https:// or http://";
    }
    if (un_span_find(rest, "?#") != rest.end) {
        return "must not have a query or a fragment";
    }

    un_span authority = { rest.start, un_span_find(rest, "/") };
    un_span path = { authority.end, rest.end };

    if (un_span_find(authority, "@") != authority.end) {
        return "must not have a user name or a password";
    }
    while (path.end > path.start && path.end[-1] == '/') {
        path.end--;
    }
    if (!copy(url->path, sizeof url->path, path)) {
        return "has a path of over 127 characters";
    }
    if (!consists_of(url->path, LETTERS_AND_DIGITS "/-._~%!$&'()*+,;=:@")) {
        return "has a character in its path that must be percent-encoded";
    }
    url->port = url->secure ? 443 : 80;
    return un_url_parse_authority(url, authority);
}
