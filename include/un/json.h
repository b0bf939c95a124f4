/* A streaming JSON reader: a document of any size, in pieces of any size, in fixed memory. */
#ifndef UN_JSON_H
#define UN_JSON_H

#include <stddef.h>
#include <un/error.h>

UN_BEGIN_DECLS

#define UN_JSON_DEPTH_MAX 32
#define UN_JSON_HELD_MAX 96 /* a longer number is refused; a longer key reads as empty */

typedef enum {
    UN_JSON_OBJECT,
    UN_JSON_ARRAY,
    UN_JSON_END, /* of the innermost object or array */
    UN_JSON_KEY,
    UN_JSON_STRING,
    UN_JSON_NUMBER,
    UN_JSON_TRUE,
    UN_JSON_FALSE,
    UN_JSON_NULL
} un_json_kind;

/* Keys and numbers come whole; a string comes unescaped, in one or more pieces. Invalid UTF-8
 * passes through, and a lone surrogate becomes U+FFFD. The handler may change the event and the
 * text, which is valid only during the call. It is not NUL-terminated, but a number is followed by
 * a byte that ends it. */
typedef struct {
    un_json_kind kind;
    unsigned depth; /* 0 for the document itself, 1 for its keys and values, and so on */
    bool first;     /* this event begins a value */
    bool last;      /* this event ends a value */
    char *text;
    size_t size;
} un_json_event;

/* Any result but UN_CAUSE_NONE stops the reader, which returns it. */
typedef un_cause (*un_json_handler)(void *context, un_json_event *event);

typedef struct {
    uint16_t code;
    uint16_t high_surrogate;
    uint8_t taken; /* bytes of the current escape */
} un_unescaper;

/* Private. Zero it to begin a document. */
typedef struct {
    uint32_t objects; /* a bit for each open container, the innermost lowest: 1 for an object */
    un_unescaper unescaper;
    uint8_t depth;
    uint8_t expected;
    uint8_t open_token;
    uint8_t continued; /* the open string has given a piece */
    uint8_t held_size;
    char held[UN_JSON_HELD_MAX + 1];
} un_json_reader;

/* Read the next piece, overwriting `data`. After a failure the reader must be zeroed. */
un_cause un_json_read(un_json_reader *reader, char *data, size_t size, un_json_handler handler,
                      void *context);

/* True once a whole document is read. One that is a bare number or word ends at white space. */
bool un_json_complete(const un_json_reader *reader);

UN_END_DECLS

#endif
