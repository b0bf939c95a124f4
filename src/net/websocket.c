#include "net/websocket.h"

#include <string.h>
#include <un/text.h>

enum {
    FINAL = 0x80,
    MASKED = 0x80,
    RESERVED = 0x70,
    OPCODE = 0x0f,
    LENGTH_16 = 126,
    LENGTH_64 = 127
};

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

/* One block of SHA-1, in a fifth of the flash that BearSSL's takes. Nothing secret is hashed. */
static void sha1_block(uint32_t state[5], uint32_t block[16])
{
    uint32_t v[5];

    memcpy(v, state, sizeof v);
    for (unsigned i = 0; i < 80; i++) {
        static const uint32_t constants[] = { 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6 };
        uint32_t *word = &block[i % 16];
        uint32_t mix = v[1] ^ v[2] ^ v[3];

        if (i / 20 % 2 == 0) {
            mix = (v[1] & v[2]) | (v[3] & (i < 20 ? ~v[1] : v[1] | v[2]));
        }
        mix += rotate(v[0], 5) + v[4] + constants[i / 20] + *word;
        *word = rotate(*word ^ block[(i + 2) % 16] ^ block[(i + 8) % 16] ^ block[(i + 13) % 16], 1);
        v[1] = rotate(v[1], 30);
        memmove(v + 1, v, sizeof v - sizeof *v);
        v[0] = mix;
    }
    for (unsigned i = 0; i < 5; i++) {
        state[i] += v[i];
    }
}

void un_websocket_keys(const uint8_t *nonce, char *key, char *accept)
{
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11\x80"; /* with the padding */
    const size_t key_size = UN_WS_KEY_SIZE - 1;
    uint32_t state[] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0 };
    uint32_t blocks[32] = { [31] = 60 * 8 };
    uint8_t digest[sizeof state];

    key[un_base64_encode(key, nonce, UN_WS_NONCE_SIZE)] = '\0';
    for (size_t i = 0; i < key_size + sizeof suffix - 1; i++) {
        uint32_t byte = (uint8_t)(i < key_size ? key[i] : suffix[i - key_size]);

        blocks[i / 4] |= byte << (24 - i % 4 * 8);
    }
    sha1_block(state, blocks);
    sha1_block(state, blocks + 16);
    for (size_t i = 0; i < sizeof digest; i++) {
        digest[i] = (uint8_t)(state[i / 4] >> (24 - i % 4 * 8));
    }
    accept[un_base64_encode(accept, digest, sizeof digest)] = '\0';
}

static bool head_is_whole(const un_websocket_reader *reader)
{
    uint8_t length = reader->head[1];

    return reader->head_seen == (length == LENGTH_64 ? 10 : length == LENGTH_16 ? 4 : 2);
}

/* Judge a frame by its first two bytes. */
static bool begin_frame(un_websocket_reader *reader)
{
    uint8_t opcode = reader->head[0] & OPCODE;
    uint8_t length = reader->head[1];

    reader->remaining = length < LENGTH_16 ? length : 0;
    if (reader->head[0] & RESERVED || length & MASKED) {
        return false;
    }
    if (opcode == UN_WS_PING) {
        reader->pong_due = false;
        reader->ping_size = 0;
    }
    if (opcode >= UN_WS_CLOSE) {
        return opcode <= UN_WS_PONG && reader->head[0] & FINAL && length < LENGTH_16;
    }
    if (reader->message) {
        return opcode == 0;
    }
    reader->message = opcode;
    return opcode == UN_WS_TEXT || opcode == UN_WS_BINARY;
}

static bool take_head_byte(un_websocket_reader *reader, uint8_t byte)
{
    uint8_t place = reader->head_seen++;

    if (place < sizeof reader->head) {
        reader->head[place] = byte;
        return place == 0 || begin_frame(reader);
    }
    reader->remaining = reader->remaining << 8 | byte;
    return reader->remaining <= INT64_MAX;
}

un_cause un_websocket_read(un_websocket_reader *reader, const char *data, size_t size,
                           un_websocket_piece *piece)
{
    memset(piece, 0, sizeof *piece);
    if (head_is_whole(reader)) {
        piece->used = piece->size = size < reader->remaining ? size : (size_t)reader->remaining;
        reader->remaining -= piece->size;
    } else {
        piece->used = 1;
        if (!take_head_byte(reader, (uint8_t)*data)) {
            return UN_CAUSE_WEBSOCKET;
        }
        if (!head_is_whole(reader)) {
            return UN_CAUSE_NONE;
        }
    }

    uint8_t opcode = reader->head[0] & OPCODE;

    piece->opcode = opcode >= UN_WS_CLOSE ? opcode : reader->message;
    if (reader->remaining == 0) {
        reader->head_seen = 0;
        piece->last = reader->head[0] & FINAL;
    }
    if (opcode == UN_WS_PING) {
        memcpy(reader->ping + reader->ping_size, data, piece->size);
        reader->ping_size += (uint8_t)piece->size;
        reader->pong_due = piece->last;
    } else if (piece->last && opcode < UN_WS_CLOSE) {
        reader->message = 0;
    }
    return UN_CAUSE_NONE;
}

static void apply_mask(uint8_t *payload, size_t size, const uint8_t *mask)
{
    size_t at = 0;
    uint32_t key;
    uint32_t word;

    memcpy(&key, mask, sizeof key);
    for (; UN_ROOMY && size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, payload + at, sizeof word);
        word ^= key;
        memcpy(payload + at, &word, sizeof word);
    }
    for (; at < size; at++) {
        payload[at] ^= mask[at % UN_WS_MASK_SIZE];
    }
}

size_t un_websocket_seal(uint8_t opcode, uint8_t *payload, size_t size, const uint8_t *mask)
{
    uint8_t *head = payload - UN_WS_MASK_SIZE;

    memcpy(head, mask, UN_WS_MASK_SIZE);
    apply_mask(payload, size, mask);
    if (size >= LENGTH_16) {
        *--head = (uint8_t)size;
        *--head = (uint8_t)(size >> 8);
    }
    *--head = MASKED | (uint8_t)(size < LENGTH_16 ? size : LENGTH_16);
    *--head = FINAL | opcode;
    return (size_t)(payload - head);
}
