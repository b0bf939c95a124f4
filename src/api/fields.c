/* The kinds of reply field. */
#include <string.h>

#include "api/decoder.h"
#include "codec/date.h"
#include "codec/short_text.h"

static bool is_scalar(const un_json_event *event, un_json_kind kind)
{
    return event->depth == 0 && event->kind == kind;
}

/* A NUL would hide the rest of a text, so it becomes '?'. */
static void copy_visibly(char *to, const char *from, size_t size)
{
#if UN_VECTORS
    if (un_copy_short_text(to, from, size)) {
        return;
    }
#endif
    for (size_t at = 0; at < size; at++) {
        to[at] = (char)(from[at] ? from[at] : '?');
    }
}

/* Append a piece to a text. reply->text_size reaches the capacity once it has been cut. */
static void append(un_decoder *reply, char *text, size_t capacity, const un_json_event *event)
{
    size_t size = event->first ? 0 : reply->text_size;
    size_t count = event->size < capacity - size ? event->size : capacity - size;

    reply->text = event->last ? NULL : text;
    reply->text_size = size + count;
    copy_visibly(text + size, event->text, count);
    size += count;
    if (size == capacity) {
        while (--size && ((uint8_t)text[size] & 0xc0) == 0x80) {
        }
    }
    text[size] = '\0';
}

UN_TAKER(un_take_text)
{
    if (is_scalar(event, UN_JSON_STRING) || is_scalar(event, UN_JSON_NUMBER)) {
        append(&client->as.reply, value, field->size, event);
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_id)
{
    un_decoder *reply = &client->as.reply;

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
    bool ours = event->first ? !*(char *)value : client->as.reply.text == value;

    return ours ? un_take_id(client, field, value, event) : UN_CAUSE_NONE;
}

/* The first digit of a number, or NULL. No count, time or code is written with an exponent. */
static const char *digits_of(const un_json_event *event)
{
    if (!is_scalar(event, UN_JSON_NUMBER)) {
        return NULL;
    }
    for (size_t i = 0; i < event->size; i++) {
        if (event->text[i] > '9') {
            return NULL;
        }
    }
    return event->text + (*event->text == '-');
}

UN_TAKER(un_take_number)
{
    const char *digits = digits_of(event);
    size_t number;

    (void)client, (void)field;
    if (digits) {
        if (!un_parse_size(digits, 10, &number) || number > INT32_MAX) {
            number = INT32_MAX;
        }
        *(int32_t *)value = digits == event->text ? (int32_t)number : -(int32_t)number;
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_large)
{
    const char *digits = digits_of(event);
    int64_t number = 0;

    (void)client, (void)field;
    if (digits) {
        for (const char *at = digits; un_is_digit(*at); at++) {
            number = number < INT64_MAX / 10 ? number * 10 + (*at - '0') : INT64_MAX;
        }
        *(int64_t *)value = digits == event->text ? number : -number;
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_spare_number)
{
    return *(int32_t *)value < 0 ? un_take_number(client, field, value, event) : UN_CAUSE_NONE;
}

UN_TAKER(un_take_time)
{
    un_decoder *reply = &client->as.reply;

    if (!is_scalar(event, UN_JSON_STRING)) {
        return un_take_large(client, field, value, event);
    }
    append(reply, reply->date, sizeof reply->date, event);
    if (event->last) {
        *(int64_t *)value = un_parse_iso_date(reply->date);
    }
    return UN_CAUSE_NONE;
}

/* A value's last event decides, so a word inside an object or an array does not. */
UN_TAKER(un_take_true)
{
    (void)client, (void)field;
    *(bool *)value = event->kind == UN_JSON_TRUE;
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_false)
{
    (void)client, (void)field;
    *(bool *)value = event->kind == UN_JSON_FALSE;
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
