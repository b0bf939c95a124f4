#include "api/decoder.h"

#include <string.h>

#include "api/exchange.h"
#include "codec/short_text.h"

/* A refusal's body is only for its message, so there is no need to wait for a long one. */
enum {
    REFUSAL_BODY_MAX = 65536
};

static bool is_named(const un_field *field, const un_json_event *key)
{
#if UN_ROOMY
    size_t size = field->name_size;
#else
    size_t size = strlen(field->name);
#endif

    return size == key->size && un_short_equal(field->name, key->text, size);
}

static const un_field *find_field(const un_field *field, const un_json_event *key)
{
    for (; field && field->name; field++) {
        if (is_named(field, key)) {
            return field;
        }
    }
    return NULL;
}

un_cause un_route(un_client *client, const un_field *fields, const un_field **current, void *record,
                  un_json_event *event)
{
    const un_field *field = *current;

    if (--event->depth == 0 && event->kind == UN_JSON_KEY) {
        field = find_field(fields, event);
        /* The call's own fields count only at the top of a successful reply. */
        if (!field && fields == client->request.endpoint->reply) {
            field = find_field(client->call.more_fields, event);
        }
        *current = field;
        return UN_CAUSE_NONE;
    }
    return field ? field->take(client, field, record ? (char *)record + field->offset : NULL, event)
                 : UN_CAUSE_NONE;
}

un_cause un_on_reply(void *context, un_json_event *event)
{
    un_client *client = context;
    const un_endpoint *endpoint = client->request.endpoint;
    un_decoder *reply = &client->as.reply;

    reply->explained |= reply->field != NULL;
    if (event->depth) {
        return un_route(client, endpoint->reply, &reply->field, client->call.record, event);
    }
    if (event->kind != UN_JSON_END) {
        return event->kind == UN_JSON_OBJECT ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
    }
    /* A reading with no member that we know must not pass for an empty list or text. */
    bool reads = endpoint->method == UN_GET || endpoint->flags & UN_REPEATABLE;

    return !reply->explained && reads ? UN_CAUSE_REPLY_FIELD : UN_CAUSE_NONE;
}

/* The raw text stands in as the message only until the body proves to have words of its own. */
static UN_TAKER(take_explanation)
{
    un_decoder *reply = &client->as.reply;

    if (event->kind != UN_JSON_STRING) {
        return UN_CAUSE_NONE;
    }
    if (!event->depth && !reply->explained) {
        reply->explained = true;
        client->error.message[0] = '\0';
    }
    return un_take_text(client, field, value, event);
}

static un_cause on_refusal(void *context, un_json_event *event)
{
    static const un_field fields[] = {
        UN_FIELD("error", take_explanation, un_error, code),
        UN_FIELD("message", take_explanation, un_error, message),
        UN_FIELD("challenge_id", un_take_text, un_error, challenge_id),
        { 0 },
    };
    un_client *client = context;
    un_decoder *reply = &client->as.reply;

    return event->depth ? un_route(client, fields, &reply->field, &client->error, event)
                        : UN_CAUSE_NONE;
}

static un_cause decode_refusal(un_client *client, char *data, size_t size, size_t offset)
{
    un_decoder *reply = &client->as.reply;

    for (size_t i = 0; !reply->explained && i < size && offset + i < UN_MESSAGE_SIZE - 1; i++) {
        client->error.message[offset + i] = data[i];
    }
    if (!reply->refusal_fault) {
        reply->refusal_fault = un_json_read(&reply->json, data, size, on_refusal, client);
    }
    return reply->body_size > REFUSAL_BODY_MAX ? UN_CAUSE_REFUSED : UN_CAUSE_NONE;
}

un_cause un_decode(un_client *client, char *data, const un_http_piece *piece)
{
    size_t size = piece->body_size;
    const un_endpoint *endpoint = client->request.endpoint;
    un_decoder *reply = &client->as.reply;

    if (size == 0) {
        return UN_CAUSE_NONE;
    }
    reply->body_size += size;
    if (!un_is_accepted(client)) {
        return decode_refusal(client, data, size, reply->body_size - size);
    }
    if (client->tap.write) {
        client->request.delivered = true;
        if (!client->tap.write(client->tap.context, data, size)) {
            return UN_CAUSE_SINK;
        }
    }
    if (!endpoint->reply) {
        return UN_CAUSE_NONE;
    }

    un_cause cause = un_json_read(&reply->json, data, size, client->call.on_reply, client);
    const un_field *field = reply->item_field ? reply->item_field : reply->field;

    if (field && cause == UN_CAUSE_REPLY_FIELD) {
        client->error.field = field->name;
    }
    return cause;
}

un_cause un_decode_end(un_client *client)
{
    const un_endpoint *endpoint = client->request.endpoint;
    const un_decoder *reply = &client->as.reply;

    if (!endpoint->reply || un_json_complete(&reply->json) ||
        (reply->body_size == 0 && endpoint->method == UN_DELETE)) {
        return UN_CAUSE_NONE;
    }
    /* Where closing ends the body, only the JSON can tell that it came too soon. */
    return reply->http.closed ? UN_CAUSE_CLOSED : UN_CAUSE_JSON;
}

un_cause un_deliver(un_client *client, unsigned stream, const char *data, size_t size)
{
    const un_sink *sink = &client->call.sinks[stream];
    size_t *given = &client->call.given[stream];
    size_t seen = client->as.reply.seen[stream] += size;

    if (seen <= *given) {
        return UN_CAUSE_NONE;
    }

    size_t fresh = seen - *given;

    *given = seen;
    return !sink->write || sink->write(sink->context, data + size - fresh, fresh) ? UN_CAUSE_NONE
                                                                                  : UN_CAUSE_SINK;
}
