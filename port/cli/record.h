/* Shows a struct from the library as a row of a list, as labelled lines, or as JSON. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <un/error.h>

/* Write the value to stdout, for a person or as JSON; or nothing, if it is missing. */
typedef void cli_format(const void *value, bool json);

cli_format cli_as_text;     /* char[] */
cli_format cli_as_number;   /* int32_t; missing if negative */
cli_format cli_as_count;    /* int32_t; missing if not positive */
cli_format cli_as_bool;     /* yes or no */
cli_format cli_as_time;     /* int64_t Unix seconds, in UTC; missing if not positive */
cli_format cli_as_iso_time; /* the same, in ISO 8601 for a person too */

cli_format cli_as_size;     /* int64_t bytes; missing if not positive */
cli_format cli_as_duration; /* int32_t seconds; missing if not positive */
cli_format cli_as_ports;    /* un_ports */

/* A table ends with a zeroed row. */
typedef struct {
    const char *key; /* in JSON; NULL leaves it out */
    cli_format *format;
    uint16_t offset;
    uint8_t width;       /* of its column; a longer value is never cut */
    const char *heading; /* of its column; NULL leaves it out of lists */
    const char *label;   /* NULL leaves it out of labelled lines */
} cli_field;

/* clang-format off */
#define CLI_FIELD(key, format, type, member, label) \
    { key, format, offsetof(type, member), 0, NULL, label }
#define CLI_COLUMN(key, format, type, member, label, heading, width) \
    { key, format, offsetof(type, member), width, heading, label }
/* clang-format on */

/* Labelled lines for the values that are there, or under --json an object. */
void cli_print_record(const cli_field *fields, const void *record);

/* Confirm an action, as in "Job cancelled: ID". */
void cli_print_done(const char *what, const char *id);

/* Only the members of that object. */
void cli_record_json(const cli_field *fields, const void *record);

typedef struct {
    const cli_field *fields; /* NULL if the item is an un_name */
    const void *item;
    const char *when_empty;
    size_t count;
} cli_list;

/* An un_each whose context is a cli_list: it prints the item, after the headings if it is first. */
bool cli_list_item(void *list);

/* Wait for the call that fills the list, and end it. A list that failed is not ended, so that its
 * JSON cannot pass for whole. */
int cli_await_list(un_err started, const cli_list *list);

#endif
