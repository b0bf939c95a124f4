/* The platform's own logs, for partner keys. These calls go to config.portal. */
#ifndef UN_LOGS_H
#define UN_LOGS_H

#include <un/resource.h>

UN_BEGIN_DECLS

#define UN_LOG_LINES_MAX 10000

/* All may be zero. */
typedef struct {
    const char *source; /* "all", "api", "portal" or "pool/NODE" */
    const char *since;  /* as in "30s", "5m", "1h" or "1d" */
    const char *grep;
    const char *level; /* the lowest wanted, from "debug" to "emerg" */
    uint32_t lines;    /* 0 means 100; not for following */
} un_log_query;

/* Receives lines one after another: a line's bytes go to `text`, without a line end, and then
 * `done` is called. The source is known only then. */
typedef struct {
    un_sink text;
    un_each done;            /* called with text.context */
    char source[UN_ID_SIZE]; /* empty if the line names none */
    bool cut;                /* the link dropped within this line, so it will come again */

    /* Private. */
    uint8_t state;
    bool has_text, has_connected;
    size_t held_size;
    uint32_t delay_ms, last_line_ms, opened_ms;
    char held[UN_MESSAGE_SIZE];
} un_log_lines;

un_err un_logs_fetch(un_client *client, const un_log_query *query, un_log_lines *lines);

/* Deliver lines as they are written, until un_cancel or a refusal. A link that drops, or is silent
 * for two minutes, is opened again from a few seconds before the last line: no line is missed, and
 * some may come twice. */
un_err un_logs_follow(un_client *client, const un_log_query *query, un_log_lines *lines);

UN_END_DECLS

#endif
