#include <un/text.h>

#include "codec/ascii.h"
#include "codec/vector.h"

static void put_escape(un_writer *writer, uint8_t byte)
{
    un_put_char(writer, '\\');
    if (byte >= ' ') {
        un_put_char(writer, (char)byte);
    } else if (byte == '\n' || byte == '\t' || byte == '\r') {
        un_put_char(writer, "tn..r"[byte - '\t']);
    } else {
        un_put(writer, "u00");
        un_put_hex(writer, &byte, 1);
    }
}

size_t un_json_escape(char *out, size_t room, const char **text, const char *end)
{
    const char *in = *text;
    size_t written = 0;

    while (in < end && room - written >= UN_JSON_ESCAPE_MAX) {
        uint8_t byte = (uint8_t)*in;

#if UN_VECTORS
        if (byte < 0x80 && end - in >= UN_VECTOR_SIZE &&
            room - written >= UN_VECTOR_SIZE + UN_JSON_ESCAPE_MAX) {
            un_i8x16 bytes = un_vector_load(in);
            unsigned stops = un_vector_signs(un_vector_json_special(bytes) | bytes);
            size_t plain = (size_t)__builtin_ctz(stops | 1U << UN_VECTOR_SIZE);

            un_vector_store(out + written, bytes);
            in += plain;
            written += plain;
            if (!stops) {
                continue;
            }
            byte = (uint8_t)*in;
        }
#endif
        if (byte < ' ' || byte == '"' || byte == '\\') {
            un_writer writer = { out + written, out + room, false };

            put_escape(&writer, byte);
            written = (size_t)(writer.at - out);
            in++;
            continue;
        }

        int length = byte < 0x80 ? 1 : un_utf8_length(in, (size_t)(end - in));

        if (length <= 0) {
            break;
        }
        while (length--) {
            out[written++] = *in++;
        }
    }
    *text = in;
    return written;
}
