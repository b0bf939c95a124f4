/* The kinds of reply field. */
#include <string.h>

#include "api/decoder.h"
#include "codec/date.h"

static bool is_scalar(const un_json_event *event, un_json_kind kind)
{
    return event->depth == 0 && event->kind == kind;
}

/* Append a piece to a text. False once it has been cut. A NUL would hide the rest, so it is '?'. */
static bool append(un_decoder *reply, char *text, size_t capacity, const un_json_event *event)
{
    size_t size = event->first ? 0 : reply->text_size;

    reply->text = event->last ? NULL : text;
    for (size_t i = 0; i < event->size && size < capacity; i++) {
        text[size++] = (char)(event->text[i] ? event->text[i] : '?');
        if (size == capacity) {
            size_t end = size - 1;

            while (end && ((uint8_t)text[end] & 0xc0) == 0x80) {
                end--;
            }
            text[end] = '\0';
        }
    }
    if (size < capacity) {
        text[size] = '\0';
    }
    reply->text_size = size;
    return size < capacity;
}

UN_TAKER(un_take_text)
{
    if (is_scalar(event, UN_JSON_STRING) || is_scalar(event, UN_JSON_NUMBER)) {
        (void)append(&client->attempt.as.reply, value, field->size, event);
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_id)
{
    un_decoder *reply = &client->attempt.as.reply;

    reply->text_size = event->first ? 0 : reply->text_size;
    (void)un_take_text(client, field, value, event);
    if (reply->text_size < field->size) {
        return UN_CAUSE_NONE;
    }
    *(char *)value = '\0';
    return UN_CAUSE_REPLY_FIELD;
}

UN_TAKER(un_take_spare_id)
{
    bool ours = event->first ? !*(char *)value : client->attempt.as.reply.text == value;

    return ours ? un_take_id(client, field, value, event) : UN_CAUSE_NONE;
}

UN_TAKER(un_take_number)
{
    (void)client;
    if (!is_scalar(event, UN_JSON_NUMBER)) {
        return UN_CAUSE_NONE;
    }

    bool negative = event->text[0] == '-';
    bool whole = true;
    int64_t number = 0;

    for (size_t i = negative; i < event->size; i++) {
        char c = event->text[i];

        if (c > '9') {
            return UN_CAUSE_NONE; /* no count, time or code is written with an exponent */
        }
        whole = whole && c != '.';
        if (whole) {
            number = number < INT64_MAX / 10 ? number * 10 + (c - '0') : INT64_MAX;
        }
    }
    if (field->size == sizeof(int64_t)) {
        *(int64_t *)value = negative ? -number : number;
    } else {
        int32_t small = number < INT32_MAX ? (int32_t)number : INT32_MAX;

        *(int32_t *)value = negative ? -small : small;
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_spare_number)
{
    return *(int32_t *)value < 0 ? un_take_number(client, field, value, event) : UN_CAUSE_NONE;
}

UN_TAKER(un_take_time)
{
    un_decoder *reply = &client->attempt.as.reply;

    if (!is_scalar(event, UN_JSON_STRING)) {
        return un_take_number(client, field, value, event);
    }
    (void)append(reply, reply->date, sizeof reply->date, event);
    if (event->last) {
        *(int64_t *)value = un_parse_iso_date(reply->date);
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_true)
{
    (void)client, (void)field;
    *(bool *)value = is_scalar(event, UN_JSON_TRUE);
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_false)
{
    (void)client, (void)field;
    *(bool *)value = is_scalar(event, UN_JSON_FALSE);
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_stream)
{
    (void)value;
    if (event->kind == UN_JSON_STRING) {
        return un_deliver(client, field->size, event->text, event->size);
    }
    return event->kind == UN_JSON_NULL ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
}

UN_TAKER(un_take_list)
{
    un_call *call = &client->call;
    const un_endpoint *endpoint = call->request.endpoint;
    const un_field *fields = endpoint->item;
    bool plain = !fields->name[0];
    un_cause cause = UN_CAUSE_NONE;

    (void)field, (void)value;
    if (event->depth == 0) {
        bool fits = !event->first || event->kind == UN_JSON_ARRAY || event->kind == UN_JSON_NULL;

        return fits ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
    }
    if (--event->depth) {
        return un_route(client, fields, &client->attempt.as.reply.item_field, call->item, event);
    }
    if (event->first) {
        if (event->kind != UN_JSON_OBJECT && (!plain || event->kind != UN_JSON_STRING)) {
            return event->kind == UN_JSON_NULL ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
        }
        memset(call->item, 0, endpoint->item_size);
    }
    if (event->kind == UN_JSON_STRING) {
        cause = fields->take(client, fields, (char *)call->item + fields->offset, event);
    }
    if (!cause && event->last) {
        call->request.delivered = true;
        cause = call->each(call->context) ? UN_CAUSE_NONE : UN_CAUSE_SINK;
    }
    return cause;
}
