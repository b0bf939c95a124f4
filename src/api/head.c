#include "api/head.h"

#include <string.h>

#include "api/call.h"

/* In a pattern, these stand for the request's own values. */
#define METHOD "\1"
#define BASE_PATH "\2"
#define PATH "\3"
#define QUERY "\4"
#define HOST "\5"
#define PUBLIC_KEY "\6"
#define TIMESTAMP "\7"
#define SIGNATURE "\10"
#define BODY_SIZE "\11"

static void put_path(const un_client *client, un_writer *out)
{
    for (const char *at = client->request.endpoint->path; *at; at++) {
        if (*at == '*') {
            un_put(out, client->call.id);
        } else {
            un_put_char(out, *at);
        }
    }
}

static void put_host(const un_client *client, un_writer *out)
{
    const un_server *server = client->server;
    bool ipv6 = strchr(server->host, ':') != NULL;

    if (ipv6) {
        un_put_char(out, '[');
    }
    un_put(out, server->host);
    if (ipv6) {
        un_put_char(out, ']');
    }
    if (server->port != (client->link->verified ? 443 : 80)) {
        un_put_char(out, ':');
        un_put_number(out, server->port);
    }
}

static void put_pattern(un_client *client, un_writer *out, const char *pattern)
{

    for (; *pattern; pattern++) {
        if (*pattern == *METHOD) {
            un_put(out, un_nth_word("GET\0DELETE\0POST\0PUT\0PATCH\0",
                                    client->request.endpoint->method));
        } else if (*pattern == *BASE_PATH) {
            un_put(out, client->server->base_path);
        } else if (*pattern == *PATH) {
            put_path(client, out);
        } else if (*pattern == *QUERY) {
            if (UN_HOOK(client, put_query)) {
                UN_HOOK(client, put_query)(client, out);
            }
        } else if (*pattern == *HOST) {
            put_host(client, out);
        } else if (*pattern == *PUBLIC_KEY) {
            un_put(out, client->config.public_key);
        } else if (*pattern == *TIMESTAMP) {
            un_put_number(out, client->attempt.timestamp);
        } else if (*pattern == *SIGNATURE) {
            un_put_hex(out, client->signature, sizeof client->signature);
        } else if (*pattern == *BODY_SIZE) {
            un_put_number(out, client->attempt.body_size);
        } else {
            un_put_char(out, *pattern);
        }
    }
}

un_cause un_sign_begin(un_client *client)
{
    const un_config *config = &client->config;
    const char *base = client->server->base_path;
    un_attempt *attempt = &client->attempt;

    if (!un_is_word(client->server->host) ||
        (base && *base && (*base != '/' || !un_is_word(base)))) {
        return UN_CAUSE_HOST;
    }
    if (client->request.endpoint->flags & UN_KEYS_OPTIONAL && !config->public_key) {
        return UN_CAUSE_NONE;
    }
    if (!un_is_word(config->public_key) || !un_is_word(config->secret_key)) {
        return UN_CAUSE_KEYS;
    }
    /* The public key travels in a header, so a swapped pair would give the secret away. */
    if (un_after(config->public_key, "unsb-sk-")) {
        return UN_CAUSE_KEYS_SWAPPED;
    }

    un_cause cause = un_platform_time(client->platform, &attempt->timestamp);

    if (cause) {
        return cause;
    }
    attempt->timestamp += client->clock_offset_s;

    char *work = config->work;
    un_writer message = { work, work + config->work_size, false };
    br_hmac_key_context key;

    put_pattern(client, &message, TIMESTAMP ":" METHOD ":" PATH ":");
    br_hmac_key_init(&key, client->platform->sha256 ? client->platform->sha256 : &br_sha256_vtable,
                     config->secret_key, strlen(config->secret_key));
    br_hmac_init(&client->as.signing, &key, 0);
    br_hmac_update(&client->as.signing, work, (size_t)(message.at - work));
    return UN_CAUSE_NONE;
}

void un_put_head(un_client *client, un_writer *head)
{
    const un_endpoint *endpoint = client->request.endpoint;

    put_pattern(client, head,
                METHOD " " BASE_PATH PATH QUERY " HTTP/1.1\r\n"
                       "Host: " HOST "\r\n"
                       "User-Agent: un/" UN_VERSION "\r\n");
    if (client->attempt.timestamp) {
        put_pattern(client, head,
                    "Authorization: Bearer " PUBLIC_KEY "\r\n"
                    "X-Timestamp: " TIMESTAMP "\r\n"
                    "X-Signature: " SIGNATURE "\r\n");
    }
    if (endpoint->request && !(endpoint->flags & UN_TEXT_BODY)) {
        un_put(head, "Content-Type: application/json\r\n");
    }
    if (endpoint->method != UN_GET && endpoint->method != UN_DELETE) {
        put_pattern(client, head, "Content-Length: " BODY_SIZE "\r\n");
    }
    if (UN_HOOK(client, put_headers)) {
        UN_HOOK(client, put_headers)(client, head);
    }
    un_put(head, "\r\n");
}
