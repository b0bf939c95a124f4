#include "codec/unescape.h"

#include <string.h>

#include "codec/ascii.h"
#include "codec/unescape_blocks.h"

enum {
    REPLACEMENT = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00
};

static char *put_utf8(char *out, uint32_t code)
{
    unsigned tail = code >> 16 ? 3 : code >> 11 ? 2 : code >> 7 ? 1 : 0;

    for (unsigned i = tail; i; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3f));
    }
    *out = (char)(tail ? code | 0xff80U >> tail : code);
    return out + tail + 1;
}

static char *drop_lone_surrogate(un_unescaper *state, char *out)
{
    bool lone = state->high_surrogate;

    state->high_surrogate = 0;
    return lone ? put_utf8(out, REPLACEMENT) : out;
}

static char *put_code_unit(un_unescaper *state, char *out, uint32_t unit)
{
    state->taken = 0;
    if (unit >> 10 != LOW_SURROGATE >> 10) {
        out = drop_lone_surrogate(state, out);
    } else if (state->high_surrogate) {
        unit = 0x10000 + ((state->high_surrogate - HIGH_SURROGATE + 0U) << 10) +
               (unit - LOW_SURROGATE);
        state->high_surrogate = 0;
    } else {
        unit = REPLACEMENT;
    }
    if (unit >> 10 == HIGH_SURROGATE >> 10) {
        state->high_surrogate = (uint16_t)unit;
        return out;
    }
    return put_utf8(out, unit);
}

static bool in_escape(const un_unescaper *state)
{
    return state->taken || state->high_surrogate;
}

/* Take a byte after the backslash. Returns where the output ends, or NULL if the escape is bad. */
static char *continue_escape(un_unescaper *state, char *out, char c)
{
    static const char letters_then_meanings[] = "n\"\\t/rbf"
                                                "\n\"\\\t/\r\b\f";
    const size_t count = sizeof letters_then_meanings / 2;

    if (++state->taken > 2) {
        int digit = un_hex_value(c);

        if (digit < 0) {
            return NULL;
        }
        state->code = (uint16_t)(state->code << 4 | digit);
        if (state->taken < 6) {
            return out;
        }
    } else if (c == 'u') {
        return out;
    } else {
        const char *letter = memchr(letters_then_meanings, c, count);

        if (!letter) {
            return NULL;
        }
        state->code = (uint8_t)letter[count];
    }
    return put_code_unit(state, out, state->code);
}

char *un_unescape(un_unescaper *state, char *in, const char *end, un_string_piece *piece)
{
    char *out = in;

    if (in_escape(state)) {
        out = piece->spill;
        end = in + 1;
    }
    piece->text = out;
    piece->last = false;
#if UN_VECTORS
    if (out == in) {
        in = out = un_skip_plain(in, end);
    }
#endif
    while (in < end && !piece->last) {
#if UN_VECTORS
        if (end - in >= UN_BLOCKS_MIN && *in != '"' && !in_escape(state)) {
            in = un_unescape_blocks(in, end, &out);
        }
#endif
        char c = *in++;

        if (state->taken) {
            out = continue_escape(state, out, c);
        } else if (c == '\\') {
            state->taken = 1;
        } else {
            out = drop_lone_surrogate(state, out);
            if (c == '"') {
                piece->last = true;
            } else {
                *out++ = c;
            }
        }
        if (!out || (uint8_t)c < ' ') {
            return NULL;
        }
    }
    piece->size = (size_t)(out - piece->text);
    return in;
}
