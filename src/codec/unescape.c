#include "codec/unescape.h"

#include <string.h>

#include "codec/ascii.h"
#include "codec/unescape_blocks.h"

enum {
    REPLACEMENT = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE = 0xfc00
};

typedef struct {
    char *in;
    char *out;
} cursor;

static void put_utf8(cursor *at, uint32_t code)
{
    unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;

    *at->out++ = (char)((tail ? 0xff80U >> tail : 0) | code >> (6 * tail));
    while (tail--) {
        *at->out++ = (char)(0x80 | (code >> (6 * tail) & 0x3f));
    }
}

static void drop_lone_surrogate(un_unescaper *state, cursor *at)
{
    if (state->high_surrogate) {
        put_utf8(at, REPLACEMENT);
        state->high_surrogate = 0;
    }
}

static void put_code_unit(un_unescaper *state, cursor *at, uint32_t unit)
{
    state->taken = 0;
    if ((unit & SURROGATE) == LOW_SURROGATE) {
        uint32_t high = state->high_surrogate;

        state->high_surrogate = 0;
        put_utf8(at, high ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)) : REPLACEMENT);
        return;
    }
    drop_lone_surrogate(state, at);
    if ((unit & SURROGATE) == HIGH_SURROGATE) {
        state->high_surrogate = (uint16_t)unit;
    } else {
        put_utf8(at, unit);
    }
}

static bool in_escape(const un_unescaper *state)
{
    return state->taken || state->high_surrogate;
}

/* Advance by one byte of an escape. */
static bool step_escape(un_unescaper *state, cursor *at)
{
    static const char letters[] = "n\"\\t/rbf";
    char c = *at->in;

    if (state->taken == 0 && c != '\\') {
        drop_lone_surrogate(state, at);
        return true;
    }
    at->in++;
    state->taken++;
    if (state->taken == 2 && c != 'u') {
        const char *letter = memchr(letters, c, sizeof letters - 1);

        if (!letter) {
            return false;
        }
        put_code_unit(state, at, (uint8_t)("\n\"\\\t/\r\b\f"[letter - letters]));
    } else if (state->taken > 2) {
        int digit = un_hex_value(c);

        if (digit < 0) {
            return false;
        }
        state->code = (uint16_t)(state->code << 4 | digit);
        if (state->taken == 6) {
            put_code_unit(state, at, state->code);
        }
    }
    return true;
}

char *un_unescape(un_unescaper *state, char *at, const char *end, un_string_piece *piece)
{
    bool spilling = in_escape(state);
    cursor now = { at, spilling ? piece->spill : at };

    piece->text = now.out;
    piece->last = false;
#if UN_VECTORS
    if (!spilling) {
        now.in = now.out = un_skip_plain(at, end);
    }
#endif
    while (now.in < end && !(spilling && now.out != piece->spill)) {
#if UN_VECTORS
        if (end - now.in >= UN_BLOCKS_MIN && *now.in != '"' && !in_escape(state)) {
            now.in = un_unescape_blocks(now.in, end, &now.out);
        }
#endif
        char c = *now.in;

        if (c == '\\' || in_escape(state)) {
            if (!step_escape(state, &now)) {
                return NULL;
            }
        } else if ((uint8_t)c < ' ') {
            return NULL;
        } else if (c == '"') {
            piece->last = true;
            now.in++;
            break;
        } else {
            *now.out++ = *now.in++;
        }
    }
    piece->size = (size_t)(now.out - piece->text);
    return now.in;
}
