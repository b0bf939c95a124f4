/* Follows the platform's logs: server-sent events, each "data:" line of which is a log line. */
#include <string.h>

#include "api/exchange.h"
#include "api/logs.h"

enum {
    SILENCE_EXTRA_MS = 90000, /* on top of the idle time */
    DELAY_FIRST_MS = 2000,
    DELAY_MAX_MS = 30000,
    HEALTHY_MS = 30000,
    OVERLAP_S = 5,
    SINCE_MIN_S = 10
};

static const char field_name[] = "data:";
static const char keepalive[] = ":keepalive";

/* The states up to AFTER_NAME count the bytes of field_name that have matched. */
enum {
    LINE_START,
    AFTER_NAME = sizeof field_name - 1,
    DATA_START,
    IN_JSON,
    IN_TEXT,
    SKIPPING
};

/* The start of the data is held until it is known to be a line's JSON, plain text or a keepalive.
 * False if some did not fit. */
static bool hold(un_log_lines *lines, const char *data, size_t size)
{
    size_t room = sizeof lines->held - lines->held_size;
    size_t count = size < room ? size : room;

    memcpy(lines->held + lines->held_size, data, count);
    lines->held_size += count;
    return size <= room;
}

static un_cause release(un_client *client, un_log_lines *lines)
{
    size_t size = lines->held_size;

    lines->held_size = 0;
    return un_log_text(client, lines->held, size);
}

static un_cause on_json(void *context, un_json_event *event)
{
    un_client *client = context;

    return event->depth ? un_route(client, un_log_line_fields, &client->as.reply.item_field,
                                   client->call.item, event)
                        : UN_CAUSE_NONE;
}

static un_cause take_text(un_client *client, un_log_lines *lines, const char *data, size_t size)
{
    if (!lines->has_text && lines->held_size + size < sizeof keepalive) {
        (void)hold(lines, data, size);
        return UN_CAUSE_NONE;
    }

    un_cause cause = release(client, lines);

    return cause ? cause : un_log_text(client, data, size);
}

/* Data that begins like JSON and proves not to be is shown as it is, as far as it was held. */
static un_cause take_json(un_client *client, un_log_lines *lines, char *data, size_t size)
{
    bool whole = hold(lines, data, size);
    un_cause cause = un_json_read(&client->as.reply.json, data, size, on_json, client);

    if (cause == UN_CAUSE_NONE || cause == UN_CAUSE_SINK) {
        return cause;
    }
    lines->state = whole && !lines->has_text ? IN_TEXT : SKIPPING;
    return lines->has_text ? UN_CAUSE_NONE : release(client, lines);
}

static un_cause end_line(un_client *client, un_log_lines *lines)
{
    un_decoder *reply = &client->as.reply;
    bool is_keepalive = lines->held_size == sizeof keepalive - 1 &&
                        memcmp(lines->held, keepalive, lines->held_size) == 0;
    un_cause cause = UN_CAUSE_NONE;

    if (!lines->has_text && lines->held_size && !is_keepalive) {
        cause = release(client, lines);
    }
    if (lines->has_text) {
        lines->last_line_ms = un_now_ms(client);
    }
    lines->state = LINE_START;
    lines->held_size = 0;
    memset(&reply->json, 0, sizeof reply->json);
    reply->item_field = NULL;
    reply->text = NULL;
    return cause ? cause : un_log_done(client);
}

/* Take some or all of a line, without its end. */
static un_cause take_part(un_client *client, un_log_lines *lines, char *data, size_t size)
{
    for (; size && lines->state < DATA_START; data++, size--) {
        if (lines->state == AFTER_NAME) {
            lines->state = DATA_START;
            if (*data != ' ') {
                break;
            }
        } else {
            lines->state = *data == field_name[lines->state] ? lines->state + 1 : SKIPPING;
        }
    }
    if (size == 0 || lines->state == SKIPPING) {
        return UN_CAUSE_NONE;
    }
    if (lines->state == DATA_START) {
        lines->state = *data == '{' ? IN_JSON : IN_TEXT;
    }
    return lines->state == IN_JSON ? take_json(client, lines, data, size)
                                   : take_text(client, lines, data, size);
}

static un_cause take_events(un_client *client, char *data, const un_http_piece *piece)
{
    un_log_lines *lines = client->call.item;
    const char *end = data + piece->body_size;
    un_cause cause = un_decode(client, data, piece);

    if (!un_is_accepted(client)) {
        return cause;
    }
    /* A quiet stream sends only keepalives, so its progress is not measured as a body's is. */
    client->as.reply.body_size = 0;
    un_restart_idle_timer(client, SILENCE_EXTRA_MS);
    while (!cause && data < end) {
        char *stop = data;

        while (stop < end && *stop != '\n' && *stop != '\r') {
            stop++;
        }
        cause = take_part(client, lines, data, (size_t)(stop - data));
        if (!cause && stop < end) {
            cause = end_line(client, lines);
        }
        data = stop + (stop < end);
    }
    return cause;
}

static void put_query(un_client *client, un_writer *head)
{
    un_log_lines *lines = client->call.item;
    uint32_t since_s = 0;

    lines->opened_ms = un_now_ms(client);
    if (lines->has_connected) {
        since_s = (lines->opened_ms - lines->last_line_ms) / 1000 + OVERLAP_S;
        since_s = since_s < SINCE_MIN_S ? SINCE_MIN_S : since_s;
    } else {
        lines->last_line_ms = lines->opened_ms;
    }
    client->request.reply_ms = SILENCE_EXTRA_MS;
    un_put_log_query(head, client->call.arguments, 0, since_s);
}

static void put_accept(un_client *client, un_writer *head)
{
    (void)client;
    un_put(head, "Accept: text/event-stream\r\n");
}

static un_err reconnect(un_client *client)
{
    un_log_lines *lines = client->call.item;
    const un_error *error = &client->error;
    bool was_open = un_is_accepted(client);
    bool passing = error->kind == UN_OK || error->status == 429 || client->attempt.transient;

    lines->has_connected |= was_open;
    /* A server that never answered is more likely a wrong address than a passing fault. */
    if (!passing || !(lines->has_connected || error->status)) {
        return un_end(client);
    }
    lines->cut = lines->has_text;
    lines->state = LINE_START;
    lines->held_size = 0;
    if (un_log_done(client)) {
        return un_end_with(client, UN_CAUSE_SINK);
    }
    if (was_open && un_now_ms(client) - lines->opened_ms >= HEALTHY_MS) {
        lines->delay_ms = 0;
    }
    lines->delay_ms = un_min(un_or_default(2 * lines->delay_ms, DELAY_FIRST_MS), DELAY_MAX_MS);
    return un_follow(
        client, client->request.endpoint,
        un_or_default(error->retry_after_s * 1000, un_jitter(client, lines->delay_ms)));
}

un_err un_logs_follow(un_client *client, const un_log_query *query, un_log_lines *lines)
{
    static const un_hooks hooks = {
        .put_query = put_query,
        .put_headers = put_accept,
        .take_piece = take_events,
    };
    static const un_endpoint follow = { "/logs/*/stream", .flags = UN_ON_PORTAL | UN_SINGLE_TRY,
                                        .hooks = &hooks, .conclude = reconnect };

    return un_begin_logs(client, &follow, query, lines);
}
