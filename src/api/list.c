/* Replies that are lists: each item is read into the caller's one struct, and handed over. */
#include <string.h>

#include "api/call.h"
#include "api/decoder.h"

static const un_listing *listing_of(const un_client *client)
{
    return (const un_listing *)client->request.endpoint;
}

un_cause un_on_list_reply(void *context, un_json_event *event)
{
    un_client *client = context;
    const un_endpoint *endpoint = client->request.endpoint;
    un_decoder *reply = &client->as.reply;

    /* Nearly every event is from inside an item, and goes straight to its field. */
    if (reply->item_depth && event->depth > reply->item_depth) {
        event->depth -= reply->item_depth;
        return un_route(client, listing_of(client)->item, &reply->item_field, client->call.item,
                        event);
    }
    reply->item_depth = 0;
    reply->bare_list |= event->depth == 0 && event->kind == UN_JSON_ARRAY;
    return reply->bare_list ? endpoint->reply->take(client, endpoint->reply, NULL, event)
                            : un_on_reply(client, event);
}

UN_TAKER(un_take_list)
{
    un_call *call = &client->call;
    un_decoder *reply = &client->as.reply;
    const un_field *fields = listing_of(client)->item;
    bool plain = !fields->name[0];
    un_cause cause = UN_CAUSE_NONE;

    (void)field, (void)value;
    if (event->depth-- == 0) {
        bool fits = !event->first || event->kind == UN_JSON_ARRAY || event->kind == UN_JSON_NULL;

        return fits ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
    }
    reply->item_field = NULL;
    if (event->first) {
        if (event->kind == UN_JSON_OBJECT) {
            reply->item_depth = reply->json.depth;
        } else if (!plain || event->kind != UN_JSON_STRING) {
            return event->kind == UN_JSON_NULL ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
        }
        memset(call->item, 0, listing_of(client)->item_size);
    }
    if (event->kind == UN_JSON_STRING) {
        cause = fields->take(client, fields, (char *)call->item + fields->offset, event);
    }
    if (!cause && event->last) {
        client->request.delivered = true;
        cause = call->each(call->context) ? UN_CAUSE_NONE : UN_CAUSE_SINK;
    }
    return cause;
}

un_err un_begin_list(un_client *client, const un_listing *listing, const char *id, void *item,
                     un_each each, void *context)
{
    un_err started = un_begin(client, &listing->endpoint, id, NULL, NULL);

    if (started != UN_PENDING) {
        return started;
    }
    client->call.on_reply = un_on_list_reply;
    client->call.item = item;
    client->call.each = each;
    client->call.context = context;
    return item && each ? UN_PENDING : un_end_with(client, UN_CAUSE_FIELD);
}
