#include "codec/ascii.h"

int un_hex_value(char c)
{
    if (un_is_digit(c)) {
        return c - '0';
    }
    c = un_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

const char *un_after(const char *text, const char *prefix)
{
    while (*prefix) {
        if (un_lower(*text++) != *prefix++) {
            return NULL;
        }
    }
    return text;
}

bool un_is_text(const char *text, const char *bytes, size_t size)
{
    for (; size && *text && *text == *bytes; size--) {
        text++;
        bytes++;
    }
    return !size && !*text;
}

bool un_mentions(const char *text, const char *word)
{
    for (; *text; text++) {
        if (un_after(text, word)) {
            return true;
        }
    }
    return false;
}

bool un_is_word(const char *text)
{
    if (!text || !*text) {
        return false;
    }
    while (*text > ' ' && *text <= '~') {
        text++;
    }
    return !*text;
}

const char *un_parse_size(const char *text, unsigned base, size_t *value)
{
    const char *at = text;

    *value = 0;
    for (;; at++) {
        unsigned digit = (unsigned)un_hex_value(*at);

        if (digit >= base) {
            return at == text ? NULL : at;
        }
        if (*value >= SIZE_MAX / 16 && *value > (SIZE_MAX - digit) / base) {
            return NULL;
        }
        *value = *value * base + digit;
    }
}

void un_put_char(un_writer *writer, char c)
{
    if (writer->at < writer->end) {
        *writer->at++ = c;
    } else {
        writer->overflowed = true;
    }
}

void un_put(un_writer *writer, const char *text)
{
    while (text && *text) {
        un_put_char(writer, *text++);
    }
}

void un_put_number(un_writer *writer, size_t number)
{
    size_t unit = 1;

    while (number / unit >= 10) {
        unit *= 10;
    }
    for (; unit; unit /= 10) {
        un_put_char(writer, (char)('0' + number / unit % 10));
    }
}

void un_put_hex(un_writer *writer, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size * 2; i++) {
        unsigned digit = i % 2 ? bytes[i / 2] & 15U : bytes[i / 2] >> 4U;

        un_put_char(writer, (char)(digit < 10 ? '0' + digit : 'a' - 10 + digit));
    }
}

void un_put_percent_encoded(un_writer *writer, const char *text)
{
    for (; *text; text++) {
        char lower = un_lower(*text);

        if (un_is_digit(lower) || (lower >= 'a' && lower <= 'z') || lower == '-' || lower == '_') {
            un_put_char(writer, *text);
        } else {
            un_put_char(writer, '%');
            un_put_hex(writer, (const uint8_t *)text, 1);
        }
    }
}

void un_copy_text(char *place, size_t capacity, const char *text)
{
    for (; *text && capacity > 1; capacity--) {
        *place++ = *text++;
    }
    *place = '\0';
}
