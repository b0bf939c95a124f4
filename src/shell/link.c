#include "shell/link.h"

#include <string.h>

#include "api/call.h"
#include "net/websocket.h"

enum {
    DEFAULT_COLUMNS = 80,
    DEFAULT_ROWS = 24,
    TYPE_AHEAD = 4000 /* what a terminal takes in while no program reads it */
};

static size_t half_of_work(const un_client *client)
{
    size_t half = client->config.work_size / 2;

    return half < UN_WS_PAYLOAD_MAX ? half : UN_WS_PAYLOAD_MAX;
}

static uint8_t *outgoing(const un_client *client)
{
    return (uint8_t *)client->config.work + half_of_work(client);
}

/* The HTTP reply had no body, so its JSON reader is free for text messages. */
static un_json_reader *json_of(un_client *client)
{
    return &client->as.reply.json;
}

static void restart_silence(un_client *client, un_terminal *terminal)
{
    un_timer_set(client, &terminal->silence, un_idle_ms(client));
}

void un_link_begin(un_client *client)
{
    un_terminal *terminal = client->call.record;

    terminal->state = UN_TERMINAL_OPEN;
    client->call.deadline.span_ms = 0;
    restart_silence(client, terminal);
}

bool un_link_is_up(const un_client *client, const un_terminal *terminal)
{
    return client->connected && client->call.record == terminal &&
           terminal->state != UN_TERMINAL_OPENING;
}

bool un_link_is_drained(const un_terminal *terminal)
{
    return !terminal->unflushed;
}

/* Keep the start of the message's "type". */
static un_cause take_json(void *context, un_json_event *event)
{
    un_terminal *terminal = context;

    if (event->kind == UN_JSON_KEY) {
        terminal->at_type =
            event->depth == 1 && event->size == 4 && memcmp(event->text, "type", 4) == 0;
    } else if (terminal->at_type && event->kind == UN_JSON_STRING && event->depth == 1) {
        for (size_t i = 0; i < event->size && terminal->type_size < sizeof terminal->type - 1;
             i++) {
            terminal->type[terminal->type_size++] = event->text[i];
        }
    }
    return UN_CAUSE_NONE;
}

/* Text that is no JSON, or of a type that we do not know, is ignored. */
static void take_text(un_client *client, char *data, const un_websocket_piece *piece)
{
    un_terminal *terminal = client->call.record;

    if (piece->size && !terminal->not_json) {
        terminal->not_json = un_json_read(json_of(client), data, piece->size, take_json, terminal);
    }
    if (!piece->last) {
        return;
    }
    terminal->type[terminal->not_json ? 0 : terminal->type_size] = '\0';
    if (strcmp(terminal->type, "exit") == 0) {
        terminal->state = UN_TERMINAL_EXITED;
    } else if (strcmp(terminal->type, "detached") == 0) {
        terminal->state = UN_TERMINAL_DETACHED;
    }
    memset(json_of(client), 0, sizeof(un_json_reader));
    terminal->type_size = 0;
    terminal->at_type = terminal->not_json = false;
}

static un_cause take_bytes(un_client *client, char *data, size_t size)
{
    un_terminal *terminal = client->call.record;
    const un_sink *output = &terminal->output;

    for (const char *end = data + size; data < end;) {
        un_websocket_piece piece;
        un_cause cause = un_websocket_read(&terminal->reader, data, (size_t)(end - data), &piece);

        if (cause) {
            return cause;
        }
        if (piece.opcode == UN_WS_TEXT) {
            take_text(client, data, &piece);
        } else if (piece.opcode == UN_WS_PONG && terminal->confirming) {
            terminal->unconfirmed = 0;
        } else if (piece.opcode == UN_WS_BINARY && piece.size && output->write &&
                   !output->write(output->context, data, piece.size)) {
            return UN_CAUSE_SINK;
        }
        if (piece.opcode == UN_WS_CLOSE || terminal->state != UN_TERMINAL_OPEN) {
            return UN_CAUSE_CLOSED;
        }
        data += piece.used;
    }
    terminal->pinged = false;
    restart_silence(client, terminal);
    return UN_CAUSE_NONE;
}

/* 0 if some bytes were taken, or else a negated cause, as from a transport. */
static int receive_some(un_client *client)
{
    un_transport *transport = client->link;
    un_terminal *terminal = client->call.record;
    char *data = client->config.work;
    int got = (int)terminal->early_size;

    if (got) {
        data += client->attempt.at;
        terminal->early_size = 0;
    } else {
        got = transport->ops->receive(transport, data, half_of_work(client));
    }
    return got < 0 ? got : -(int)take_bytes(client, data, (size_t)got);
}

