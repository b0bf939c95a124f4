/* The URLs of servers and proxies, and NO_PROXY. */
#include <un/posix.h>

#include "fuzz.h"

static void check_url(const un_url *url)
{
    REQUIRE(url->host[0] && url->port && !strpbrk(url->host, " \r\n/@"));
    REQUIRE((!url->path[0] || url->path[0] == '/') && !strpbrk(url->path, " \r\n?#"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static un_proxy proxy;
    static un_transport under;
    char *text = fuzz_copy(data, size, 1);
    un_url url;

    if (!un_url_parse(&url, text)) {
        check_url(&url);
    }
    if (!un_proxy_init(&proxy, &under, text, NULL)) {
        check_url(&proxy.url);
        REQUIRE(!strpbrk(proxy.credentials, "\r\n"));
    }
    un_proxy_bypassed(text, "api.example.test");
    un_proxy_bypassed(text, "192.0.2.1");
    un_proxy_bypassed(text, "::1");
    free(text);
    return 0;
}
