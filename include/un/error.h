/* How a call ends: a kind to branch on, and a cause to show. */
#ifndef UN_ERROR_H
#define UN_ERROR_H

#include <stdbool.h>
#include <un/config.h>

UN_BEGIN_DECLS

#define UN_ERRORS(X)                                     \
    X(UN_OK, "ok")                                       \
    X(UN_PENDING, "in progress")                         \
    X(UN_ERR_ARGUMENT, "bad argument")                   \
    X(UN_ERR_LOCAL, "local failure")                     \
    X(UN_ERR_CLOCK, "wrong clock")                       \
    X(UN_ERR_NETWORK, "network failure")                 \
    X(UN_ERR_TLS, "TLS failure")                         \
    X(UN_ERR_PROTOCOL, "malformed reply")                \
    X(UN_ERR_AUTH, "authentication failed")              \
    X(UN_ERR_CHALLENGE, "one-time code needed")          \
    X(UN_ERR_RATE_LIMIT, "rate limited")                 \
    X(UN_ERR_API, "refused by the server")               \
    X(UN_ERR_NO_EXIT_CODE, "ended without an exit code") \
    X(UN_ERR_SHELL, "shell ended")                       \
    X(UN_ERR_TIMEOUT, "timed out")                       \
    X(UN_ERR_CANCELLED, "cancelled")                     \
    X(UN_ERR_OUTCOME_UNKNOWN, "outcome unknown")

