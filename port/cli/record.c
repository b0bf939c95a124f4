#include "cli/record.h"

#include <string.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/json_out.h"

#define YEAR_10000 253402300800

void cli_as_text(const void *value, bool json)
{
    if (!json) {
        cli_put_safe(CLI_STDOUT, value, strlen(value));
    } else if (*(const char *)value) {
        cli_json_string(value);
    }
}

void cli_as_number(const void *value, bool json)
{
    int32_t number = *(const int32_t *)value;

    if (number >= 0 && json) {
        cli_json_number(number);
    } else if (number >= 0) {
        cli_put_number(CLI_STDOUT, number);
    }
}

void cli_as_bool(const void *value, bool json)
{
    if (json) {
        cli_json_literal(*(const bool *)value ? "true" : "false");
    } else {
        cli_put(CLI_STDOUT, *(const bool *)value ? "yes" : "no");
    }
}

/* strftime would link an allocator, and snprintf would double the time of a long list. */
static void put_time(int64_t seconds, bool iso, bool json)
{
    char text[] = "0000-00-00T00:00:00Z";
    time_t moment = (time_t)seconds;
    struct tm utc;

    if (seconds <= 0 || seconds >= YEAR_10000 || !gmtime_r(&moment, &utc)) {
        return;
    }

    const int parts[] = { utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
                          utc.tm_hour,        utc.tm_min,     utc.tm_sec };

    for (size_t i = 0; i < CLI_COUNT(parts); i++) {
        char *digit = text + 3 + 3 * i;

        for (int rest = parts[i]; rest; rest /= 10) {
            *digit-- = (char)('0' + rest % 10);
        }
    }
    if (!iso) {
        text[10] = ' ';
        text[19] = '\0';
    }
    cli_as_text(text, json);
}

void cli_as_time(const void *value, bool json)
{
    put_time(*(const int64_t *)value, json, json);
}

void cli_as_iso_time(const void *value, bool json)
{
    put_time(*(const int64_t *)value, true, json);
}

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

static void pad(size_t start, size_t width)
{
    static const char spaces[] = "                                                                ";
    size_t used = cli_position() - start;

    cli_write(CLI_STDOUT, spaces, used < width ? width - used + 1 : 1);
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
            pad(start, width);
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

    if (cli_has(OPT_JSON)) {
        if (first) {
            cli_json_open('[');
        }
        cli_print_record(self->fields, self->item);
        return !cli_output_failure();
    }
    if (first) {
        print_row(self->fields, NULL);
    }
    return print_row(self->fields, self->item);
}

void cli_list_end(const cli_list *list)
{
    if (cli_has(OPT_JSON)) {
        if (list->count == 0) {
            cli_json_open('[');
        }
        cli_json_close(']');
    } else if (list->count == 0) {
        cli_print_line("%s", list->when_empty);
    }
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
