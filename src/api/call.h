/* The life of a call, for the files that define endpoints. A function that returns un_err gives
 * UN_PENDING if the call goes on, and its outcome if not. */
#ifndef UN_API_CALL_H
#define UN_API_CALL_H

#include "api/endpoint.h"

/* Begin a call. Nothing is done before the first step, so on UN_PENDING the caller may fill in the
 * rest of client->call. `id` is copied, and needed only if the path has a place for it. */
un_err un_begin(un_client *client, const un_endpoint *endpoint, const char *id,
                const void *arguments, void *record);
un_err un_begin_list(un_client *client, const un_listing *listing, const char *id, void *item,
                     un_each each, void *context);

/* Begin a call whose arguments are a copy of `kept`. */
un_err un_begin_kept(un_client *client, const un_endpoint *endpoint, const char *id, un_kept kept,
                     void *record);

/* Go on to another request of the same call, after `delay_ms`. */
un_err un_follow(un_client *client, const un_endpoint *endpoint, uint32_t delay_ms);

/* Send the current request again, after `delay_ms`. */
un_err un_resend(un_client *client, uint32_t delay_ms);

void un_set_cause(un_client *client, un_cause cause);

/* End the call with client->error as it stands, or with a cause. */
un_err un_end(un_client *client);
un_err un_end_with(un_client *client, un_cause cause);

/* Make the id that a reply gave in `field` the call's own. If it is unusable, empty it, end the
 * call as un_end_unknown does, and give false. */
bool un_adopt_id(un_client *client, char *id, const char *field);

/* End a call that the server accepted, but whose reply lacks the `field` that says what it did. */
un_err un_end_unknown(un_client *client, const char *field);

/* Close the connection, if there is one. */
void un_hang_up(un_client *client);

/* End the call now, dropping the connection if a reply is owed on it. */
un_err un_abandon(un_client *client, un_cause cause);

uint32_t un_now_ms(const un_client *client);
void un_timer_set(const un_client *client, un_timer *timer, uint32_t span_ms);

/* 0 once it has expired; UINT32_MAX if it never will. */
uint32_t un_timer_left(const un_client *client, const un_timer *timer);

/* Up to an eighth less than `ms`, so that a fleet does not move in step. */
uint32_t un_jitter(const un_client *client, uint32_t ms);

static inline uint32_t un_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t un_or_default(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

/* The timing in force, which requests and shells share. */
static inline uint32_t un_connect_ms(const un_client *client)
{
    return un_or_default(client->config.timing.connect_ms, 15000);
}

static inline uint32_t un_idle_ms(const un_client *client)
{
    return un_or_default(client->config.timing.idle_ms, 30000);
}

#endif