/* Name, the kind of error that it makes, and its words. */
#define UN_CAUSES(X)                                                                               \
    X(UN_CAUSE_NONE, UN_OK, "no failure")                                                          \
    X(UN_WANT_READ, UN_PENDING, "waiting to receive")                                              \
    X(UN_WANT_WRITE, UN_PENDING, "waiting to send")                                                \
    X(UN_WANT_EITHER, UN_PENDING, "waiting to send or receive")                                    \
    X(UN_WANT_STEP, UN_PENDING, "working")                                                         \
    X(UN_CAUSE_BUSY, UN_ERR_ARGUMENT, "the client is busy with another call")                      \
    X(UN_CAUSE_CONFIG, UN_ERR_ARGUMENT,                                                            \
      "the configuration lacks a server, a platform or a work buffer")                             \
    X(UN_CAUSE_KEYS, UN_ERR_ARGUMENT, "a key is missing, or holds a space or a control character") \
    X(UN_CAUSE_KEYS_SWAPPED, UN_ERR_ARGUMENT, "the public key is a secret key")                    \
    X(UN_CAUSE_HOST, UN_ERR_ARGUMENT, "the server's name or path is empty or malformed")           \
    X(UN_CAUSE_ID, UN_ERR_ARGUMENT,                                                                \
      "the id is empty, too long, or holds a character that no id has")                            \
    X(UN_CAUSE_FIELD, UN_ERR_ARGUMENT, "a required field is missing, or a value is out of range")  \
    X(UN_CAUSE_CODE, UN_ERR_ARGUMENT, "the one-time code or its challenge is not one word")        \
    X(UN_CAUSE_NOT_UTF8, UN_ERR_ARGUMENT, "text to be sent is not valid UTF-8")                    \
    X(UN_CAUSE_WORK_SIZE, UN_ERR_ARGUMENT, "the request's head does not fit the work buffer")      \
    X(UN_CAUSE_SOURCE, UN_ERR_LOCAL, "an input could not be read")                                 \
    X(UN_CAUSE_SOURCE_CHANGED, UN_ERR_LOCAL, "an input changed while it was being sent")           \
    X(UN_CAUSE_SINK, UN_ERR_LOCAL, "an output could not be written")                               \
    X(UN_CAUSE_NO_ENTROPY, UN_ERR_LOCAL, "the platform has no entropy")                            \
    X(UN_CAUSE_NO_TIME, UN_ERR_CLOCK, "the time is not set")                                       \
    X(UN_CAUSE_TIME_BEFORE_BUILD, UN_ERR_CLOCK, "the time is before the build date")               \
    X(UN_CAUSE_CLOCK_SKEW, UN_ERR_CLOCK, "this machine's clock differs from the server's")         \
    X(UN_CAUSE_DNS, UN_ERR_NETWORK, "the host name could not be resolved")                         \
    X(UN_CAUSE_CONNECT, UN_ERR_NETWORK, "could not connect")                                       \
    X(UN_CAUSE_PROXY_CONNECT, UN_ERR_NETWORK, "could not connect to the proxy")                    \
    X(UN_CAUSE_PROXY_REFUSED, UN_ERR_NETWORK, "the proxy refused the tunnel")                      \
    X(UN_CAUSE_CLOSED, UN_ERR_NETWORK, "the server closed the connection")                         \
    X(UN_CAUSE_BROKEN, UN_ERR_NETWORK, "the connection broke")                                     \
    X(UN_CAUSE_TLS_UNTRUSTED, UN_ERR_TLS,                                                          \
      "the server's certificate is not signed by a trusted authority")                             \
    X(UN_CAUSE_TLS_WRONG_HOST, UN_ERR_TLS, "the server's certificate is for another host name")    \
    X(UN_CAUSE_TLS_EXPIRED, UN_ERR_TLS,                                                            \
      "the server's certificate has expired or is not yet valid")                                  \
    X(UN_CAUSE_TLS_CERTIFICATE, UN_ERR_TLS,                                                        \
      "the server's certificate is malformed or of an unsupported kind")                           \
    X(UN_CAUSE_TLS_VERSION, UN_ERR_TLS,                                                            \
      "the server does not offer TLS 1.2; it may require TLS 1.3")                                 \
    X(UN_CAUSE_TLS_NO_CIPHER, UN_ERR_TLS,                                                          \
      "the server shares no cipher suite or curve with this client")                               \
    X(UN_CAUSE_TLS_ALERT, UN_ERR_TLS,                                                              \
      "the server refused the handshake; it may not serve this host name")                         \
    X(UN_CAUSE_TLS_PROTOCOL, UN_ERR_TLS, "the server does not speak TLS, or its data was damaged") \
    X(UN_CAUSE_HTTP, UN_ERR_PROTOCOL, "the reply is not valid HTTP/1.1")                           \
    X(UN_CAUSE_HTTP_HEAD_SIZE, UN_ERR_PROTOCOL, "the reply's headers exceed 32 KiB")               \
    X(UN_CAUSE_JSON, UN_ERR_PROTOCOL, "the reply is not valid JSON")                               \
    X(UN_CAUSE_JSON_LIMIT, UN_ERR_PROTOCOL,                                                        \
      "the reply nests over 32 deep, or has a number of over 96 characters")                       \
    X(UN_CAUSE_REPLY_FIELD, UN_ERR_PROTOCOL, "a field of the reply is missing or malformed")       \
    X(UN_CAUSE_WEBSOCKET, UN_ERR_PROTOCOL, "the reply is not a valid WebSocket")                   \
    X(UN_CAUSE_SHELL_LINK, UN_ERR_PROTOCOL, "the terminal link does not pass all bytes unchanged") \
    X(UN_CAUSE_SHELL_START, UN_ERR_SHELL,                                                          \
      "the shell did not start; it needs bash, Python 3.9 and no multiplexer")                     \
    X(UN_CAUSE_SHELL_ENDED, UN_ERR_SHELL,                                                          \
      "the shell ended, and its directory and variables are lost")                                 \
    X(UN_CAUSE_FILE, UN_ERR_API, "the file in the sandbox could not be read or written")           \
    X(UN_CAUSE_REFUSED, UN_ERR_API, "the server refused the request")                              \
    X(UN_CAUSE_UNAUTHORIZED, UN_ERR_AUTH, "the server did not accept the keys")                    \
    X(UN_CAUSE_CHALLENGE, UN_ERR_CHALLENGE, "the server asks for a one-time code")                 \
    X(UN_CAUSE_RATE_LIMIT, UN_ERR_RATE_LIMIT, "the key's rate or concurrency limit is reached")    \
    X(UN_CAUSE_CONNECT_TIMEOUT, UN_ERR_TIMEOUT, "timed out while connecting")                      \
    X(UN_CAUSE_STALLED, UN_ERR_TIMEOUT, "the server went silent")                                  \
    X(UN_CAUSE_DEADLINE, UN_ERR_TIMEOUT, "the call reached its deadline")                          \
    X(UN_CAUSE_TIME_LIMIT, UN_ERR_TIMEOUT, "the job reached its time limit")                       \
    X(UN_CAUSE_NO_EXIT_CODE, UN_ERR_NO_EXIT_CODE, "the job ended without an exit code")            \
    X(UN_CAUSE_JOB_LOST, UN_ERR_OUTCOME_UNKNOWN, "the server no longer knows the job")             \
    X(UN_CAUSE_JOB_CANCELLED, UN_ERR_CANCELLED, "the job was cancelled")                           \
    X(UN_CAUSE_CANCELLED, UN_ERR_CANCELLED, "the call was cancelled")                              \
    X(UN_CAUSE_ARTIFACTS, UN_ERR_ARGUMENT, "the artifacts were not prepared by un_artifacts_init")

#define UN_ENUMERATOR(name, ...) name,
typedef enum {
    UN_ERRORS(UN_ENUMERATOR)
} un_err;
typedef enum {
    UN_CAUSES(UN_ENUMERATOR)
} un_cause;
#undef UN_ENUMERATOR

/* All that is known of a failure. The strings are the server's: escape them before display. */
typedef struct {
    un_err kind;
    un_cause cause;
    int detail;        /* the transport's own code: errno, err_t, BR_ERR_* or a proxy's status */
    int status;        /* HTTP status of a refusal, else 0 */
    bool may_have_run; /* the server may have acted, so repeating the call may act twice */
    uint32_t retry_after_s; /* the wait that a refusal asked for, or 0 */
    const char *field;      /* the request field that is at fault, or NULL */
    char code[UN_MESSAGE_SIZE / 2];
    char message[UN_MESSAGE_SIZE];
    char challenge_id[UN_NAME_SIZE]; /* with UN_ERR_CHALLENGE */
} un_error;

/* The kind of error that a cause makes when nothing else is known. */
un_err un_cause_kind(un_cause cause);

/* Static English text. A program that calls neither links none of it. */
const char *un_err_text(un_err kind);
const char *un_cause_text(un_cause cause);

UN_END_DECLS

#endif
