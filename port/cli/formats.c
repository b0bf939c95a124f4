/* How each kind of value is shown. */
#include <stdio.h>
#include <string.h>
#include <un/resource.h>

#include "cli/console.h"
#include "cli/json_out.h"
#include "cli/record.h"

#define YEAR_10000 253402300800

void cli_as_text(const void *value, bool json)
{
    if (!json) {
        cli_put_safe_text(CLI_STDOUT, value);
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

void cli_as_count(const void *value, bool json)
{
    if (*(const int32_t *)value) {
        cli_as_number(value, json);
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

static void set_two_digits(char *at, unsigned number)
{
    at[0] = (char)('0' + number / 10);
    at[1] = (char)('0' + number % 10);
}

/* strftime would link an allocator, and even gmtime_r is a twentieth of a long list's time. */
static void put_time(int64_t seconds, bool iso, bool json)
{
    char text[] = "0000-00-00T00:00:00Z";

    if (seconds <= 0 || seconds >= YEAR_10000) {
        return;
    }

    /* Years are counted from March of the year 0, so that a leap day comes last. */
    unsigned second = (unsigned)((uint64_t)seconds % 86400);
    unsigned quarter_days = ((unsigned)((uint64_t)seconds / 86400) + 719468) * 4 + 3;
    unsigned in_century = quarter_days % 146097 | 3;
    unsigned fifths = in_century % 1461 / 4 * 5 + 2;
    unsigned month = fifths / 153 + 2;
    unsigned year = quarter_days / 146097 * 100 + in_century / 1461 + month / 12;

    set_two_digits(text, year / 100);
    set_two_digits(text + 2, year % 100);
    set_two_digits(text + 5, month % 12 + 1);
    set_two_digits(text + 8, fifths % 153 / 5 + 1);
    set_two_digits(text + 11, second / 3600);
    set_two_digits(text + 14, second / 60 % 60);
    set_two_digits(text + 17, second % 60);
    text[10] = iso ? 'T' : ' ';
    if (json) {
        cli_json_string(text);
    } else {
        cli_write(CLI_STDOUT, text, sizeof text - (iso ? 1 : 2));
    }
}

void cli_as_time(const void *value, bool json)
{
    put_time(*(const int64_t *)value, json, json);
}

void cli_as_iso_time(const void *value, bool json)
{
    put_time(*(const int64_t *)value, true, json);
}

void cli_as_size(const void *value, bool json)
{
    int64_t size = *(const int64_t *)value;
    unsigned unit = 0;

    if (size <= 0) {
        return;
    }
    if (json) {
        cli_json_number(size);
        return;
    }
    while (unit < 4 && size >> (10 * (unit + 1))) {
        unit++;
    }
    if (unit) {
        int64_t tenths = ((size >> (10 * (unit - 1))) * 10 + 512) / 1024;
        const char fraction[] = { '.', (char)('0' + tenths % 10) };

        cli_put_number(CLI_STDOUT, tenths / 10);
        cli_write(CLI_STDOUT, fraction, sizeof fraction);
    } else {
        cli_put_number(CLI_STDOUT, size);
    }
    cli_write(CLI_STDOUT, &"BKMGT"[unit], 1);
}

void cli_as_duration(const void *value, bool json)
{
    int seconds = *(const int32_t *)value;
    char text[32];

    if (seconds <= 0) {
        return;
    }
    if (json) {
        cli_json_number(seconds);
        return;
    }
    if (seconds >= 3600) {
        snprintf(text, sizeof text, "%dh%dm", seconds / 3600, seconds / 60 % 60);
    } else if (seconds >= 60) {
        snprintf(text, sizeof text, "%dm%ds", seconds / 60, seconds % 60);
    } else {
        snprintf(text, sizeof text, "%ds", seconds);
    }
    cli_put(CLI_STDOUT, text);
}

void cli_as_ports(const void *value, bool json)
{
    const un_ports *ports = value;

    if (json) {
        cli_json_open('[');
    }
    for (size_t i = 0; i < ports->count && i < UN_PORTS_MAX; i++) {
        if (json) {
            cli_json_number(ports->items[i]);
        } else {
            cli_write(CLI_STDOUT, ",", i > 0);
            cli_put_number(CLI_STDOUT, ports->items[i]);
        }
    }
    if (json) {
        cli_json_close(']');
    } else if (ports->count > UN_PORTS_MAX) {
        cli_put(CLI_STDOUT, ",...");
    }
}
