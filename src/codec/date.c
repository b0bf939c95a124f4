#include "codec/date.h"

#include <string.h>

#include "codec/ascii.h"

enum {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    PARTS
};

/* In `pattern`, a digit adds to the part of that index, and '.' stands for any byte. */
static bool match(const char *text, const char *pattern, uint32_t parts[PARTS])
{
    for (uint32_t number = 0; *pattern; pattern++, text++) {
        if (*pattern == '.' && *text) {
            number = 0;
        } else if (un_is_digit(*text)) {
            number = number * 10 + (uint32_t)(*text - '0');
            parts[*pattern - '0'] = number;
        } else {
            return false;
        }
    }
    return true;
}

static uint32_t unix_time(const uint32_t parts[PARTS])
{
    if (parts[YEAR] - 1970 > 135 || parts[MONTH] - 1 > 11) {
        return 0;
    }

    /* Years are counted from March, so that a leap day comes last. */
    uint32_t months = parts[YEAR] * 12 + parts[MONTH] - 3;
    uint32_t year = months / 12;
    uint32_t days =
        year * 1461 / 4 - (year >= 2100) + (months % 12 * 153 + 2) / 5 + parts[DAY] - 719484;

    return ((days * 24 + parts[HOUR]) * 60 + parts[MINUTE]) * 60 + parts[SECOND];
}

uint32_t un_parse_http_date(const char *text)
{
    uint32_t parts[PARTS];

    if (!match(text, ".....22.....0000.33.44.55", parts)) {
        return 0;
    }
    text += 8;
    parts[MONTH] =
        1 + un_skip_word(&text, "jan\0feb\0mar\0apr\0may\0jun\0jul\0aug\0sep\0oct\0nov\0dec\0");
    return unix_time(parts);
}

uint32_t un_parse_iso_date(const char *text)
{
    static const char pattern[] = "0000.11.22.33.44.55";
    uint32_t parts[PARTS] = { 0 };
    uint32_t zone[PARTS] = { 0 };
    uint32_t time = match(text, pattern, parts) ? unix_time(parts) : 0;

    if (!time) {
        return 0;
    }
    text += sizeof pattern - 1;
    while (*text == '.' || un_is_digit(*text)) {
        text++;
    }
    if ((*text != '+' && *text != '-') || !match(text, ".33", zone)) {
        return time;
    }
    (void)match(text + 3, text[3] == ':' ? ".44" : "44", zone);

    uint32_t offset = (zone[HOUR] * 60 + zone[MINUTE]) * 60;

    return *text == '+' ? time - offset : time + offset;
}
