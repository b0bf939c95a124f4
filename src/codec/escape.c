#include <un/text.h>

#include "codec/ascii.h"
#include "codec/utf8.h"

static char *put_escape(char *out, uint8_t byte)
{
    *out++ = '\\';
    if (byte >= ' ') {
        *out++ = (char)byte;
    } else if (byte == '\n') {
        *out++ = 'n';
    } else if (byte == '\t') {
        *out++ = 't';
    } else if (byte == '\r') {
        *out++ = 'r';
    } else {
        *out++ = 'u';
        *out++ = '0';
        *out++ = '0';
        *out++ = (char)('0' + byte / 16);
        *out++ = un_hex_digit(byte % 16);
    }
    return out;
}

size_t un_json_escape(char *out, size_t room, const char **text, const char *end)
{
    const char *in = *text;
    const char *out_end = out + room;
    char *at = out;

    while (in < end && out_end - at >= UN_JSON_ESCAPE_MAX) {
#if UN_VECTORS
        if (end - in > UN_VECTOR_SIZE && out_end - at >= UN_VECTOR_SIZE + UN_JSON_ESCAPE_MAX) {
            un_i8x16 bytes = un_vector_load(in);
            size_t plain = un_utf8_in_vector(in, un_vector_signs(un_vector_json_special(bytes)));

            un_vector_store(at, bytes);
            in += plain;
            at += plain;
            if (plain > UN_VECTOR_SIZE - 4) {
                continue;
            }
        }
#endif
        uint8_t byte = (uint8_t)*in;

        if (byte < ' ' || byte == '"' || byte == '\\') {
            at = put_escape(at, byte);
            in++;
            continue;
        }

        int length = un_utf8_length(in, (size_t)(end - in));

        if (length <= 0) {
            break;
        }
        do {
            *at++ = *in++;
        } while (--length);
    }
    *text = in;
    return (size_t)(at - out);
}
