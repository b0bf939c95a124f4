/* An endpoint is constant data that the one request path interprets. Each field names the function
 * that handles it, so the linker keeps only the kinds of field that a program uses. */
#ifndef UN_API_ENDPOINT_H
#define UN_API_ENDPOINT_H

#include <un/client.h>

#include "codec/ascii.h"
#include "net/http.h"

typedef struct un_member un_member;
typedef struct un_field un_field;
typedef struct un_endpoint un_endpoint;

/* Requests: a member's value is a short sequence of parts. */

typedef enum {
    UN_PART_NONE,   /* only `before`; without that too, the member is left out */
    UN_PART_NUMBER, /* source.size, in decimal */
    UN_PART_RAW,
    UN_PART_STRING, /* quoted and escaped */
    UN_PART_BASE64  /* quoted */
} un_encoding;

typedef struct {
    size_t index;       /* within the value */
    unsigned encoding;  /* an un_encoding */
    unsigned more;      /* true if another part follows */
    const char *before; /* at most 16 bytes of JSON, or NULL */
    un_source source;
} un_part;

/* Fill in a part of `value`, of which only the index is set. False if the value is not allowed. */
typedef bool (*un_give)(un_part *part, const void *value, const un_member *member);

/* A table ends with a zeroed row. */
struct un_member {
    const char *name; /* at most 24 bytes */
    un_give give;
    uint16_t offset; /* of the value, in the call's arguments */
    uint16_t extra;  /* a number's maximum, or the distance from an array to its count */
};

/* Replies: a field gets every event of its member's value, with depth 0 for the value itself. */

typedef un_cause (*un_take)(un_client *client, const un_field *field, void *value,
                            un_json_event *event);

/* A table ends with a zeroed row. Synonyms are rows with the same place. */
struct un_field {
    const char *name;
    un_take take;
    uint16_t offset; /* of the value, in the call's record or item */
    uint16_t size;
#if UN_ROOMY
    uint8_t name_size;
#endif
};

/* clang-format off */
#define UN_MEMBER(name, give, type, member) { name, give, offsetof(type, member), 0 }
#define UN_NUMBER(name, give, type, member, max) { name, give, offsetof(type, member), max }
#define UN_ARRAY(name, give, type, member, count) \
    { name, give, offsetof(type, member), offsetof(type, count) - offsetof(type, member) }
#if UN_ROOMY
#define UN_FIELD_AT(name, take, offset, size) { name, take, offset, size, sizeof(name) - 1 }
#else
#define UN_FIELD_AT(name, take, offset, size) { name, take, offset, size }
#endif
#define UN_FIELD(name, take, type, member) \
    UN_FIELD_AT(name, take, offsetof(type, member), sizeof(((type *)0)->member))
#define UN_ROW(name, take, number) UN_FIELD_AT(name, take, 0, number)
/* clang-format on */

/* What sets an endpoint apart from the rest. Any may be NULL. */
typedef struct {
    /* Append "?name=value" and so on to the path, or whole header lines to the head. */
    void (*put_query)(un_client *client, un_writer *head);
    void (*put_headers)(un_client *client, un_writer *head);
    /* Take each piece of a reply, at `data`, in place of un_decode. */
    un_cause (*take_piece)(un_client *client, char *data, const un_http_piece *piece);
} un_hooks;

typedef enum {
    UN_GET,
    UN_DELETE,
    UN_POST,
    UN_PUT,
    UN_PATCH
} un_method;

enum {
    UN_REPEATABLE = 1,    /* acting twice does no harm; every GET and DELETE is so */
    UN_SINGLE_TRY = 2,    /* `conclude` does the retrying */
    UN_KEYS_OPTIONAL = 4, /* sent unsigned by a client that has no keys */
    UN_TEXT_BODY = 8,     /* the one member's value is the whole body; a hook gives its type */
    UN_ON_PORTAL = 16,
    UN_ANSWERS_AT_ONCE = 32, /* it queues a job, and does not wait for it */
    UN_REPLY_MATTERS = 64    /* once it is sent, even a cancelled call waits for the reply */
};

struct un_endpoint {
    const char *path;         /* '*' stands for the call's id */
    const un_member *request; /* NULL sends no body; an empty table sends {} */
    const un_field *reply;    /* NULL ignores the body. A list comes first: it may arrive bare */
    const un_hooks *hooks;
    /* The request is over, with client->error set. End the call, or go on to another request. NULL
     * ends it. */
    un_phase conclude;
    uint16_t record_size; /* zeroed when the call begins */
    uint16_t reply_s;     /* allowed for the reply, on top of the idle time */
    uint8_t flags;
    uint8_t method;
};

/* An endpoint whose reply is a list. */
typedef struct {
    un_endpoint endpoint;
    const un_field *item; /* a first row named "" takes items that are no object */
    uint16_t item_size;   /* zeroed before each item */
} un_listing;

#define UN_HOOK(client, name) \
    ((client)->request.endpoint->hooks ? (client)->request.endpoint->hooks->name : NULL)

#endif
