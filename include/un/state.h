/* Private: the state inside un_client, visible only so that callers can own its memory. */
#ifndef UN_STATE_H
#define UN_STATE_H

#include <un/json.h>
#include <un/port.h>
#include <un/stream.h>

UN_BEGIN_DECLS

struct un_client;
struct un_endpoint;
struct un_field;
struct un_member;

typedef struct {
    uint32_t started_ms;
    uint32_t span_ms; /* 0 never expires */
} un_timer;

typedef struct {
    uint16_t bits;
    uint8_t count;
    const un_base64_unit *unit;
} un_base64_decoder;

typedef struct {
    size_t remaining; /* of the body or the chunk */
    uint32_t date;    /* Unix time, or 0 */
    uint32_t retry_after_s;
    uint16_t status;       /* 0 until the final status line */
    uint16_t framing_size; /* bytes read since the last byte of body */
    uint8_t state;
    uint8_t line_size;
    bool has_retry_after, has_length, chunked, must_close;
    bool closed; /* that is what ended the body */
    char line[72];
} un_http_reader;

typedef struct {
    const struct un_member *member; /* NULL at the end */
    size_t part;                    /* within the member's value */
    size_t offset;                  /* within the part's source */
    bool part_begun, object_begun;
} un_encoder;

enum {
    UN_STREAM_OUT,
    UN_STREAM_ERR,
    UN_STREAM_ARTIFACT,
    UN_STREAM_COUNT
};

typedef struct {
    un_http_reader http;
    un_json_reader json;
    un_base64_decoder base64;
    const struct un_field *field, *item_field; /* the members being read */
    char *text;                                /* the text field being filled */
    size_t text_size;
    size_t body_size;
    size_t seen[UN_STREAM_COUNT];
    size_t artifacts_seen;
    char date[36];      /* a time being read */
    uint8_t item_depth; /* of the list item that is open, or 0 */
    bool bare_list, bare_artifact, explained;
    un_cause refusal_fault; /* set once a refusal's body proves not to be JSON */
} un_decoder;

/* One sending of a request. */
typedef struct {
    uint8_t phase;
    bool sent;      /* the last byte was handed over */
    bool transient; /* it failed, in a way that another try may not */
    size_t body_size, body_encoded;
    size_t at, end;     /* the bytes of the work buffer still to be sent or read */
    size_t moved;       /* since the timer was last set */
    uint32_t timestamp; /* 0 in an unsigned request */
} un_attempt;

typedef un_err (*un_phase)(struct un_client *client);

/* One request, over all its attempts. */
typedef struct {
    uint8_t failures, rate_limits;
    bool clock_corrected;
    bool last_try;  /* the call is cancelled */
    bool reached;   /* an earlier attempt may have been acted on */
    bool delivered; /* the caller has had part of a reply that a repeat may not match */
    const struct un_endpoint *endpoint;
    un_phase conclude;
    uint32_t reply_ms; /* allowed on top of the idle time, before the reply's body begins */
    uint32_t rate_limited_ms;
} un_request;

typedef struct {
    un_timer patience;
    uint32_t interval_ms; /* not 0 once the call is about a job that exists */
    uint32_t slowed_ms;
    uint8_t tries_left, misses;
    bool job_known, server_failed;
} un_polling;

/* Arguments that were passed by value. */
typedef struct {
    const void *pointer;
    size_t count;
    uint32_t number;
    bool flag;
} un_kept;

/* One call, over all its requests. */
typedef struct {
    un_phase cancel; /* for a call that has become more than requests; or NULL */
    un_timer deadline, timer;
    un_json_handler on_reply;
    const struct un_field *more_fields; /* on top of the endpoint's, or NULL */
    const void *arguments;
    void *record, *item, *context;
    un_each each;
    un_sink sinks[UN_STREAM_COUNT];
    size_t given[UN_STREAM_COUNT];
    size_t artifacts_given;
    un_polling polling;
    un_kept kept;
    bool cancelling;
    char id[UN_ID_SIZE];
} un_call;

UN_END_DECLS

#endif
