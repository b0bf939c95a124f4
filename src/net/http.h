/* Reads one HTTP/1.1 reply, split anywhere. Zero the reader to begin. */
#ifndef UN_NET_HTTP_H
#define UN_NET_HTTP_H

#include <un/state.h>

/* The most bytes of headers, interim replies, chunk sizes or trailers without a byte of body. */
#define UN_HTTP_FRAMING_MAX 32768

typedef struct {
    size_t used;        /* bytes of input taken */
    size_t body_size;   /* if not 0, all of them are body */
    const char *header; /* a header of the final reply, cut to the reader's line; or NULL */
} un_http_piece;

/* Take a run of body, or up to one line, from `size` bytes, at least 1. Not once the reply ended.
 * A 101 reply ends with its head, and what follows is the next protocol's. */
un_cause un_http_read(un_http_reader *reader, const char *data, size_t size, un_http_piece *piece);

/* Tell the reader that the peer closed the connection, which ends some replies. */
void un_http_closed(un_http_reader *reader);

bool un_http_ended(const un_http_reader *reader);

#endif
