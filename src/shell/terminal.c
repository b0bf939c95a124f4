/* The request that opens a terminal, and the call that it then becomes. */
#include <string.h>

#include "api/call.h"
#include "net/http.h"
#include "net/websocket.h"
#include "shell/link.h"

/* The service's own clients sign in the query, and others in the headers. We do both. */
static void put_query(un_client *client, un_writer *head)
{
    un_put(head, "?auth=");
    un_put_percent_encoded(head, client->config.public_key);
    un_put(head, "&timestamp=");
    un_put_number(head, client->attempt.timestamp);
    un_put(head, "&signature=");
    un_put_hex(head, client->attempt.signature, sizeof client->attempt.signature);
}

static void put_headers(un_client *client, un_writer *head)
{
    const un_platform *platform = client->config.platform;
    un_terminal *terminal = client->call.record;
    uint8_t nonce[UN_WS_NONCE_SIZE] = { 0 };
    char key[UN_WS_KEY_SIZE];

    /* Without entropy, the first frame fails for want of a mask. */
    (void)platform->entropy(platform->context, nonce, sizeof nonce);
    un_websocket_keys(nonce, key, terminal->accept);
    terminal->accepted = false;
    un_put(head, "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                 "Sec-WebSocket-Protocol: unsandbox-shell\r\nSec-WebSocket-Key: ");
    un_put(head, key);
    un_put(head, "\r\nOrigin: https://");
    un_put(head, client->config.api.host);
    un_put(head, "\r\n");
}

static void take_header(un_client *client, const char *header)
{
    un_terminal *terminal = client->call.record;
    const char *accept = un_http_value(header, "sec-websocket-accept:");

    if (accept) {
        terminal->accepted = strcmp(accept, terminal->accept) == 0;
    }
}

static un_err conclude(un_client *client)
{
    un_terminal *terminal = client->call.record;

    if (client->error.cause) {
        return un_end(client);
    }
    if (!terminal->accepted) {
        return un_abandon(client, UN_CAUSE_WEBSOCKET);
    }
    un_link_begin(client);
    client->call.step = terminal->step;
    return UN_PENDING;
}

static un_err step(un_client *client)
{
    const un_terminal *terminal = client->call.record;
    un_cause cause = un_link_step(client);

    if (!cause) {
        return UN_PENDING;
    }
    un_link_close(client);
    return un_end_with(client, terminal->state == UN_TERMINAL_OPEN ? cause : UN_CAUSE_NONE);
}

static un_err cancel(un_client *client)
{
    const un_terminal *terminal = client->call.record;

    return terminal->cancel ? terminal->cancel(client) : un_abandon(client, UN_CAUSE_CANCELLED);
}

un_err un_terminal_open(un_client *client, const char *id, un_terminal *terminal)
{
    static const un_hooks hooks = {
        .put_query = put_query,
        .put_headers = put_headers,
        .take_header = take_header,
        .conclude = conclude,
        .cancel = cancel,
    };
    static const un_endpoint upgrade = { "/sessions/*/shell", .hooks = &hooks,
                                         .flags = UN_UPGRADES };
    un_err started = un_begin(client, &upgrade, id, NULL, terminal);

    if (started == UN_PENDING) {
        memset((char *)terminal + offsetof(un_terminal, state), 0,
               sizeof *terminal - offsetof(un_terminal, state));
        terminal->step = step;
    }
    return started;
}
