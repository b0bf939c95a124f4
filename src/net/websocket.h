/* The client's side of RFC 6455, from bytes to bytes. */
#ifndef UN_NET_WEBSOCKET_H
#define UN_NET_WEBSOCKET_H

#include <un/terminal.h>

enum {
    UN_WS_TEXT = 1,
    UN_WS_BINARY = 2,
    UN_WS_CLOSE = 8,
    UN_WS_PING = 9,
    UN_WS_PONG = 10
};

enum {
    UN_WS_NONCE_SIZE = 16,
    UN_WS_KEY_SIZE = 25,    /* with its NUL */
    UN_WS_ACCEPT_SIZE = 29, /* the same */
    UN_WS_MASK_SIZE = 4,
    UN_WS_HEAD_MAX = 8, /* of a frame that we send */
    UN_WS_PAYLOAD_MAX = 65535
};

typedef struct {
    size_t used;    /* bytes of input taken */
    size_t size;    /* if not 0, all of them are payload */
    uint8_t opcode; /* of the message that they belong to; 0 within a frame's head */
    bool last;      /* the message ends here */
} un_websocket_piece;

/* The Sec-WebSocket-Key of a nonce, and the Sec-WebSocket-Accept that must answer it. */
void un_websocket_keys(const uint8_t *nonce, char *key, char *accept);

/* Take a run of payload, or one byte of a head, from `size` bytes, at least 1. Zero the reader to
 * begin. While its `pong_due` is set, it holds the payload of the latest ping. */
un_cause un_websocket_read(un_websocket_reader *reader, const char *data, size_t size,
                           un_websocket_piece *piece);

/* Make a whole message of a payload, in place. Gives the size of the head, which it puts in the
 * UN_WS_HEAD_MAX bytes before the payload. */
size_t un_websocket_seal(uint8_t opcode, uint8_t *payload, size_t size, const uint8_t *mask);

#endif
