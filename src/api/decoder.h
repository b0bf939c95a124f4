/* Sends each member of a reply to its field. */
#ifndef UN_API_DECODER_H
#define UN_API_DECODER_H

#include "api/endpoint.h"

/* Take the next piece of a reply, whose body is overwritten; then say that there is no more. */
un_cause un_decode(un_client *client, char *data, const un_http_piece *piece);
un_cause un_decode_end(un_client *client);

/* Handlers for a call's successful replies: an object; or also a list, which may arrive bare. */
un_cause un_on_reply(void *context, un_json_event *event);
un_cause un_on_list_reply(void *context, un_json_event *event);

/* Route an event from inside an object, depth 1 or more, to a row of `fields`. *current remembers
 * the row between events. */
un_cause un_route(un_client *client, const un_field *fields, const un_field **current, void *record,
                  un_json_event *event);

/* Give a stream's sink the bytes that no earlier reply of this call gave it. */
un_cause un_deliver(un_client *client, unsigned stream, const char *data, size_t size);

/* The kinds of field, by the type of their place. A null leaves the place as it was, and so does
 * a value of another type, unless it would mean losing data. */
#define UN_TAKER(name) \
    un_cause name(un_client *client, const un_field *field, void *value, un_json_event *event)

UN_TAKER(un_take_text);         /* char[]; cut to fit, at a whole character; a number will do */
UN_TAKER(un_take_id);           /* char[]; too long is an error */
UN_TAKER(un_take_spare_id);     /* the same, only while it is empty: for a lesser synonym */
UN_TAKER(un_take_number);       /* int32_t; clamped, the fraction dropped */
UN_TAKER(un_take_large);        /* the same for int64_t */
UN_TAKER(un_take_spare_number); /* int32_t, only while it is negative: for a lesser synonym */
UN_TAKER(un_take_time);         /* int64_t Unix seconds, from a number or ISO 8601 */
UN_TAKER(un_take_true);         /* bool: the value is true */
UN_TAKER(un_take_false);        /* bool: the value is false */
UN_TAKER(un_take_stream);       /* UN_ROW, with the index of one of the call's sinks */
UN_TAKER(un_take_list);         /* UN_ROW; items are as the endpoint describes them */

#endif
