/* Where payloads come from and go to. The library never holds one whole. */
#ifndef UN_STREAM_H
#define UN_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <un/config.h>

UN_BEGIN_DECLS

/* Bytes to send: `size` bytes at `data` or, if `read` is set, whatever it gives. A source is read
 * at least twice, to sign and to send, and must give the same bytes each time. */
typedef struct {
    const void *data;
    size_t size;
    /* Copy up to `size` bytes from `offset`, as pread does: the count, 0 at the end, or -1. */
    ptrdiff_t (*read)(void *context, size_t offset, void *buffer, size_t size);
    void *context;
} un_source;

/* An initializer for a source that holds a string literal or a filled char array. */
/* clang-format off */
#define UN_LITERAL(text) { (text), sizeof(text) - 1, NULL, NULL }
/* clang-format on */

/* A source over a NUL-terminated string. */
un_source un_text_source(const char *text);

/* Takes bytes in pieces, each valid only during the callback, and no byte twice. Returning false
 * ends the call with UN_CAUSE_SINK. A zeroed sink discards. */
typedef struct {
    bool (*write)(void *context, const void *data, size_t size);
    void *context;
} un_sink;

/* Captures the start of a stream as a NUL-terminated string. */
typedef struct {
    char *data;
    size_t capacity;
    size_t size;    /* bytes held, at most capacity - 1 */
    size_t total;   /* bytes that the stream had */
    bool truncated; /* total > size */
} un_buffer;

/* Empty `buffer` and return a sink that fills it. `capacity` is at least 1. */
un_sink un_buffer_sink(un_buffer *buffer, char *storage, size_t capacity);

/* Called each time a list's item, which the caller owns, holds the next entry. Returning false
 * ends the call with UN_CAUSE_SINK. */
typedef bool (*un_each)(void *context);

UN_END_DECLS

#endif
