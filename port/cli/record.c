#include "cli/record.h"

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/json_out.h"

/* False if the value is missing. */
static bool put_value(const cli_field *field, const void *record, bool json)
{
    size_t start = cli_position();

    field->format((const char *)record + field->offset, json);
    return cli_position() != start;
}

static bool has_value(const cli_field *field, const void *record)
{
    cli_set_dry_run(true);

    bool present = put_value(field, record, false);

    cli_set_dry_run(false);
    return present;
}

void cli_record_json(const cli_field *fields, const void *record)
{
    for (const cli_field *field = fields; field->format; field++) {
        if (field->key) {
            cli_json_key(field->key);
            if (!put_value(field, record, true)) {
                cli_json_literal("null");
            }
        }
    }
}

void cli_print_record(const cli_field *fields, const void *record)
{
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_record_json(fields, record);
        cli_json_close('}');
        return;
    }
    for (const cli_field *field = fields; field->format; field++) {
        if (field->label && has_value(field, record)) {
            cli_put(CLI_STDOUT, field->label);
            cli_put(CLI_STDOUT, ": ");
            put_value(field, record, false);
            cli_put(CLI_STDOUT, "\n");
        }
    }
}

/* The headings, for a NULL item. */
static bool print_row(const cli_field *fields, const void *item)
{
    size_t start = 0;
    size_t width = 0;

    for (const cli_field *field = fields; field->format; field++) {
        if (!field->heading) {
            continue;
        }
        if (width) {
            cli_pad(start, width);
        }
        start = cli_position();
        width = field->width;
        if (!item || !put_value(field, item, false)) {
            cli_put(CLI_STDOUT, item ? "-" : field->heading);
        }
    }
    return cli_write(CLI_STDOUT, "\n", 1);
}

bool cli_list_item(void *list)
{
    cli_list *self = list;
    bool first = self->count++ == 0;

    if (first && cli_has(OPT_JSON)) {
        cli_json_open('[');
    }
    if (!self->fields) {
        cli_as_text(self->item, cli_has(OPT_JSON));
        return cli_write(CLI_STDOUT, "\n", !cli_has(OPT_JSON));
    }
    if (cli_has(OPT_JSON)) {
        cli_print_record(self->fields, self->item);
        return !cli_output_failure();
    }
    if (first) {
        print_row(self->fields, NULL);
    }
    return print_row(self->fields, self->item);
}

int cli_await_list(un_err started, const cli_list *list)
{
    cli_call(started);
    if (cli_has(OPT_JSON)) {
        if (list->count == 0) {
            cli_json_open('[');
        }
        cli_json_close(']');
    } else if (list->count == 0) {
        cli_print_line("%s", list->when_empty);
    }
    return CLI_OK;
}

void cli_print_done(const char *what, const char *id)
{
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("id", id);
        cli_json_text_member("result", what);
        cli_json_close('}');
    } else {
        cli_print_line("%s: %s", what, id);
    }
}
