/* An endpoint is constant data that the one request path interprets. Each field names the function
 * that handles it, so the linker keeps only the kinds of field that a program uses. */
#ifndef UN_API_ENDPOINT_H
#define UN_API_ENDPOINT_H

#include <un/client.h>

#include "codec/ascii.h"

typedef struct un_member un_member;
typedef struct un_field un_field;
typedef struct un_endpoint un_endpoint;

/* Requests: a member's value is a short sequence of parts. */

typedef enum {
    UN_PART_END,    /* there are no more parts; as the first, it leaves the member out */
    UN_PART_NONE,   /* only `before` */
    UN_PART_NUMBER, /* source.size, in decimal */
    UN_PART_RAW,
    UN_PART_STRING, /* quoted and escaped */
    UN_PART_BASE64  /* quoted */
} un_encoding;

typedef struct {
    un_encoding encoding;
    const char *before; /* at most 16 bytes of JSON, or NULL */
    un_source source;
} un_part;

/* Fill the zeroed `part` with part number `index` of `value`. False if the value is not allowed. */
typedef bool (*un_give)(const un_member *member, const void *value, size_t index, un_part *part);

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
    /* See each header of a reply, and take a successful body in place of the JSON decoder. */
    void (*take_header)(un_client *client, const char *header);
    un_cause (*take_body)(un_client *client, char *data, size_t size);
    /* The request is over, with client->error set. End the call, or go on to another request. */
    un_err (*conclude)(un_client *client);
    un_err (*cancel)(un_client *client);
} un_hooks;

typedef enum {
    UN_GET,
    UN_POST,
    UN_PUT,
    UN_PATCH,
    UN_DELETE
} un_method;

enum {
    UN_REPEATABLE = 1,    /* acting twice does no harm; every GET and DELETE is so */
    UN_STABLE_REPLY = 2,  /* the reply never changes, so a repeat can skip what was delivered */
    UN_SINGLE_TRY = 4,    /* `conclude` does the retrying */
    UN_KEYS_OPTIONAL = 8, /* sent unsigned by a client that has no keys */
    UN_TEXT_BODY = 16,    /* the one member's value is the whole body, as text/plain */
    UN_ON_PORTAL = 32,
    UN_ANSWERS_AT_ONCE = 64, /* it queues a job, and does not wait for it */
    UN_UPGRADES =
        128 /* success is 101; the work buffer from attempt.at on is the next protocol's */
};

struct un_endpoint {
    const char *path;         /* '*' stands for the call's id */
    const un_member *request; /* NULL sends no body; an empty table sends {} */
    const un_field *reply;    /* NULL ignores the body. A list comes first: it may arrive bare */
    const un_field *item;     /* of the list; a first row named "" takes items that are no object */
    const un_hooks *hooks;
    uint16_t record_size; /* zeroed when the call begins */
    uint16_t item_size;   /* zeroed before each item */
    uint16_t reply_s;     /* allowed for the reply, on top of the idle time */
    uint8_t method;
    uint8_t flags;
};

#define UN_HOOK(client, name) \
    ((client)->call.request.endpoint->hooks ? (client)->call.request.endpoint->hooks->name : NULL)

#endif
