#include "codec/base64.h"

#include <un/text.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

size_t un_base64_encode(char *out, const void *data, size_t size)
{
    const uint8_t *in = data;
    size_t written = 0;

    for (size_t i = 0; i < size; i += 3) {
        bool two = i + 1 < size;
        bool three = i + 2 < size;
        uint32_t group =
            (uint32_t)in[i] << 16 | (two ? (uint32_t)in[i + 1] << 8 : 0) | (three ? in[i + 2] : 0U);

        out[written++] = alphabet[group >> 18];
        out[written++] = alphabet[group >> 12 & 63];
        out[written++] = (char)(two ? alphabet[group >> 6 & 63] : '=');
        out[written++] = (char)(three ? alphabet[group & 63] : '=');
    }
    return written;
}

static int digit_value(char digit)
{
    if (digit >= 'A' && digit <= 'Z') {
        return digit - 'A';
    }
    if (digit >= 'a' && digit <= 'z') {
        return digit - 'a' + 26;
    }
    if (digit >= '0' && digit <= '9') {
        return digit - '0' + 52;
    }
    if (digit == '+') {
        return 62;
    }
    return digit == '/' ? 63 : -1;
}

bool un_base64_decode(un_base64_decoder *decoder, char *data, size_t *size)
{
    size_t written = 0;

    for (size_t i = 0; i < *size; i++) {
        char digit = data[i];
        int value = digit_value(digit);

        if (value >= 0) {
            decoder->bits = (uint16_t)(decoder->bits << 6 | value);
            decoder->count += 6;
            if (decoder->count >= 8) {
                decoder->count -= 8;
                data[written++] = (char)(decoder->bits >> decoder->count);
            }
        } else if (digit == '=' && un_base64_complete(decoder)) {
            decoder->count = 0;
        } else if (digit != '\n' && digit != '\r' && digit != ' ' && digit != '\t') {
            return false;
        }
    }
    *size = written;
    return true;
}
