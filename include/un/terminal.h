/* The terminal of a session or of a running service: raw bytes both ways, over a WebSocket. */
#ifndef UN_TERMINAL_H
#define UN_TERMINAL_H

#include <un/client.h>

UN_BEGIN_DECLS

/* A work buffer that holds the opening request, with the service's own host, ids and keys. */
#define UN_TERMINAL_WORK_MIN 768

/* Private. */
typedef struct {
    uint64_t remaining; /* of the frame's payload */
    uint8_t head[2];
    uint8_t head_seen;
    uint8_t message; /* the opcode of the message that is under way, or 0 */
    bool pong_due;
    uint8_t ping_size;
    char ping[125];
} un_websocket_reader;

typedef enum {
    UN_TERMINAL_OPENING,
    UN_TERMINAL_OPEN,
    UN_TERMINAL_EXITED,  /* the shell ended; the service gives no exit code */
    UN_TERMINAL_DETACHED /* tmux or screen detached, and the session lives on */
} un_terminal_state;

typedef struct {
    un_sink output;
    /* Copy up to `size` bytes of typing, and give the count: 0 if there is none for now. It is
     * asked at each step at which the link has room. May be NULL. */
    size_t (*input)(void *context, void *buffer, size_t size);
    void *context;
    uint16_t columns, rows; /* 0 means 80 by 24. Assign them at any time to resize */

    un_terminal_state state; /* after a failure, as far as it got */

    /* Private. */
    un_phase step;
    un_timer silence;
    size_t early_size; /* bytes that came with the upgrade, at attempt.at */
    size_t out_at, out_end;
    uint32_t unconfirmed; /* bytes typed that the server may not have read */
    uint32_t size_sent;
    bool accepted, unflushed, ping_due, pinged;
    bool confirming;        /* nothing was typed since the last ping */
    bool is_always_read;    /* by the program at the far end */
    bool at_type, not_json; /* of the text message being read */
    uint8_t type_size;
    char type[10];
    char accept[29];
    un_websocket_reader reader;
} un_terminal;

/* A call that lasts as long as the terminal, whatever timing.total_ms is. It gives UN_OK only if
 * the server says that the shell exited or detached. After timing.idle_ms of silence the server is
 * pinged, and after as long again the call fails. un_cancel closes the link, which ends a session
 * that has no multiplexer. */
un_err un_terminal_open(un_client *client, const char *id, un_terminal *terminal);

UN_END_DECLS

#endif
