/* The kinds of member and field that only resources have. */
#include <string.h>

#include "api/resource.h"

const un_member un_no_members[] = { { 0 } };
const un_member un_kept_vcpu[] = {
    UN_NUMBER("vcpu", un_give_required_number, un_kept, number, UN_VCPU_MAX), { 0 }
};
const un_field un_name_fields[] = { UN_FIELD("", un_take_id, un_name, text), { 0 } };

UN_GIVER(un_give_bool)
{
    (void)member;
    part->before = *(const bool *)value ? "true" : "false";
    return true;
}

UN_GIVER(un_give_required_number)
{
    return *(const uint32_t *)value && un_give_number(part, value, member);
}

UN_GIVER(un_give_limit)
{
    uint32_t limit = un_or_default(*(const uint32_t *)value, member->extra);

    return un_part_number(part, limit == UN_UNLIMITED ? 0 : limit);
}

UN_GIVER(un_give_kind)
{
    un_kind kind = *(const un_kind *)value;

    (void)member;
    return kind && un_part_choice(part, kind, "session\0service\0snapshot\0");
}

UN_GIVER(un_give_ports)
{
    const un_ports *ports = value;

    (void)member;
    if (!un_part_is_among(part, ports->count, "]")) {
        return true;
    }
    part->before = part->index ? "," : "[";
    return part->index < UN_PORTS_MAX && ports->items[part->index] &&
           un_part_number(part, ports->items[part->index]);
}

UN_GIVER(un_give_texts)
{
    const char *const *texts = *(const char *const *const *)value;

    if (!un_part_is_among(part, un_array_count(member, value), "]")) {
        return true;
    }
    part->before = part->index ? "," : "[";
    return texts && un_part_string(part, texts[part->index]);
}

UN_TAKER(un_take_changing_stream)
{
    client->request.delivered |= event->kind == UN_JSON_STRING && event->size;
    return un_take_stream(client, field, value, event);
}

UN_TAKER(un_take_ports)
{
    un_ports *ports = value;
    int32_t port = 0;

    if (event->depth-- == 0) {
        ports->count = event->first ? 0 : ports->count;
        return UN_CAUSE_NONE;
    }
    (void)un_take_number(client, field, &port, event);
    if (port > 0 && port <= UINT16_MAX && ports->count < UINT16_MAX) {
        if (ports->count < UN_PORTS_MAX) {
            ports->items[ports->count] = (uint16_t)port;
        }
        ports->count++;
    }
    return UN_CAUSE_NONE;
}

UN_TAKER(un_take_joined)
{
    static const char cut[] = "...";
    char *text = value;

    (void)client;
    if (event->kind == UN_JSON_ARRAY && event->depth == 0) {
        text[0] = '\0';
    }
    if (event->kind != UN_JSON_STRING || event->depth != 1) {
        return UN_CAUSE_NONE;
    }

    un_writer writer = { text + strlen(text), text + field->size - 1, false };

    un_put(&writer, event->first && text[0] ? "," : NULL);
    for (size_t i = 0; i < event->size; i++) {
        un_put_char(&writer, (char)(event->text[i] ? event->text[i] : '?'));
    }
    *writer.at = '\0';
    if (writer.overflowed) {
        memcpy(text + field->size - sizeof cut, cut, sizeof cut);
    }
    return UN_CAUSE_NONE;
}
