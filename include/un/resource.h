/* What sessions, services, snapshots and images share.
 *
 * In their structs, a text that the server did not give is empty and a number is 0; times are Unix
 * seconds. A call that creates something is never sent twice. If it is cancelled once the request
 * has gone, it waits for the reply, so that the new id is not lost, and may end with UN_OK. */
#ifndef UN_RESOURCE_H
#define UN_RESOURCE_H

#include <un/job.h>

UN_BEGIN_DECLS

#define UN_WORD_SIZE 24
#define UN_PORTS_MAX 64

typedef struct {
    uint16_t count; /* a reply may name more than UN_PORTS_MAX; the first are kept */
    uint16_t items[UN_PORTS_MAX];
} un_ports;

/* An item of a list of names. */
typedef struct {
    char text[UN_NAME_SIZE];
} un_name;

typedef enum {
    UN_KIND_SESSION = 1,
    UN_KIND_SERVICE,
    UN_KIND_SNAPSHOT
} un_kind;

#define UN_UNLIMITED UINT32_MAX
#define UN_COMMAND_TIMEOUT_MS 30000

/* Shell text for a session or a service. Each runs in a new shell; <un/shell.h> keeps one. */
typedef struct {
    un_source text;
    uint32_t timeout_ms;  /* 0 means the default; or UN_UNLIMITED. In a session, only our wait */
    const un_file *files; /* for a service only */
    size_t file_count;
    un_output output;
} un_command;

/* For a key that has an e-mail address, deleting, unlocking and rotating need a one-time code,
 * which the server sends there. Point client->challenge at one of these to answer. Without it, or
 * when `ask` gives false, the call ends with UN_ERR_CHALLENGE and error.challenge_id.
 *
 * `ask` may block. A program that cannot fills in `id` and `code` once it has the code, and makes
 * the call again. A code serves one call, and is then cleared. */
typedef struct un_challenge {
    bool (*ask)(struct un_challenge *challenge); /* fills in `code`; may be NULL */
    void *context;
    char id[UN_NAME_SIZE];
    char code[UN_WORD_SIZE * 2];
} un_challenge;

UN_END_DECLS

#endif
