/* The client: its configuration, and how a call is driven. */
#ifndef UN_CLIENT_H
#define UN_CLIENT_H

#include <un/state.h>

UN_BEGIN_DECLS

#define UN_API_HOST "api.unsandbox.com"
#define UN_PORTAL_HOST "unsandbox.com"

typedef struct {
    un_transport *transport; /* the top layer: TLS, where the server speaks it */
    const char *host;        /* a name, or an address without brackets */
    uint16_t port;
    const char *base_path; /* put before every path, as in "/api"; may be NULL */
} un_server;

/* Milliseconds. 0 means the default in brackets. */
typedef struct {
    uint32_t connect_ms;    /* to resolve, connect and shake hands [15,000] */
    uint32_t idle_ms;       /* to move each KiB; a reply has the job's time limit too [30,000] */
    uint32_t total_ms;      /* for a whole call [none; polling ends 5 min past the time limit] */
    uint32_t keep_ms;       /* a connection idle for longer is not reused [30,000] */
    uint32_t rate_limit_ms; /* to wait out 429 replies, for one request [60,000] */
    uint32_t poll_first_ms; /* before the first poll [40] */
    uint32_t poll_max_ms;   /* between polls, at most [2,000] */
} un_timing;

/* Copied by un_init; all that it points to is borrowed for the life of the client. */
typedef struct {
    const un_platform *platform;
    un_server api;
    un_server portal; /* only for platform logs; may share the API's transport */
    const char *public_key;
    const char *secret_key; /* signs requests; never sent */
    void *work;             /* all bytes pass through here: UN_WORK_MIN is enough, more is faster */
    size_t work_size;
    un_timing timing;
} un_config;

/* What a pending call waits for: step again on any of the events, or at the timeout. */
typedef struct {
    unsigned events;     /* UN_WANT_READ and UN_WANT_WRITE bits, on the link */
    uint32_t timeout_ms; /* 0: there is more to do now */
} un_readiness;

typedef struct un_client {
    /* Private. What is used most comes first, where shorter instructions reach it. */
    bool reusable; /* the connection is between replies */
    un_request request;
    un_attempt attempt;
    un_phase step;           /* NULL when idle */
    const un_server *server; /* of the call */
    un_transport *link;      /* that server's */
    const un_server *connected;
    const un_platform *platform; /* the configuration's */
    un_encoder encoder;

    un_readiness wanted; /* after a step that gave UN_PENDING */
    un_error error;      /* of the last call, until the next begins */
    /* Between calls, the keys and the timing may be assigned. Change the rest by un_configure. */
    un_config config;
    /* If set, also gets the body of each successful reply, as the server sent it. */
    un_sink tap;
    /* If set, answers requests for a one-time code. See <un/resource.h>. */
    struct un_challenge *challenge;

    /* Private. */
    un_timer kept;
    uint32_t clock_offset_s; /* modulo 2^32 */
    un_call call;
    uint8_t signature[br_sha256_SIZE];
    union {
        br_hmac_context signing;
        un_decoder reply; /* from the end of signing */
    } as;
} un_client;

/* Prepare a client, whatever its memory holds. No I/O is done. It must not move afterwards. */
un_err un_init(un_client *client, const un_config *config);

/* Replace the configuration of a client in use, after un_disconnect. */
un_err un_configure(un_client *client, const un_config *config);

/* Do a bounded piece of work. Gives UN_PENDING, or the call's outcome from then on. After any
 * outcome the client is ready for the next call. */
un_err un_step(un_client *client);

/* Sleep for what the last step wanted, but at most `limit_ms`. It may return early. */
void un_sleep(un_client *client, uint32_t limit_ms);

typedef enum {
    UN_STAGE_PREPARING,
    UN_STAGE_SENDING,
    UN_STAGE_WAITING,
    UN_STAGE_RATE_LIMITED
} un_stage;

typedef struct {
    un_stage stage;
    size_t sent, total; /* bytes of the request's body, while sending */
} un_progress;

/* How far the current call has come, for showing to a person. */
un_progress un_call_progress(const un_client *client);

/* The server of the current or last call. */
const un_server *un_current_server(const un_client *client);

/* The Date of the last reply as Unix time, or 0. */
uint32_t un_server_time(const un_client *client);

/* Run a call to its end, as in un_wait(&client, un_execute(&client, &job, &result)). */
un_err un_wait(un_client *client, un_err started);

/* End the current call. If the server knows a job by id, it is asked to stop it: the result is then
 * UN_PENDING, and stepping ends within 10 s. The outcome is UN_ERR_CANCELLED, with the cause
 * UN_CAUSE_JOB_CANCELLED if the server agreed. Not for use in a callback or a signal handler. */
un_err un_cancel(un_client *client);

/* Close the connection and drop any call at once, telling the server nothing. */
void un_disconnect(un_client *client);

UN_END_DECLS

#endif
