#include "api/encoder.h"

#include <string.h>
#include <un/text.h>

#include "codec/base64.h"

/* Enough for a member's name, a part's `before`, and then some of its source. */
enum {
    ROOM_MIN = 80
};

typedef struct {
    const char *at;
    const char *end;
    bool last; /* the source has no more */
} slice;

static size_t room(const un_writer *out)
{
    return (size_t)(out->end - out->at);
}

/* Up to `size` bytes from `offset`: in place from memory, else read into `scratch`. */
static un_cause fetch(const un_source *source, size_t offset, char *scratch, size_t size,
                      slice *got)
{
    size_t count = 0;

    if (!source->read) {
        count = source->size - offset < size ? source->size - offset : size;
        got->at = source->data ? (const char *)source->data + offset : scratch;
    } else {
        ptrdiff_t step = 1;

        while (step > 0 && count < size) {
            step = source->read(source->context, offset + count, scratch + count, size - count);
            if (step < 0 || (size_t)step > size - count) {
                return UN_CAUSE_SOURCE;
            }
            count += (size_t)step;
        }
        got->at = scratch;
    }
    got->end = got->at + count;
    got->last = count < size;
    return UN_CAUSE_NONE;
}

/* Encode one slice of a source. Whole base64 groups are taken, and whole characters, so an offset
 * is all the state there is. The room is split 4 to 3, between output and scratch. */
static un_cause play_source(un_encoder *encoder, const un_part *part, un_writer *out, bool *ended)
{
    size_t groups = (room(out) - 1) / 7;
    slice in;
    un_cause cause = fetch(&part->source, encoder->offset, out->at + groups * 4, groups * 3, &in);

    if (cause) {
        return cause;
    }

    const char *start = in.at;
    size_t size = (size_t)(in.end - in.at);

    if (part->encoding == UN_PART_STRING) {
        out->at += un_json_escape(out->at, groups * 4, &in.at, in.end);
        if (size && in.at == start) {
            return UN_CAUSE_NOT_UTF8;
        }
    } else if (part->encoding == UN_PART_BASE64) {
        out->at += un_base64_encode_on(encoder->base64, out->at, in.at, size);
        in.at = in.end;
    } else {
        memcpy(out->at, in.at, size);
        out->at += size;
        in.at = in.end;
    }
    encoder->offset += (size_t)(in.at - start);
    *ended = in.last && in.at == in.end;
    return UN_CAUSE_NONE;
}

static void begin_part(un_encoder *encoder, const un_part *part, bool json, un_writer *out)
{
    if (json && encoder->part == 0) {
        un_put(out, encoder->object_begun ? ",\"" : "{\"");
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

void un_encoder_rewind(un_encoder *encoder, const un_endpoint *endpoint)
{
    memset(encoder, 0, sizeof *encoder);
    encoder->member = endpoint->request;
    encoder->done = !endpoint->request;
}

un_cause un_encode(un_encoder *encoder, const un_endpoint *endpoint, const void *arguments,
                   un_writer *out)
{
    bool json = !(endpoint->flags & UN_TEXT_BODY);

    while (!encoder->done && room(out) >= ROOM_MIN) {
        const un_member *member = encoder->member;
        un_part part = { 0 };

        if (!member->name) {
            un_put(out, !json ? "" : encoder->object_begun ? "}" : "{}");
            encoder->done = true;
            break;
        }
        if (!member->give(member, (const char *)arguments + member->offset, encoder->part, &part)) {
            return UN_CAUSE_FIELD;
        }
        if (part.encoding == UN_PART_END) {
            encoder->member++;
            encoder->part = 0;
            continue;
        }
        if (!encoder->part_begun) {
            begin_part(encoder, &part, json, out);
        }
        if (part.encoding >= UN_PART_RAW) {
            bool ended = false;
            un_cause cause = play_source(encoder, &part, out, &ended);

            /* What room is left would only make for ever smaller reads. */
            if (cause || !ended) {
                return cause;
            }
        }
        if (part.encoding >= UN_PART_STRING) {
            un_put_char(out, '"');
        }
        encoder->part++;
        encoder->part_begun = false;
    }
    return UN_CAUSE_NONE;
}
