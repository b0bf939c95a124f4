#include <string.h>
#include <un/service.h>

#include "api/resource.h"

bool un_vault_can_hold(const un_variable *variables, size_t count)
{
    size_t size = 0;

    for (size_t i = 0; variables && i < count; i++) {
        const un_variable *variable = &variables[i];

        if (!un_is_word(variable->name) || strpbrk(variable->name, "=#") || !variable->value ||
            strpbrk(variable->value, "\r\n")) {
            return false;
        }
        size += strlen(variable->name) + strlen(variable->value) + 2;
    }
    return size && size <= UN_VAULT_SIZE_MAX;
}

static UN_GIVER(give_lines)
{
    const un_kept *kept = value;
    const un_variable *variables = kept->pointer;
    size_t index = part->index;

    (void)member;
    if (index == 0 && !un_vault_can_hold(variables, kept->count)) {
        return false;
    }
    if (!un_part_is_among(part, 2 * kept->count, "\n")) {
        return true;
    }

    const un_variable *variable = &variables[index / 2];

    part->encoding = UN_PART_RAW;
    part->before = index % 2 ? "=" : index ? "\n" : NULL;
    part->source = un_text_source(index % 2 ? variable->value : variable->name);
    return true;
}

un_err un_vault_status(un_client *client, const char *id, un_vault *vault)
{
    static const un_field fields[] = {
        UN_FIELD("has_vault", un_take_true, un_vault, exists),
        UN_FIELD("count", un_take_number, un_vault, count),
        UN_FIELD("env_count", un_take_number, un_vault, count),
        UN_FIELD("updated_at", un_take_time, un_vault, updated_at),
        { 0 },
    };
    static const un_endpoint status = { "/services/*/env", UN_GIVES(fields, un_vault) };

    return un_begin(client, &status, id, NULL, vault);
}

static void put_content_type(un_client *client, un_writer *head)
{
    (void)client;
    un_put(head, "Content-Type: text/plain\r\n");
}

un_err un_vault_replace(un_client *client, const char *id, const un_variable *variables,
                        size_t count)
{
    static const un_member members[] = { { "env", give_lines, 0, 0 }, { 0 } };
    static const un_hooks hooks = { .put_headers = put_content_type };
    static const un_endpoint put = { "/services/*/env", members, .method = UN_PUT,
                                     .flags = UN_TEXT_BODY, .hooks = &hooks };

    return un_begin_kept(client, &put, id, (un_kept){ .pointer = variables, .count = count }, NULL);
}

un_err un_vault_export(un_client *client, const char *id, un_sink sink)
{
    static const un_field fields[] = {
        UN_ROW("env", un_take_changing_stream, UN_STREAM_OUT),
        UN_ROW("content", un_take_changing_stream, UN_STREAM_OUT),
        { 0 },
    };
    static const un_endpoint export = { UN_POSTS("/services/*/env/export", NULL),
                                        .flags = UN_REPEATABLE, .reply = fields };

    return un_begin_text(client, &export, id, (un_kept){ 0 }, sink);
}

UN_ACTION(un_vault_delete, UN_DELETES("/services/*/env"), UN_GUARDED)
