#include "api/logs.h"

#include <string.h>

un_cause un_log_text(un_client *client, const char *text, size_t size)
{
    un_log_lines *lines = client->call.item;

    lines->has_text = true;
    client->request.delivered = true;
    return !size || !lines->text.write || lines->text.write(lines->text.context, text, size)
               ? UN_CAUSE_NONE
               : UN_CAUSE_SINK;
}

un_cause un_log_done(un_client *client)
{
    un_log_lines *lines = client->call.item;
    bool taken = !lines->has_text || !lines->done || lines->done(lines->text.context);

    lines->source[0] = '\0';
    lines->has_text = lines->cut = false;
    return taken ? UN_CAUSE_NONE : UN_CAUSE_SINK;
}

static UN_TAKER(take_line)
{
    (void)field, (void)value;
    return event->depth == 0 && event->kind == UN_JSON_STRING
               ? un_log_text(client, event->text, event->size)
               : UN_CAUSE_NONE;
}

const un_field un_log_line_fields[] = {
    UN_ROW("line", take_line, 0),
    UN_FIELD("source", un_take_text, un_log_lines, source),
    { 0 },
};

/* Strings from one source, and objects from several. */
static UN_TAKER(take_lines)
{
    if (event->depth-- == 0) {
        return UN_CAUSE_NONE;
    }
    if (event->depth) {
        return un_route(client, un_log_line_fields, &client->as.reply.item_field, client->call.item,
                        event);
    }

    un_cause cause = take_line(client, field, value, event);

    return cause || !event->last ? cause : un_log_done(client);
}

/* Gives the separator for the next. */
static char put_name(un_writer *head, char separator, const char *name)
{
    un_put_char(head, separator);
    un_put(head, name);
    un_put_char(head, '=');
    return '&';
}

static char put_text(un_writer *head, char separator, const char *name, const char *text)
{
    if (text && *text) {
        separator = put_name(head, separator, name);
        un_put_percent_encoded(head, text);
    }
    return separator;
}

void un_put_log_query(un_writer *head, const un_log_query *query, uint32_t lines, uint32_t since_s)
{
    char separator = '?';

    if (lines) {
        separator = put_name(head, separator, "lines");
        un_put_number(head, lines);
    }
    if (since_s) {
        separator = put_name(head, separator, "since");
        un_put_number(head, since_s);
        un_put_char(head, 's');
    }
    separator = put_text(head, separator, "since", since_s ? NULL : query->since);
    separator = put_text(head, separator, "grep", query->grep);
    (void)put_text(head, separator, "level", query->level);
}

un_err un_begin_logs(un_client *client, const un_endpoint *endpoint, const un_log_query *query,
                     un_log_lines *lines)
{
    const char *source = query->source ? query->source : "all";
    bool in_pool = strncmp(source, "pool/", 5) == 0;
    un_err started = un_begin(client, endpoint, in_pool ? source + 5 : source, query, NULL);

    if (started != UN_PENDING) {
        return started;
    }
    if (strlen(source) >= UN_ID_SIZE) {
        return un_end_with(client, UN_CAUSE_ID);
    }
    /* A pool's source is the one id that has a slash. */
    un_copy_text(client->call.id, UN_ID_SIZE, source);
    *lines = (un_log_lines){ .text = lines->text, .done = lines->done };
    client->call.on_reply = un_on_list_reply;
    client->call.item = lines;
    return query->lines > UN_LOG_LINES_MAX ? un_end_with(client, UN_CAUSE_FIELD) : UN_PENDING;
}

static void put_query(un_client *client, un_writer *head)
{
    const un_log_query *query = client->call.arguments;

    un_put_log_query(head, query, query->lines, 0);
}

un_err un_logs_fetch(un_client *client, const un_log_query *query, un_log_lines *lines)
{
    static const un_field fields[] = { UN_ROW("lines", take_lines, 0), { 0 } };
    static const un_hooks hooks = { .put_query = put_query };
    static const un_endpoint fetch = { "/logs/*", .flags = UN_ON_PORTAL, .reply = fields,
                                       .hooks = &hooks };

    return un_begin_logs(client, &fetch, query, lines);
}
