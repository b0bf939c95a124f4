#include "api/head.h"

#include <string.h>

#include "api/call.h"

static void put_method(const un_client *client, un_writer *out)
{
    static const char methods[][7] = { "GET", "POST", "PUT", "PATCH", "DELETE" };

    un_put(out, methods[client->call.request.endpoint->method]);
}

static void put_path(const un_client *client, un_writer *out)
{
    for (const char *at = client->call.request.endpoint->path; *at; at++) {
        if (*at == '*') {
            un_put(out, client->call.id);
        } else {
            un_put_char(out, *at);
        }
    }
}

un_cause un_sign_begin(un_client *client)
{
    const un_config *config = &client->config;
    const un_server *server = un_current_server(client);
    const char *base = server->base_path;
    un_attempt *attempt = &client->attempt;

    if (!un_is_word(server->host) || (base && *base && (*base != '/' || !un_is_word(base)))) {
        return UN_CAUSE_HOST;
    }
    if (client->call.request.endpoint->flags & UN_KEYS_OPTIONAL && !config->public_key) {
        return UN_CAUSE_NONE;
    }
    if (!un_is_word(config->public_key) || !un_is_word(config->secret_key)) {
        return UN_CAUSE_KEYS;
    }
    /* The public key travels in a header, so a swapped pair would give the secret away. */
    if (un_after(config->public_key, "unsb-sk-")) {
        return UN_CAUSE_KEYS_SWAPPED;
    }

    un_cause cause = un_platform_time(config->platform, &attempt->timestamp);

    if (cause) {
        return cause;
    }
    attempt->timestamp += client->clock_offset_s;

    char *work = config->work;
    un_writer message = { work, work + config->work_size, false };
    const br_hash_class *sha256 = config->platform->sha256;
    br_hmac_key_context key;

    un_put_number(&message, attempt->timestamp);
    un_put_char(&message, ':');
    put_method(client, &message);
    un_put_char(&message, ':');
    put_path(client, &message);
    un_put_char(&message, ':');
    br_hmac_key_init(&key, sha256 ? sha256 : &br_sha256_vtable, config->secret_key,
                     strlen(config->secret_key));
    br_hmac_init(&attempt->as.signing, &key, 0);
    br_hmac_update(&attempt->as.signing, work, (size_t)(message.at - work));
    return UN_CAUSE_NONE;
}

static void put_host(const un_server *server, un_writer *head)
{
    bool ipv6 = strchr(server->host, ':') != NULL;

    un_put(head, ipv6 ? "[" : NULL);
    un_put(head, server->host);
    un_put(head, ipv6 ? "]" : NULL);
    if (server->port != (server->transport->verified ? 443 : 80)) {
        un_put_char(head, ':');
        un_put_number(head, server->port);
    }
}

void un_put_head(un_client *client, un_writer *head)
{
    const un_endpoint *endpoint = client->call.request.endpoint;
    const un_hooks *hooks = endpoint->hooks;
    const un_server *server = un_current_server(client);
    const un_attempt *attempt = &client->attempt;

    put_method(client, head);
    un_put_char(head, ' ');
    un_put(head, server->base_path);
    put_path(client, head);
    if (hooks && hooks->put_query) {
        hooks->put_query(client, head);
    }
    un_put(head, " HTTP/1.1\r\nHost: ");
    put_host(server, head);
    un_put(head, "\r\nUser-Agent: un/" UN_VERSION);
    if (attempt->timestamp) {
        un_put(head, "\r\nAuthorization: Bearer ");
        un_put(head, client->config.public_key);
        un_put(head, "\r\nX-Timestamp: ");
        un_put_number(head, attempt->timestamp);
        un_put(head, "\r\nX-Signature: ");
        un_put_hex(head, attempt->signature, sizeof attempt->signature);
    }
    if (endpoint->request) {
        un_put(head, "\r\nContent-Type: ");
        un_put(head, endpoint->flags & UN_TEXT_BODY ? "text/plain" : "application/json");
    }
    if (endpoint->method != UN_GET && endpoint->method != UN_DELETE) {
        un_put(head, "\r\nContent-Length: ");
        un_put_number(head, attempt->body_size);
    }
    un_put(head, "\r\n");
    if (hooks && hooks->put_headers) {
        hooks->put_headers(client, head);
    }
    un_put(head, "\r\n");
}
