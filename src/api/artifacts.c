/* Files in a reply: decoded as they arrive, each delivered once however often it is polled. */
#include <un/job.h>

#include "api/decoder.h"
#include "codec/base64.h"

static UN_TAKER(take_content)
{
    un_artifacts *artifacts = value;
    un_decoder *reply = &client->as.reply;

    if (event->kind == UN_JSON_STRING) {
        /* Under two names, it is the same content twice. */
        if (event->first) {
            reply->seen[UN_STREAM_ARTIFACT] = 0;
            reply->base64.count = 0;
            reply->base64.unit = UN_ROOMY ? client->platform->base64 : NULL;
        }
        if (!un_base64_decode(&reply->base64, event->text, &event->size) ||
            (event->last && !un_base64_complete(&reply->base64))) {
            return UN_CAUSE_REPLY_FIELD;
        }
        artifacts->has_content = true;
    }
    return un_take_stream(client, field, value, event);
}

static un_cause finish(un_client *client, un_artifacts *artifacts)
{
    un_call *call = &client->call;

    artifacts->size = call->given[UN_STREAM_ARTIFACT];
    if (!artifacts->has_content || artifacts->stated_size > (int64_t)artifacts->size) {
        return UN_CAUSE_REPLY_FIELD;
    }
    call->given[UN_STREAM_ARTIFACT] = 0;
    call->artifacts_given++;
    return !artifacts->done || artifacts->done(artifacts->content.context) ? UN_CAUSE_NONE
                                                                           : UN_CAUSE_SINK;
}

static un_cause take_artifact(un_client *client, un_artifacts *artifacts, un_json_event *event)
{
    static const un_field fields[] = {
        UN_FIELD("filename", un_take_text, un_artifacts, name),
        UN_FIELD("size", un_take_large, un_artifacts, stated_size),
        UN_ROW("content_base64", take_content, UN_STREAM_ARTIFACT),
        UN_ROW("data", take_content, UN_STREAM_ARTIFACT),
        { 0 },
    };
    un_decoder *reply = &client->as.reply;
    bool fresh = reply->artifacts_seen == client->call.artifacts_given;

    if (event->depth) {
        return fresh ? un_route(client, fields, &reply->item_field, artifacts, event)
                     : UN_CAUSE_NONE;
    }
    reply->item_field = NULL;
    if (event->kind == UN_JSON_OBJECT) {
        client->call.sinks[UN_STREAM_ARTIFACT] = artifacts->content;
        artifacts->name[0] = '\0';
        artifacts->stated_size = 0;
        artifacts->has_content = false;
        return UN_CAUSE_NONE;
    }
    if (event->kind == UN_JSON_END) {
        reply->artifacts_seen++;
        return fresh ? finish(client, artifacts) : UN_CAUSE_NONE;
    }
    return event->kind == UN_JSON_NULL ? UN_CAUSE_NONE : UN_CAUSE_REPLY_FIELD;
}

static UN_TAKER(take_one_or_many)
{
    un_decoder *reply = &client->as.reply;

    (void)field, (void)value;
    if (event->depth == 0 && event->first) {
        reply->bare_artifact = event->kind != UN_JSON_ARRAY;
    }
    if (!reply->bare_artifact && event->depth-- == 0) {
        return UN_CAUSE_NONE;
    }
    return take_artifact(client, client->call.item, event);
}

un_artifacts *un_artifacts_init(un_artifacts *artifacts, un_sink content, un_each done)
{
    static const un_field fields[] = {
        UN_ROW("artifacts", take_one_or_many, 0),
        UN_ROW("artifact", take_one_or_many, 0),
        UN_ROW("wasm_artifact", take_one_or_many, 0),
        { 0 },
    };

    *artifacts = (un_artifacts){ .fields = fields, .content = content, .done = done };
    return artifacts;
}
