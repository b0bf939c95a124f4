#include "codec/base64.h"

#include <un/text.h>

#include "codec/vector.h"

#if UN_VECTORS
/* Encodes 12 bytes as 16 digits, and reads 14. */
UN_VECTOR_FUNCTION void encode_block(char *out, const uint8_t *in)
{
    uint64_t first;
    uint64_t second;

    memcpy(&first, in, sizeof first);
    memcpy(&second, in + 6, sizeof second);

    /* Part each lane in two, three times over. */
    un_u64x2 halves = { __builtin_bswap64(first), __builtin_bswap64(second) };
    un_u32x4 groups = (un_u32x4)(halves >> 40 | (halves << 16 & 0xffffff00000000));
    un_u16x8 twelves = (un_u16x8)(groups >> 12 | (groups << 16 & 0xfff0000));
    un_i8x16 values = (un_i8x16)(twelves >> 6 | (twelves << 8 & 0x3f00));
    /* Each range of the alphabet adds its distance from the end of the one before. */
    un_i8x16 shift = 'A' + ((values > 25) & ('a' - 'Z' - 1)) + ((values > 51) & ('0' - 'z' - 1)) +
                     ((values > 61) & ('+' - '9' - 1)) + ((values > 62) & ('/' - '+' - 1));

    un_vector_store(out, values + shift);
}

/* Decodes 16 digits as 12 bytes, and writes 14. False, writing nothing, if any is no digit. */
UN_VECTOR_FUNCTION bool decode_block(char *out, const char *in)
{
    un_i8x16 digits = un_vector_load(in);
    un_i8x16 shift = ((digits >= 'A') & (digits <= 'Z') & -'A') |
                     ((digits >= 'a') & (digits <= 'z') & (26 - 'a')) |
                     ((digits >= '0') & (digits <= '9') & (52 - '0')) |
                     ((digits == '+') & (62 - '+')) | ((digits == '/') & (63 - '/'));

    if (un_vector_signs(shift == 0)) {
        return false;
    }

    /* Join neighbours, three times over. */
    un_u16x8 twelves = (un_u16x8)(digits + shift);

    twelves = (twelves & 0xff) << 6 | twelves >> 8;

    un_u32x4 groups = ((un_u32x4)twelves & 0xffff) << 12 | (un_u32x4)twelves >> 16;
    un_u64x2 halves = (un_u64x2)groups << 40 | (un_u64x2)groups >> 32 << 16;
    uint64_t first = __builtin_bswap64(halves[0]);
    uint64_t second = __builtin_bswap64(halves[1]);

    memcpy(out, &first, sizeof first);
    memcpy(out + 6, &second, sizeof second);
    return true;
}
#endif

static char digit_for(unsigned value)
{
    unsigned digit = 'A' + value;

    /* Each range of the alphabet adds its distance from the end of the one before. */
    if (value > 25) {
        digit += 'a' - 'Z' - 1;
    }
    if (value > 51) {
        digit -= 'z' + 1 - '0';
    }
    if (value > 61) {
        digit -= '9' + 1 - '+';
    }
    if (value > 62) {
        digit += '/' - '+' - 1;
    }
    return (char)digit;
}

size_t un_base64_encode(char *out, const void *data, size_t size)
{
    const uint8_t *in = data;
    size_t written = 0;
    size_t i = 0;

#if UN_VECTORS
    for (; size - i >= 14; i += 12, written += 16) {
        encode_block(out + written, in + i);
    }
#endif
    for (size_t bit = 0, rest = size - i; bit / 8 < rest; bit += 6) {
        const uint8_t *at = in + i + bit / 8;
        unsigned pair = (unsigned)at[0] << 8 | (bit / 8 + 1 < rest ? at[1] : 0U);

        out[written++] = digit_for(pair >> (10 - bit % 8) & 63);
    }
    while (written % 4) {
        out[written++] = '=';
    }
    return written;
}

size_t un_base64_encode_on(const un_base64_unit *unit, char *out, const void *data, size_t size)
{
    size_t taken = UN_ROOMY && unit ? unit->encode(out, data, size) : 0;
    size_t written = taken / 3 * 4;

    return written + un_base64_encode(out + written, (const char *)data + taken, size - taken);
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
    size_t end = *size;
    size_t written = 0;

    for (size_t i = 0; i < end; i++) {
#if UN_VECTORS
        if (decoder->count == 0) {
            size_t taken =
                decoder->unit ? decoder->unit->decode(data + written, data + i, end - i - 1) : 0;

            i += taken;
            written += taken / 4 * 3;
            while (end - i > 16 && decode_block(data + written, data + i)) {
                i += 16;
                written += 12;
            }
        }
#endif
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
