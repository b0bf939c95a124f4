/* The request that opens a terminal, and the call that it then becomes. */
#include <string.h>

#include "api/call.h"
#include "api/decoder.h"
#include "api/exchange.h"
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
    un_put_hex(head, client->signature, sizeof client->signature);
}

static void put_headers(un_client *client, un_writer *head)
{
    const un_platform *platform = client->platform;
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

/* To the request path, the upgrade is a success that leaves the connection fit for reuse. What came
 * with the head is the first frames, and waits in the work buffer. */
static un_cause take_piece(un_client *client, char *data, const un_http_piece *piece)
{
    un_terminal *terminal = client->call.record;
    un_http_reader *http = &client->as.reply.http;
    const char *value = piece->header;

    if (un_is_accepted(client)) {
        return UN_CAUSE_WEBSOCKET; /* a success, but no upgrade */
    }
    if (value && un_skip_word(&value, "sec-websocket-accept:\0") == 0) {
        terminal->accepted = strcmp(value, terminal->accept) == 0;
    }
    if (http->status == 101 && un_http_ended(http)) {
        http->status = 200;
        http->must_close = false;
        terminal->early_size = client->attempt.end - client->attempt.at;
        client->attempt.end = client->attempt.at;
    }
    return un_decode(client, data, piece);
}

static un_err conclude(un_client *client)
{
    un_terminal *terminal = client->call.record;

    if (client->error.cause) {
        return un_end(client);
    }
    client->reusable = false;
    if (!terminal->accepted || !client->connected) {
        return un_abandon(client, UN_CAUSE_WEBSOCKET);
    }
    un_link_begin(client);
    client->step = terminal->step;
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

un_err un_terminal_open(un_client *client, const char *id, un_terminal *terminal)
{
    static const un_hooks hooks = {
        .put_query = put_query,
        .put_headers = put_headers,
        .take_piece = take_piece,
    };
    static const un_endpoint upgrade = { "/sessions/*/shell", .hooks = &hooks,
                                         .conclude = conclude };
    un_err started = un_begin(client, &upgrade, id, NULL, terminal);

    if (started == UN_PENDING) {
        memset((char *)terminal + offsetof(un_terminal, state), 0,
               sizeof *terminal - offsetof(un_terminal, state));
        terminal->step = step;
    }
    return started;
}
