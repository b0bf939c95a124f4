/* From options and the environment to a ready client. */
#include <un/posix.h>

#include <limits.h>
#include <stdio.h>

#include "posix/environment.h"

static bool complain(un_posix *posix, const char *name, const char *problem)
{
    snprintf(posix->problem, sizeof posix->problem, "%s %s", name, problem);
    return false;
}

/* The value of the first variable that is set, whose name is left in *name. */
static const char *first_set(const char *const *names, const char **name)
{
    for (; *names; names++) {
        if (un_getenv(*names)) {
            *name = *names;
            return un_getenv(*names);
        }
    }
    return NULL;
}

static bool choose_url(un_posix *posix, un_url *url, const char *given, const char *variable,
                       const char *fallback)
{
    const char *text = given ? given : un_getenv(variable);
    const char *problem = un_url_parse(url, text ? text : fallback);

    return !problem || complain(posix, given ? "the server's URL" : variable, problem);
}

/* What carries one scheme: its proxy, or else the socket. NULL if the API would need a proxy whose
 * URL is refused. Like curl, this ignores HTTP_PROXY, which a CGI request can set. */
static un_transport *choose_route(un_posix *posix, bool secure)
{
    static const char *const for_https[] = { "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                             NULL };
    static const char *const for_http[] = { "http_proxy", "all_proxy", "ALL_PROXY", NULL };
    static const char *const exemptions[] = { "no_proxy", "NO_PROXY", NULL };
    un_proxy *proxy = secure ? &posix->https_proxy : &posix->http_proxy;
    const char *variable = NULL;
    const char *no_proxy = first_set(exemptions, &variable);
    const char *url = first_set(secure ? for_https : for_http, &variable);

    proxy->url.host[0] = '\0';
    if (!url) {
        return &posix->socket.transport;
    }

    const char *problem = un_proxy_init(proxy, &posix->socket.transport, url, no_proxy);

    if (problem && posix->api.secure == secure && !un_proxy_bypassed(no_proxy, posix->api.host)) {
        complain(posix, variable, problem);
        return NULL;
    }
    return &proxy->transport;
}

static un_transport *add_tls(un_posix *posix, un_transport *under, const un_posix_options *options)
{
    un_tls_config config = {
        .under = under,
        .platform = un_posix_platform(),
        .profile = un_tls_profile_host,
        .output = posix->tls_output,
        .output_size = sizeof posix->tls_output,
    };

    if (options->anchors) {
        config.anchors = *options->anchors;
    } else if (!un_posix_roots(options->ca_file, &config.anchors, posix->problem)) {
        return NULL;
    }
    return un_tls_init(&posix->tls, &config);
}

static bool choose_servers(un_posix *posix, const un_posix_options *options, un_config *config)
{
    const un_url *api = &posix->api;
    const un_url *portal = &posix->portal;

    if (!choose_url(posix, &posix->api, options->api_url, "UNSANDBOX_API_URL",
                    "https://" UN_API_HOST) ||
        !choose_url(posix, &posix->portal, options->portal_url, "UNSANDBOX_PORTAL_URL",
                    "https://" UN_PORTAL_HOST)) {
        return false;
    }

    un_transport *plain = choose_route(posix, false);
    un_transport *secure = plain ? choose_route(posix, true) : NULL;

    if (secure && (api->secure || portal->secure)) {
        secure = add_tls(posix, secure, options);
    }
    config->api = (un_server){ api->secure ? secure : plain, api->host, api->port, api->path };
    config->portal =
        (un_server){ portal->secure ? secure : plain, portal->host, portal->port, portal->path };
    return secure != NULL;
}

un_err un_posix_init(un_posix *posix, const un_posix_options *options)
{
    static const un_posix_options defaults;

    if (!options) {
        options = &defaults;
    }

    bool has_keys = options->public_key || options->secret_key;
    un_config config = {
        .platform = un_posix_platform(),
        .public_key = has_keys ? options->public_key : un_getenv("UNSANDBOX_PUBLIC_KEY"),
        .secret_key = has_keys ? options->secret_key : un_getenv("UNSANDBOX_SECRET_KEY"),
        .work = options->work ? options->work : posix->work,
        .work_size = options->work ? options->work_size : sizeof posix->work,
        .timing = options->timing,
    };

    posix->problem[0] = '\0';
    un_socket_init(&posix->socket, config.platform);
    if (!choose_servers(posix, options, &config)) {
        /* A client without servers refuses every call, and is safe to disconnect. */
        config.api = config.portal = (un_server){ 0 };
    }

    un_err result = un_init(&posix->client, &config);

    if (result != UN_OK && posix->problem[0] == '\0') {
        snprintf(posix->problem, sizeof posix->problem, "%s",
                 un_cause_text(posix->client.error.cause));
    }
    return result;
}

void un_posix_prepare_poll(const un_posix *posix, struct pollfd *entry, int *timeout_ms)
{
    const un_readiness *wanted = &posix->client.wanted;

    if (wanted->timeout_ms < (uint32_t)*timeout_ms) {
        *timeout_ms = wanted->timeout_ms < INT_MAX ? (int)wanted->timeout_ms : INT_MAX;
    }
    *entry = un_socket_poll_entry(&posix->socket, wanted->events, timeout_ms);
}
