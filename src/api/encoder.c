#include "api/encoder.h"

#include <string.h>
#include <un/text.h>

#include "codec/base64.h"

/* Enough for a member's name, a part's `before`, and then some of its source. */
enum {
    ROOM_MIN = 80
};

static size_t room(const un_writer *out)
{
    return (size_t)(out->end - out->at);
}

/* Up to *size bytes from `offset`: in place from memory, else read into `scratch`. Sets *size to
 * the count, and gives where they are, or NULL. */
static const char *fetch(const un_source *source, size_t offset, char *scratch, size_t *size)
{
    size_t count = 0;

    if (!source->read) {
        *size = source->size - offset < *size ? source->size - offset : *size;
        return source->data ? (const char *)source->data + offset : scratch;
    }
    while (count < *size) {
        size_t step =
            (size_t)source->read(source->context, offset + count, scratch + count, *size - count);

        if (step > *size - count) {
            return NULL;
        }
        count += step;
        if (step == 0) {
            *size = count;
        }
    }
    return scratch;
}

/* Encode one slice of a source. Whole base64 groups are taken, and whole characters, so an offset
 * is all the state there is. The room is split 4 to 3, between output and scratch. */
static un_cause play_source(un_client *client, const un_part *part, un_writer *out, bool *ended)
{
    un_encoder *encoder = &client->encoder;
    size_t groups = (room(out) - 1) / 7;
    size_t size = groups * 3;
    const char *start = fetch(&part->source, encoder->offset, out->at + groups * 4, &size);

    if (!start) {
        return UN_CAUSE_SOURCE;
    }
    *ended = size < groups * 3;
    if (part->encoding == UN_PART_STRING) {
        const char *at = start;

        out->at += un_json_escape(out->at, groups * 4, &at, start + size);
        if (at != start + size) {
            *ended = false;
            size = (size_t)(at - start);
            if (size == 0) {
                return UN_CAUSE_NOT_UTF8;
            }
        }
    } else if (part->encoding == UN_PART_BASE64) {
        out->at += un_base64_encode_on(client->platform->base64, out->at, start, size);
    } else {
        memcpy(out->at, start, size);
        out->at += size;
    }
    encoder->offset += size;
    return UN_CAUSE_NONE;
}

static void begin_part(un_encoder *encoder, const un_part *part, bool json, un_writer *out)
{
    if (json && encoder->part == 0) {
        un_put_char(out, encoder->object_begun ? ',' : '{');
        un_put_char(out, '"');
        un_put(out, encoder->member->name);
        un_put(out, "\":");
        encoder->object_begun = true;
    }
    un_put(out, part->before);
    if (part->encoding == UN_PART_NUMBER) {
        un_put_number(out, part->source.size);
    } else if (part->encoding >= UN_PART_STRING) {
        un_put_char(out, '"');
    }
    encoder->part_begun = true;
    encoder->offset = 0;
}

void un_encoder_rewind(un_client *client)
{
    client->encoder.member = client->request.endpoint->request;
    client->encoder.part = 0;
    client->encoder.part_begun = client->encoder.object_begun = false;
}

un_cause un_encode(un_client *client, un_writer *out)
{
    un_encoder *encoder = &client->encoder;
    bool json = !(client->request.endpoint->flags & UN_TEXT_BODY);

    while (encoder->member && room(out) >= ROOM_MIN) {
        const un_member *member = encoder->member;
        un_part part = { .index = encoder->part };

        if (!member->name) {
            if (json) {
                un_put(out, &"{}"[encoder->object_begun]);
            }
            encoder->member = NULL;
            break;
        }
        if (!member->give(&part, (const char *)client->call.arguments + member->offset, member)) {
            return UN_CAUSE_FIELD;
        }
        if (!encoder->part_begun && (part.encoding || part.before)) {
            begin_part(encoder, &part, json, out);
        }
        if (part.encoding >= UN_PART_RAW) {
            bool ended = false;
            un_cause cause = play_source(client, &part, out, &ended);

            /* What room is left would only make for ever smaller reads. */
            if (cause || !ended) {
                return cause;
            }
        }
        if (part.encoding >= UN_PART_STRING) {
            un_put_char(out, '"');
        }
        encoder->part++;
        if (!part.more) {
            encoder->part = 0;
            encoder->member++;
        }
        encoder->part_begun = false;
    }
    return UN_CAUSE_NONE;
}