/* Make a frame of the `size` bytes that stand after the room for its head. */
static un_cause seal(un_client *client, uint8_t opcode, size_t size)
{
    const un_platform *platform = client->platform;
    un_terminal *terminal = client->call.record;
    uint8_t mask[UN_WS_MASK_SIZE];

    if (!platform->entropy(platform->context, mask, sizeof mask)) {
        return UN_CAUSE_NO_ENTROPY;
    }
    terminal->out_at =
        UN_WS_HEAD_MAX - un_websocket_seal(opcode, outgoing(client) + UN_WS_HEAD_MAX, size, mask);
    terminal->out_end = UN_WS_HEAD_MAX + size;
    terminal->unflushed = true;
    return UN_CAUSE_NONE;
}

/* A ping may be waiting behind typing that no program reads. Until a pong shows otherwise, silence
 * proves nothing, and it is left to TCP to find a dead peer. */
static bool may_be_backed_up(const un_terminal *terminal)
{
    return terminal->unconfirmed == TYPE_AHEAD && !terminal->is_always_read;
}

/* Make the most urgent frame, if any is due. */
static un_cause compose(un_client *client)
{
    un_terminal *terminal = client->call.record;
    char *payload = (char *)outgoing(client) + UN_WS_HEAD_MAX;
    size_t room = half_of_work(client) - UN_WS_HEAD_MAX;
    uint32_t columns = un_or_default(terminal->columns, DEFAULT_COLUMNS);
    uint32_t rows = un_or_default(terminal->rows, DEFAULT_ROWS);

    if (terminal->size_sent != (columns << 16 | rows)) {
        un_writer text = { payload, payload + room, false };

        terminal->size_sent = columns << 16 | rows;
        un_put(&text, "{\"type\":\"resize\",\"cols\":");
        un_put_number(&text, columns);
        un_put(&text, ",\"rows\":");
        un_put_number(&text, rows);
        un_put_char(&text, '}');
        return seal(client, UN_WS_TEXT, (size_t)(text.at - payload));
    }
    if (terminal->reader.pong_due) {
        terminal->reader.pong_due = false;
        memcpy(payload, terminal->reader.ping, terminal->reader.ping_size);
        return seal(client, UN_WS_PONG, terminal->reader.ping_size);
    }

    size_t size = terminal->input && !terminal->ping_due
                      ? terminal->input(terminal->context, payload, room)
                      : 0;

    if (size) {
        terminal->confirming = false;
        terminal->unconfirmed += un_min((uint32_t)size, TYPE_AHEAD - terminal->unconfirmed);
        return seal(client, UN_WS_BINARY, size);
    }
    if (terminal->ping_due || (may_be_backed_up(terminal) && !terminal->confirming)) {
        terminal->ping_due = false;
        terminal->confirming = true;
        return seal(client, UN_WS_PING, 0);
    }
    return UN_CAUSE_NONE;
}

/* 0 once the frame is on its way. */
static int send_frame(un_client *client)
{
    un_transport *transport = client->link;
    un_terminal *terminal = client->call.record;
    int result = 0;

    while (terminal->out_at < terminal->out_end) {
        result = transport->ops->send(transport, outgoing(client) + terminal->out_at,
                                      terminal->out_end - terminal->out_at);
        if (result < 0) {
            return result;
        }
        terminal->out_at += (size_t)result;
    }
    result = transport->ops->flush ? transport->ops->flush(transport) : 0;
    terminal->unflushed = result != 0;
    return result;
}

static un_cause judge_silence(un_client *client)
{
    un_terminal *terminal = client->call.record;
    uint32_t left = un_timer_left(client, &terminal->silence);

    if (left == 0) {
        if (terminal->pinged && !may_be_backed_up(terminal)) {
            return UN_CAUSE_STALLED;
        }
        terminal->pinged = terminal->ping_due = true;
        restart_silence(client, terminal);
    }
    client->wanted.timeout_ms = un_min(client->wanted.timeout_ms, left);
    return UN_CAUSE_NONE;
}

static un_cause link_failure(un_client *client, int result)
{
    client->error.detail = client->link->detail;
    return (un_cause)-result;
}

un_cause un_link_step(un_client *client)
{
    un_terminal *terminal = client->call.record;
    un_readiness *wanted = &client->wanted;

    wanted->timeout_ms = UINT32_MAX;

    int received = receive_some(client);

    if (received < -UN_WANT_STEP) {
        return link_failure(client, received);
    }

    bool busy = received == 0 || received == -UN_WANT_STEP;
    un_cause cause = terminal->unflushed ? UN_CAUSE_NONE : compose(client);
    int sent = 0;

    if (terminal->unflushed) {
        sent = send_frame(client);
        busy |= sent == 0 || sent == -UN_WANT_STEP;
    }
    /* When sending fails, the server's last words are still to be read. */
    if (cause || busy) {
        wanted->timeout_ms = 0;
        return cause;
    }
    if (sent < -UN_WANT_STEP) {
        return link_failure(client, sent);
    }
    wanted->events = (unsigned)(-received | -sent);
    return judge_silence(client);
}

void un_link_close(un_client *client)
{
    const un_terminal *terminal = client->call.record;

    if (!terminal->unflushed && seal(client, UN_WS_CLOSE, 0) == UN_CAUSE_NONE) {
        (void)send_frame(client);
    }
    un_hang_up(client);
}
