#include "codec/ascii.h"

#include <un/config.h>

int un_hex_value(char c)
{
    unsigned letter = (unsigned)(c | ('a' - 'A')) - 'a';

    return un_is_digit(c) ? c - '0' : letter < 6 ? (int)letter + 10 : -1;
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

const char *un_nth_word(const char *words, unsigned index)
{
    for (; index && *words; index--) {
        while (*words++) {
        }
    }
    return words;
}

unsigned un_skip_word(const char **text, const char *words)
{
    unsigned index = 0;

    for (; *words; words = un_nth_word(words, 1), index++) {
        const char *rest = un_after(*text, words);

        if (rest) {
            while (*rest == ' ' || *rest == '\t') {
                rest++;
            }
            *text = rest;
            break;
        }
    }
    return index;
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
    for (; text && *text > ' ' && *text <= '~'; text++) {
        if (!text[1]) {
            return true;
        }
    }
    return false;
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
        if ((!UN_ROOMY || *value >= SIZE_MAX / 16) && *value > (SIZE_MAX - digit) / base) {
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
    char digits[3 * sizeof number + 1];
    char *start = digits + sizeof digits - 1;

    *start = '\0';
    do {
        *--start = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    un_put(writer, start);
}

void un_put_hex(un_writer *writer, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size * 2; i++) {
        un_put_char(writer, un_hex_digit(i % 2 ? bytes[i / 2] % 16U : bytes[i / 2] / 16U));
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
